import { runProgram } from './commands/program.js';
import { BAD_INPUT } from './failure.js';
import { reportFailure } from './report-failure.js';
import { commandWords } from './system/words.js';

/** Runs the `placement` command, and sets the exit status of this process. */
export async function main(words: readonly string[] = commandWords()): Promise<void> {
  process.once('exit', reportAbandoned);
  try {
    const status = await reportFailure(() => dispatch(words));
    if (status !== undefined) process.exitCode = status;
  } finally {
    process.off('exit', reportAbandoned);
  }
}

async function dispatch(words: readonly string[]): Promise<void> {
  const [command, ...rest] = words;
  // The options of a compiler follow no grammar that commander knows.
  if (command === 'cc' || command === 'c++') await (await import('./cc/run-cc.js')).runCc(rest, command);
  else if (command === 'resident' && rest[0] === 'serve') await (await import('./resident/serve.js')).serve(rest[1]);
  else await runProgram(words);
}

/** Node ends quietly, with status 0, when what is awaited can no longer happen, or a plug-in tells it to. */
function reportAbandoned(status: number): void {
  // The system keeps a status's low byte.
  if (status % 256 !== 0) return;
  console.error('placement: the work was left unfinished; check that no plug-in calls process.exit, or waits for ever');
  process.exitCode = BAD_INPUT;
}
