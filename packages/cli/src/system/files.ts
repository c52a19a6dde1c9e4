/** Reads files, and words the system's complaints about them. */
import * as fs from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { Failure } from '../failure.js';
import { hasRawBytes } from './words.js';

/** As a file name, it stands for standard input or output. */
export const STANDARD_STREAM = '-';
const MILLISECONDS_BETWEEN_TRIES = 2;
const LARGEST_FILE_MEBIBYTES = 256;
const LARGEST_FILE = LARGEST_FILE_MEBIBYTES * 2 ** 20;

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

/** Whoever opened a pipe for us may have made it non-blocking, and Node has no synchronous `poll`. */
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (!(error instanceof Error && 'code' in error && error.code === 'EAGAIN')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, MILLISECONDS_BETWEEN_TRIES);
    }
  }
}

/** Node would open a file of another name. */
export function checkName(file: string): void {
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
