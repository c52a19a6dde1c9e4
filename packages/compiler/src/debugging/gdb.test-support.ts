import type { Module, TargetName } from '@placement/ir';
import { importLlvm } from '@placement/llvm-import';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

export const TARGETS = ['x86_64', 'aarch64'] as const;
export const PATIENCE = 120_000;
const SYSROOT = '/usr/aarch64-linux-gnu';

/** A C file of this folder. */
export function moduleOfC(file: string, target: TargetName, ...flags: string[]): Module {
  const words = [`--target=${target}-linux-gnu`, ...flags, '-fno-vectorize', '-fno-slp-vectorize', '-S', '-emit-llvm'];
  const text = execFileSync('clang-19', [...words, file, '-o', '-'], { cwd: __dirname, encoding: 'utf8' });
  return importLlvm({ file, text });
}

/** The line of a C file of this folder that ends with the comment. */
export function lineOf(file: string, comment: string): number {
  const lines = readFileSync(join(__dirname, file), 'utf8').split('\n');
  return lines.findIndex((line) => line.endsWith(`// ${comment}`)) + 1;
}

/** An object's bytes, or assembly. */
type Code = Uint8Array | string;

async function withProgram<Result>(code: Code, target: TargetName, use: (folder: string) => Promise<Result>) {
  const folder = mkdtempSync(join(tmpdir(), 'gdb-'));
  try {
    const file = typeof code === 'string' ? 'program.s' : 'program.o';
    writeFileSync(join(folder, file), code);
    execFileSync(`${target}-linux-gnu-gcc`, ['-Wa,--fatal-warnings', file, '-o', 'program', '-Wl,-z,now'], {
      cwd: folder,
    });
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Runs the program once for each list of arguments. */
export function runsOf(code: Code, target: TargetName, ...lists: string[][]) {
  const [command, ...rest] = target === 'aarch64' ? ['qemu-aarch64', '-L', SYSROOT, './program'] : ['./program'];
  return withProgram(code, target, (cwd) =>
    Promise.resolve(lists.map((words) => spawnSync(command, [...rest, ...words], { cwd, encoding: 'utf8' }))),
  );
}

/** One gdb, stopped at `main`, runs each group of commands. Gives what each printed, and the program's `output`. */
export function debugIn(code: Code, target: TargetName, groups: Record<string, string[]>) {
  return withProgram(code, target, async (folder): Promise<Record<string, string>> => {
    const isEmulated = target === 'aarch64';
    const start = isEmulated ? [`set sysroot ${SYSROOT}`, 'target remote socket', 'continue'] : ['run > output'];
    const body = Object.entries(groups).flatMap(([name, commands]) => [`echo \\n@@${name}\\n`, ...commands]);
    const commands = ['set width 0', 'set debug-file-directory', 'tbreak main', ...start, ...body];
    writeFileSync(join(folder, 'output'), '');
    const emulator = isEmulated ? await startEmulator(folder) : undefined;
    try {
      // Errors go in their place among the rest.
      const log = openSync(join(folder, 'log'), 'w');
      const words = ['-nx', '-batch', ...commands.flatMap((command) => ['-ex', command]), 'program'];
      const gdb = isEmulated ? 'gdb-multiarch' : 'gdb';
      const { error } = spawnSync(gdb, words, { cwd: folder, stdio: ['ignore', log, log], timeout: PATIENCE });
      closeSync(log);
      if (error !== undefined) throw error;
    } finally {
      emulator?.kill('SIGKILL');
    }
    const parts = readFileSync(join(folder, 'log'), 'utf8').split(/\n@@(\w+)\n/);
    const printed = Object.keys(groups).map((name): [string, string] => [name, parts[parts.indexOf(name) + 1]]);
    return { ...Object.fromEntries(printed), output: readFileSync(join(folder, 'output'), 'utf8') };
  });
}

async function startEmulator(cwd: string) {
  const output = openSync(join(cwd, 'output'), 'w');
  const words = ['-L', SYSROOT, '-g', 'socket', './program'];
  const emulator = spawn('qemu-aarch64', words, { cwd, stdio: ['ignore', output, 'ignore'] });
  closeSync(output);
  while (!existsSync(join(cwd, 'socket')) && emulator.exitCode === null) await pause(10);
  return emulator;
}
