import { type ChildProcess, spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { Failure, wrongUsage } from '../failure.js';
import { print } from './print.js';

/** As a file name, it stands for standard input or output. */
export const STANDARD_STREAM = '-';
const STANDARD_OUTPUT = 1;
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
    const count = fs.readSync(descriptor, buffer, length, buffer.length - length, null);
    if (count === 0) return buffer.subarray(0, length);
    length += count;
  }
  throw tooLarge;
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
export function writeOutput(file: string, contents: string | Uint8Array, { executable = false } = {}): void {
  const write = () => {
    const existing = file === STANDARD_STREAM ? undefined : fs.statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory() || file.endsWith('/'))
      throw new Failure(`${file}: this is a folder; name a file to write`);
    const destination = destinationOf(file);
    if (destination === STANDARD_OUTPUT) print(contents);
    else if (typeof destination === 'number' || existing?.isFile() === false) fs.writeFileSync(destination, contents);
    else if (executable) replaceFile(destination, contents, 0o777);
    else replaceFile(destination, contents, existing?.mode ?? 0o666);
  };
  explaining(
    write,
    (cause) => `${file}: cannot write this file (${cause}); check its folder, or choose another output`,
  );
}

export function isStandardOutput(file: string): boolean {
  return (file === STANDARD_STREAM || fs.existsSync(file)) && destinationOf(file) === STANDARD_OUTPUT;
}

/** The path at the end of a chain of links, or the open descriptor that a name such as /dev/stdout stands for. */
function destinationOf(file: string): string | number {
  if (file === STANDARD_STREAM) return STANDARD_OUTPUT;
  for (let path = file; ;) {
    const folder = fs.realpathSync.native(dirname(path));
    if (folder === `/proc/${process.pid}/fd`) return Number(basename(path));
    if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return join(folder, basename(path));
    const link = fs.readlinkSync(path);
    path = isAbsolute(link) ? link : `${folder}/${link}`;
  }
}

function replaceFile(path: string, contents: string | Uint8Array, mode: number): void {
  // A rename would pass over a file's own protection.
  if (fs.existsSync(path) && (fs.statSync(path).mode & 0o222) === 0) fs.accessSync(path, fs.constants.W_OK);
  const draft = join(dirname(path), `.placement-${process.pid}-${process.hrtime.bigint()}`);
  try {
    fs.writeFileSync(draft, contents, { mode, flag: 'wx' });
    fs.renameSync(draft, path);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

/** Names files in a temporary folder, which exists only from the first name until `remove`. */
export class Scratch {
  private folder: string | undefined;
  private sweeper: ChildProcess | undefined;
  private count = 0;

  pathFor(name: string): string {
    this.folder ??= explaining(
      () => fs.mkdtempSync(join(tmpdir(), 'placement-')),
      (cause) => `${tmpdir()}: cannot make a temporary folder (${cause}); set TMPDIR to another place`,
    );
    this.sweeper ??= sweepAfterUs(this.folder);
    return join(this.folder, `${this.count++}-${name.slice(-40)}`);
  }

  remove(): void {
    if (this.folder !== undefined) fs.rmSync(this.folder, { recursive: true, force: true });
    this.sweeper?.kill();
  }
}

/**
 * Starts a process that removes the folder when ours ends, which closes its input. A signal handler would not do: it
 * can't run during a compile, so Ctrl-C would have to wait.
 */
function sweepAfterUs(folder: string): ChildProcess {
  const words = ['-c', 'read line; rm -rf -- "$1"', 'sweeper', folder];
  // Without a shell, only an interrupted command leaves its folder.
  return spawn('/bin/sh', words, { detached: true, stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => undefined);
}

function explaining<Result>(action: () => Result, explain: (cause: string) => string): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    const known = 'errno' in error && typeof error.errno === 'number' && getSystemErrorMap().get(error.errno);
    throw new Failure(explain(known ? known[1] : error.message));
  }
}
