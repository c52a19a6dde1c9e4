import { ModuleError } from '@placement/ir';
import { runCc } from './cc/run-cc.js';
import { runProgram } from './commands/program.js';
import { BAD_INPUT, Failure } from './failure.js';

/** Runs the `placement` command, and sets the exit status of this process. */
export async function main(words: readonly string[] = process.argv.slice(2)): Promise<void> {
  process.once('beforeExit', reportAbandoned);
  try {
    // The options of `cc` follow no grammar that commander knows.
    if (words[0] === 'cc') await runCc(words.slice(1));
    else await runProgram(words);
  } catch (error) {
    if (!(error instanceof Failure || error instanceof ModuleError)) throw error;
    if (error.message !== '') console.error(error.message);
    process.exitCode = error instanceof Failure ? error.status : BAD_INPUT;
  } finally {
    process.off('beforeExit', reportAbandoned);
  }
}

/** Node ends quietly, with status 0, when what is awaited can no longer happen. */
function reportAbandoned(): void {
  console.error('placement: the work was left unfinished; check that no plug-in ends its thread, or waits for ever');
  process.exitCode = BAD_INPUT;
}
