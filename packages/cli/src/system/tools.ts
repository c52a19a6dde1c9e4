/** Finds and starts the programs that stand before and after us. None is started through a shell. */
import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { TargetName } from '@placement/ir';
import { Failure } from '../failure.js';
import { served } from './client.js';
import { writeOutput } from './output.js';
import { responseFileOf } from './response-files.js';
import { Scratch } from './scratch.js';
import { hasRawBytes } from './words.js';

export interface Tool {
  readonly command: string;
  /** What to do if it can't be started. */
  readonly remedy: string;
}

/** The releases of clang whose IR is tested. */
const OLDEST_CLANG = 16;
const NEWEST_CLANG = 22;
/** In characters. Linux grants at least 128 KiB, which the environment shares. */
const LONGEST_COMMAND_LINE = 30_000;

const HOSTS: Partial<Record<NodeJS.Architecture, TargetName>> = { x64: 'x86_64', arm64: 'aarch64' };

export function hostTarget(): TargetName {
  const target = HOSTS[process.arch];
  if (target !== undefined) return target;
  const remedy = 'name x86_64 or aarch64 with --target; its programs run here only under qemu';
  throw new Failure(`placement: this machine is ${process.arch}, which is not a target: ${remedy}`);
}

function isHost(target: TargetName): boolean {
  return target === HOSTS[process.arch];
}

export function tripleOf(target: TargetName): string {
  return `${target}-linux-gnu`;
}

export function firstOnPath(names: readonly string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.find((name) => folders.some((folder) => existsSync(join(folder, name))));
}

/** PLACEMENT_CLANG, or else `clang`, or else the newest tested `clang-N` on the PATH. */
export function clang(): Tool {
  const chosen = process.env.PLACEMENT_CLANG;
  if (chosen)
    return { command: chosen, remedy: 'PLACEMENT_CLANG names it; set that to a clang executable, or unset it' };
  const releases = Array.from({ length: NEWEST_CLANG - OLDEST_CLANG + 1 }, (_, age) => `clang-${NEWEST_CLANG - age}`);
  const found = firstOnPath(['clang', ...releases]);
  const need = `C needs clang ${OLDEST_CLANG} to ${NEWEST_CLANG}`;
  const remedy = `${need}: install it (\`apt install clang\`), or set PLACEMENT_CLANG`;
  return { command: found ?? 'clang', remedy };
}

/** `c++` takes C files for C++, and links the library of C++ too. */
export type Driver = 'cc' | 'c++';

/** The system's compiler driver, which only assembles and links for us. */
export function systemDriver(target: TargetName, driver: Driver = 'cc'): Tool {
  const gnuName = driver === 'cc' ? 'gcc' : 'g++';
  if (isHost(target))
    return { command: driver, remedy: `it assembles and links: install it (\`apt install ${gnuName}\`)` };
  const debianPackage = `${gnuName}-${tripleOf(target).replace('_', '-')}`;
  const remedy = `it assembles and links for ${target}: install it (\`apt install ${debianPackage}\`)`;
  return { command: `${tripleOf(target)}-${gnuName}`, remedy };
}

/** How to start a program that we have built: under qemu, if it is for another target. */
export function startOf(program: string, target: TargetName): { tool: Tool; words: string[] } {
  if (isHost(target))
    return { tool: { command: program, remedy: 'set TMPDIR to a folder where programs may run' }, words: [] };
  const remedy = `it runs ${target} programs: install it (\`apt install qemu-user\`)`;
  return { tool: { command: `qemu-${target}`, remedy }, words: ['-L', `/usr/${tripleOf(target)}`, program] };
}

export function cannotStart(tool: Tool, error: { readonly message: string; readonly code?: string }): Failure {
  const cause = error.code === 'ENOENT' ? 'it was not found' : error.message;
  return new Failure(`placement: cannot start ${tool.command} (${cause}); ${tool.remedy}`);
}

/** Runs clang or the system's driver to its end, and gives its output if `stdio` pipes that. By default it shares our streams. */
export function runTool(tool: Tool, words: readonly string[], options: SpawnSyncOptions = {}): Buffer {
  const scratch = new Scratch();
  try {
    const passed = passable(words, scratch);
    const how = { stdio: 'inherit', ...options, encoding: 'buffer', maxBuffer: Infinity } as const;
    const { error, status, signal, stdout } =
      served.client?.run(tool.command, passed, how) ?? spawnSync(tool.command, passed, how);
    // Node has no names for the real-time signals.
    if (signal !== null) throw new Failure(`placement: ${tool.command} was ended by ${signal || 'a signal'}`);
    if (error !== undefined && status === null) throw cannotStart(tool, error);
    if (status !== 0) throw new Failure('');
    return stdout;
  } finally {
    scratch.remove();
  }
}

/** A response file holds more than a command line can, and bytes that Node would not pass. */
function passable(words: readonly string[], scratch: Scratch): readonly string[] {
  const length = words.reduce((sum, word) => sum + word.length + 1, 0);
  if (length <= LONGEST_COMMAND_LINE && !words.some(hasRawBytes)) return words;
  const file = scratch.pathFor('words');
  writeOutput(file, responseFileOf(words));
  return [`@${file}`];
}

/** A file name that no tool takes for an option or a response file. */
export function asOperand(file: string): string {
  return /^[-@]./.test(file) ? `./${file}` : file;
}
