/** Lets a tool write an output under its real name, which a linker puts in dependency files, maps and versions. */
import * as fs from 'node:fs';
import {
  checkWritable,
  destinationOf,
  draftBeside,
  existingOutput,
  PERMISSIONS,
  writeOutput,
  writing,
} from './output.js';
import { runAfterUs, type Scratch } from './scratch.js';

const READ = 0o444;
const EXECUTE = 0o111;

/** As `writeOutput` does, it leaves the file as it was if `produce` fails, is interrupted or writes nothing. */
export function writeByTool(file: string, scratch: Scratch, produce: (path: string) => void): void {
  writing(file, () => {
    const existing = existingOutput(file);
    const destination = destinationOf(file);
    if (typeof destination === 'string' && existing?.isFile() !== false) {
      const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
      return replaceByTool(isLink ? destination : file, existing, produce);
    }
    // A linker seeks in its output, which a stream doesn't allow.
    const draft = scratch.pathFor('program');
    produce(draft);
    if (fs.existsSync(draft)) writeOutput(file, fs.readFileSync(draft));
  });
}

/** A linker that fails deletes its output, so the old file waits beside it. */
function replaceByTool(path: string, existing: fs.Stats | undefined, produce: (path: string) => void): void {
  checkWritable(path);
  const kept = draftBeside(path);
  const undoer = runAfterUs(existing ? ['mv', '-f', '--', kept, path] : ['rm', '-f', '--', path]);
  let isWritten = false;
  try {
    if (existing) fs.renameSync(path, kept);
    produce(path);
    isWritten = fs.existsSync(path);
  } finally {
    if (isWritten) fs.rmSync(kept, { force: true });
    else if (!existing) fs.rmSync(path, { force: true });
    else if (fs.existsSync(kept)) fs.renameSync(kept, path);
    // Not sooner: the signal that has ended the tool may reach us a moment later.
    undoer.kill();
  }
  if (isWritten && existing) fs.chmodSync(path, modeAfter(existing.mode, fs.statSync(path).mode));
}

/** Where a program replaces a plain file, those who could read that may run it. */
function modeAfter(old: number, made: number): number {
  const becomesProgram = (made & EXECUTE) !== 0 && (old & EXECUTE) === 0;
  return (old & PERMISSIONS) | (becomesProgram ? (old & READ) >> 2 : 0);
}
