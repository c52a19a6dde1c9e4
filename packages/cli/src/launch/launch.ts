/** What the executable runs. */
import { readFileSync } from 'node:fs';
import { BYTECODE, loadCommand } from './command-script.js';
import { tuneForShortRun } from '../system/engine.js';

const { main } = loadCommand(readFileSync(BYTECODE));
// Not sooner: V8 takes bytecode, ours and Node's, only under the flags that it was made with.
tuneForShortRun();
void main().then(() => {
  const status = process.exitCode;
  // A plug-in's timer may yet call `process.exit(0)`.
  if (status) process.on('exit', () => (process.exitCode = status));
});
