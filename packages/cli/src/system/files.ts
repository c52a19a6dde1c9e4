import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { Failure, wrongUsage } from '../failure.js';
import { served } from './client.js';
import { print } from './print.js';
import { hasRawBytes } from './words.js';

/** As a file name, it stands for standard input or output. */
export const STANDARD_STREAM = '-';
export const PERMISSIONS = 0o777;
const STANDARD_OUTPUT = 1;
const MILLISECONDS_BETWEEN_TRIES = 2;
const LARGEST_FILE_MEBIBYTES = 256;
const LARGEST_FILE = LARGEST_FILE_MEBIBYTES * 2 ** 20;
/** Node refuses 2 GiB or more. */
const BYTES_IN_A_WRITE = 2 ** 30;
const CHARACTERS_IN_A_WRITE = 2 ** 16;

/** A list is written without ever being joined. */
type Contents = string | Uint8Array | readonly string[] | readonly Uint8Array[];

export function readInput(file: string): Buffer {
  return reading(file, () => {
    const descriptor = file === STANDARD_STREAM ? 0 : fs.openSync(file, 'r');
    try {
      return readWithinLimit(file, descriptor);
    } finally {
      if (file !== STANDARD_STREAM) fs.closeSync(descriptor);
    }
  });
}

/** A pipe has no size to ask for. The buffer's pages cost nothing until they are written. */
function readWithinLimit(file: string, descriptor: number): Buffer {
  const status = fs.fstatSync(descriptor);
  if (status.isDirectory()) throw folderGiven(file);
  const tooLarge = new Failure(`${file}: a file has at most ${LARGEST_FILE_MEBIBYTES} MiB; split it`);
  if (status.size > LARGEST_FILE) throw tooLarge;
  if (status.isFile()) return fs.readFileSync(descriptor);
  const buffer = Buffer.allocUnsafe(LARGEST_FILE + 1);
  for (let length = 0; length <= LARGEST_FILE;) {
    const count = whenReady(() => fs.readSync(descriptor, buffer, length, buffer.length - length, null));
    if (count === 0) return buffer.subarray(0, length);
    length += count;
  }
  throw tooLarge;
}

/** The first few bytes, as Latin-1: enough to tell a format. */
export function readStart(file: string): string {
  return reading(file, () => {
    const [descriptor, start] = [fs.openSync(file, 'r'), Buffer.alloc(16)];
    try {
      return start.toString('latin1', 0, fs.readSync(descriptor, start));
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** For a file that another tool will read. */
export function checkInput(file: string): fs.Stats {
  return reading(file, () => {
    const status = fs.statSync(file);
    if (status.isDirectory()) throw folderGiven(file);
    return status;
  });
}

function folderGiven(file: string): Failure {
  return new Failure(`${file}: this is a folder; name a file in it`);
}

export function isFile(name: string): boolean {
  return fs.existsSync(name) && fs.statSync(name).isFile();
}

function reading<Result>(file: string, read: () => Result): Result {
  checkName(file);
  return explaining(read, (cause) => `${file}: cannot read this file (${cause}); check its name and its permissions`);
}

/** Refuses an output that would destroy an input. */
export function checkDistinct(output: string, inputs: readonly string[]): void {
  const identityOf = (file: string) => {
    const status = file !== STANDARD_STREAM && fs.existsSync(file) ? fs.statSync(file, { bigint: true }) : undefined;
    return status?.isFile() ? `${status.dev}:${status.ino}` : undefined;
  };
  const identity = identityOf(output);
  if (identity !== undefined && inputs.some((input) => identityOf(input) === identity)) {
    throw wrongUsage(`${output} is also an input; choose another name for the output`);
  }
}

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

/** Whoever opened a pipe for us may have made it non-blocking, and Node has no synchronous `poll`. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (!(error instanceof Error && 'code' in error && error.code === 'EAGAIN')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, MILLISECONDS_BETWEEN_TRIES);
    }
  }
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

/** Node would open a file of another name. */
function checkName(file: string): void {
  if (hasRawBytes(file)) throw new Failure(`${file}: a name that is not UTF-8 is not supported; rename the file`);
}

export function explaining<Result>(action: () => Result, explain: (cause: string) => string): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    const known = 'errno' in error && typeof error.errno === 'number' && getSystemErrorMap().get(error.errno);
    throw new Failure(explain(known ? known[1] : error.message));
  }
}
