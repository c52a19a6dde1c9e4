name: Version

on:
  push:
    branches: [main]

permissions: {}

concurrency: version

jobs:
  pull-request:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci --ignore-scripts
      # With no `publish`, this only opens or updates the pull request. v2 needs changesets 3.
      - uses: changesets/action@v1
        with:
          version: npm run version-packages
          title: Version the packages
          commit: Version the packages
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
