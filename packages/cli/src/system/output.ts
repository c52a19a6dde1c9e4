/** Writes files so that a failure loses nothing. */
import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { Failure } from '../failure.js';
import { served } from './client.js';
import { checkName, explaining, STANDARD_STREAM, whenReady } from './files.js';
import { print } from './print.js';

export const PERMISSIONS = 0o777;
const STANDARD_OUTPUT = 1;
/** Node refuses 2 GiB or more. */
const BYTES_IN_A_WRITE = 2 ** 30;
const CHARACTERS_IN_A_WRITE = 2 ** 16;

/** A list is written without ever being joined. */
type Contents = string | Uint8Array | readonly string[] | readonly Uint8Array[];

/** Writes all of the contents, or leaves the file as it was. Links are followed, and devices are written in place. */
export function writeOutput(file: string, contents: Contents): void {
  writing(file, () => {
    const existing = existingOutput(file);
    const destination = destinationOf(file);
    if (destination === STANDARD_OUTPUT) forEachPiece(contents, print);
    else if (typeof destination === 'number') writeAll(destination, contents);
    else if (existing?.isFile() === false) writeAndClose(fs.openSync(destination, 'w'), contents);
    else replaceFile(destination, contents, existing);
  });
}

export function writing(file: string, write: () => void): void {
  checkName(file);
  served.client?.confirm();
  explaining(
    write,
    (cause) => `${file}: cannot write this file (${cause}); check its folder, or choose another output`,
  );
}

export function existingOutput(file: string): fs.Stats | undefined {
  const existing = file === STANDARD_STREAM ? undefined : fs.statSync(file, { throwIfNoEntry: false });
  if (existing?.isDirectory() || file.endsWith('/'))
    throw new Failure(`${file}: this is a folder; name a file to write`);
  return existing;
}

function writeAndClose(descriptor: number, contents: Contents): void {
  try {
    writeAll(descriptor, contents);
  } finally {
    fs.closeSync(descriptor);
  }
}

function writeAll(descriptor: number, contents: Contents): void {
  forEachPiece(contents, (bytes) => {
    for (let done = 0; done < bytes.length;)
      done += whenReady(() => fs.writeSync(descriptor, bytes.subarray(done, done + BYTES_IN_A_WRITE)));
  });
}

function forEachPiece(contents: Contents, write: (bytes: Uint8Array) => void): void {
  if (ArrayBuffer.isView(contents)) return write(contents);
  let piece = '';
  for (const chunk of typeof contents === 'string' ? [contents] : contents) {
    if (typeof chunk === 'string') piece += chunk;
    else write(chunk);
    if (piece.length < CHARACTERS_IN_A_WRITE) continue;
    write(Buffer.from(piece));
    piece = '';
  }
  write(Buffer.from(piece));
}

export function isStandardOutput(file: string): boolean {
  return (file === STANDARD_STREAM || fs.existsSync(file)) && destinationOf(file) === STANDARD_OUTPUT;
}

/** The path at the end of a chain of links, or the open descriptor that a name such as /dev/stdout stands for. */
export function destinationOf(file: string): string | number {
  if (file === STANDARD_STREAM) return STANDARD_OUTPUT;
  for (let path = file; ;) {
    const folder = fs.realpathSync.native(dirname(path));
    if (folder === `/proc/${process.pid}/fd`) return Number(basename(path));
    if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return join(folder, basename(path));
    const link = fs.readlinkSync(path);
    path = isAbsolute(link) ? link : `${folder}/${link}`;
  }
}

function replaceFile(path: string, contents: Contents, existing: fs.Stats | undefined): void {
  checkWritable(path);
  const draft = draftBeside(path);
  const mode = existing && existing.mode & PERMISSIONS;
  try {
    writeAndClose(fs.openSync(draft, 'wx', mode), contents);
    // The umask has had its say on the new file.
    if (mode !== undefined) fs.chmodSync(draft, mode);
    fs.renameSync(draft, path);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

/** A rename would pass over a file's own protection. */
export function checkWritable(path: string): void {
  if (fs.existsSync(path) && (fs.statSync(path).mode & 0o222) === 0) fs.accessSync(path, fs.constants.W_OK);
}

export function draftBeside(path: string): string {
  return join(dirname(path), `.placement-${process.pid}-${process.hrtime.bigint()}`);
}
