import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { inScratchDirectory } from '../../system/cache.js';
import { attempt, type Command, Failure } from '../../system/commands.js';
import { luaSources, upstreamSources } from '../../system/third-party.js';
import { EMULATOR, execute, PLACEMENT, type Target } from '../../system/toolchain.js';
import { type Configuration, flagsOf } from '../configurations.js';
import type { Case, Suite } from '../suite.js';
import { firstDifference } from '../trial.js';

const LEVEL_OF_PROFILE = { debug: '-O0', checked: '-O0', release: '-O1', O2: '-O2', O3: '-O3' };
const PROJECT = 'corpus/make/project';

interface Build {
  readonly directory: string;
  readonly target: Target;
  /** A script that is `placement cc` for the target and the configuration. Its name tells a build nothing. */
  readonly compiler: string;
  readonly isForDebugging: boolean;
  readonly level: string;
}

/** Build systems say on standard output what went wrong. */
function step({ directory }: Build, command: Command): string {
  const { output, errors, problem } = attempt(command, { directory });
  if (problem) throw new Failure(`${command.join(' ')} ${problem}\n${output.slice(-2000)}${errors}`);
  return output;
}

function expectOutput({ target }: Build, command: Command, expected: string): void {
  const { output, errors, problem } = execute(command, target, 60);
  const fault = problem ? `${problem}\n${errors}` : firstDifference(expected, output);
  if (fault !== undefined) throw new Failure(`${command[0]} ${fault}`);
}

function buildLua(build: Build): void {
  const { directory, target, level } = build;
  cpSync(luaSources(), directory, { recursive: true });
  const tools = ['CC=./compiler -std=gnu99', `AR=${target}-linux-gnu-ar rc`, `RANLIB=${target}-linux-gnu-ranlib`];
  step(build, ['make', '--silent', 'linux', ...tools, `MYCFLAGS=${level}`]);
  const bytecode = join(directory, 'workout.luac');
  expectOutput(build, [join(directory, 'luac'), '-o', bytecode, 'corpus/make/workout.lua'], '');
  expectOutput(build, [join(directory, 'lua'), bytecode], readFileSync('corpus/make/workout.expected', 'utf8'));
}

function buildZlib(build: Build): void {
  const { directory, target, level } = build;
  cpSync(upstreamSources('zlib'), directory, { recursive: true });
  step(build, ['env', 'CC=./compiler', `CHOST=${target}-linux-gnu`, `CFLAGS=${level}`, './configure']);
  const said = step(build, ['make', 'test', `QEMU_RUN=${target === 'aarch64' ? EMULATOR.join(' ') : ''}`]);
  // Where `configure` doubts the compiler, it settles for the static library, whose tests pass.
  if (!said.includes('zlib shared test OK') || !existsSync(join(directory, 'libz.so')))
    throw new Failure(`zlib built no shared library\n${said.slice(-2000)}`);
}

function buildByMeson(build: Build): void {
  const { directory, target, compiler, isForDebugging } = build;
  const machine = `system = 'linux'\ncpu_family = '${target}'\ncpu = '${target}'\nendian = 'little'`;
  const tools = `c = '${compiler.replace(/['\\]/g, '\\$&')}'\nar = '${target}-linux-gnu-ar'`;
  const isCross = target === 'aarch64';
  writeFileSync(
    join(directory, 'machine.ini'),
    `[binaries]\n${tools}\n${isCross ? `[host_machine]\n${machine}\n` : ''}`,
  );
  const choices = [
    `--${isCross ? 'cross' : 'native'}-file=machine.ini`,
    `--buildtype=${isForDebugging ? 'debug' : 'release'}`,
  ];
  step(build, ['meson', 'setup', ...choices, 'out', resolve(PROJECT)]);
  finishProject(build);
}

function buildByCmake(build: Build): void {
  const { target, compiler, isForDebugging } = build;
  const choices = [`C_COMPILER=${compiler}`, `BUILD_TYPE=${isForDebugging ? 'Debug' : 'Release'}`];
  if (target === 'aarch64') choices.push('SYSTEM_NAME=Linux', `SYSTEM_PROCESSOR=${target}`);
  step(build, [
    'cmake',
    '-GNinja',
    ...choices.map((choice) => `-DCMAKE_${choice}`),
    '-S',
    resolve(PROJECT),
    '-B',
    'out',
  ]);
  finishProject(build);
}

function finishProject(build: Build): void {
  step(build, ['ninja', '-j1', '-C', 'out']);
  expectOutput(build, [join(build.directory, 'out/tally')], readFileSync(join(PROJECT, 'tally.expected'), 'utf8'));
  if (!step(build, ['ninja', '-C', 'out', '-t', 'deps']).includes('tally.h'))
    throw new Failure('the build did not learn which headers the sources include');
}

function prepareBuild(directory: string, target: Target, configuration: Configuration): Build {
  const [node, script] = PLACEMENT;
  const words = [node, resolve(script), 'cc', '--target', target, ...flagsOf(configuration)];
  const compiler = resolve(directory, 'compiler');
  const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  writeFileSync(compiler, `#!/bin/sh\nexec ${quoted.join(' ')} "$@"\n`, { mode: 0o755 });
  const level = LEVEL_OF_PROFILE[configuration.profile];
  return { directory, target, compiler, level, isForDebugging: level === '-O0' };
}

function caseOf(program: string, variant: string, make: (build: Build) => void, sampled = true): Case {
  const prepare: Case['prepare'] = (target) => (configuration) =>
    inScratchDirectory((directory) => {
      try {
        make(prepareBuild(directory, target, configuration));
        return { kind: 'passed', remembered: false };
      } catch (error) {
        if (error instanceof Failure) return { kind: 'failed', message: error.message };
        throw error;
      }
    });
  return { program, variant, sampled, contrarian: false, slow: true, prepare };
}

/** Build systems, with `placement cc` as their compiler. */
export const make: Suite = {
  name: 'make',
  packages: ['bzip2', 'cmake', 'make', 'meson', 'ninja-build'],
  fetch: luaSources,
  cases: () => [
    caseOf('lua', 'makefile', buildLua),
    caseOf('zlib', 'configure', buildZlib, false),
    caseOf('tally', 'meson', buildByMeson),
    caseOf('tally', 'cmake', buildByCmake),
  ],
};
