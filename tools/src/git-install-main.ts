/** `npm run test:git-install`: installs the last commit from its git URL, and runs there the tests of an install. */
import { pathToFileURL } from 'node:url';
import { EmptyProject } from './packaging/empty-project.js';
import { runTool, runVisibly } from './system/commands.js';

const TESTS = ['tools/src/packaging/installed.slow.test.ts', 'tools/src/tutorial.slow.test.ts'];

await runTool(() => {
  const project = new EmptyProject();
  try {
    project.install([`git+${pathToFileURL('.').href}`]);
    process.env.PLACEMENT_GIT_INSTALL = project.directory;
    return runVisibly(['node_modules/.bin/jest', '--runInBand', '--runTestsByPath', ...TESTS]);
  } finally {
    project.remove();
  }
});
