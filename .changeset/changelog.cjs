/** Changelog lines for users: no commit hashes, and no list of what package.json says already. */
module.exports = {
  getReleaseLine: ({ summary }) => `- ${summary.replaceAll('\n', '\n  ')}`,
  getDependencyReleaseLine: (_changesets, updated) => (updated.length === 0 ? '' : '- Uses newer Placement packages.'),
};
