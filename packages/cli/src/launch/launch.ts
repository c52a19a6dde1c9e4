/** What the executable runs. */
import { readFileSync } from 'node:fs';
import { BYTECODE, loadCommand } from './command-script.js';
import { tuneForShortRun } from './engine.js';

const { main } = loadCommand(readFileSync(BYTECODE));
// Not sooner: V8 takes bytecode, ours and Node's, only under the flags that it was made with.
tuneForShortRun();
void main();
