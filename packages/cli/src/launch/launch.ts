/** What the executables run. */
import { readFileSync } from 'node:fs';
import { BYTECODE, loadCommand } from './command-script.js';
import { tuneForShortRun } from '../system/engine.js';
import { commandWords } from '../system/words.js';

/** `leadingWords` stand before those of the command line. */
export function launch(...leadingWords: string[]): void {
  const { main } = loadCommand(readFileSync(BYTECODE));
  // Not sooner: V8 takes bytecode, ours and Node's, only under the flags that it was made with.
  tuneForShortRun();
  void main([...leadingWords, ...commandWords()]).then(() => {
    const status = process.exitCode;
    // A plug-in's timer may yet call `process.exit(0)`.
    if (status) process.on('exit', () => (process.exitCode = status));
  });
}
