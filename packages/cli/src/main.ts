import { ModuleError } from '@placement/ir';
import { runProgram } from './commands/program.js';
import { BAD_INPUT, Failure } from './failure.js';
import { commandWords } from './system/words.js';

/** Runs the `placement` command, and sets the exit status of this process. */
export async function main(words: readonly string[] = commandWords()): Promise<void> {
  process.once('exit', reportAbandoned);
  try {
    const [command, ...rest] = words;
    // The options of a compiler follow no grammar that commander knows.
    if (command === 'cc' || command === 'c++') await (await import('./cc/run-cc.js')).runCc(rest, command);
    else await runProgram(words);
  } catch (error) {
    if (!(error instanceof Failure || error instanceof ModuleError)) throw error;
    if (error.message !== '') console.error(error.message);
    process.exitCode = error instanceof Failure ? error.status : BAD_INPUT;
  } finally {
    process.off('exit', reportAbandoned);
  }
}

/** Node ends quietly, with status 0, when what is awaited can no longer happen, or a plug-in tells it to. */
function reportAbandoned(status: number): void {
  // The system keeps a status's low byte.
  if (status % 256 !== 0) return;
  console.error('placement: the work was left unfinished; check that no plug-in calls process.exit, or waits for ever');
  process.exitCode = BAD_INPUT;
}
