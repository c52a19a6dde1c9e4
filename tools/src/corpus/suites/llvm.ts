/** Programs whose instructions llc selects and finishes, with our allocators in between, on three targets. */
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { BRIDGE_CACHE, BRIDGE_PACKAGES, BRIDGE_TARGETS, irForBridge } from '../../llvm/bridge.js';
import { inScratchDirectory, versionOf } from '../../system/cache.js';
import { attempt } from '../../system/commands.js';
import {
  expectedOutputOf,
  REAL_PROGRAM_PACKAGES,
  REAL_PROGRAMS,
  realProgramSource,
} from '../../system/real-programs.js';
import { rustIr, standardLibraryOfRust } from '../../system/rust.js';
import { type AnyTarget, gccFor, PLACEMENT } from '../../system/toolchain.js';
import { configurationsFor } from '../configurations.js';
import type { Case, Subject, Suite, Trial } from '../suite.js';
import { expectedOf, faultOfFile, unlessPassed } from '../trial.js';
import { csmith, csmithProgram } from './csmith.js';
import { real } from './real.js';

const CSMITH_PROGRAMS = 200;
const SAMPLED = ['arg_shuffle', 'div_shift_fixed', 'live_across_calls'];
/** Each stands for its allocators. */
const PROFILES = ['release', 'O2', 'O3'] as const;

/** With no `--keep-going`, a function that is left to LLVM fails the trial. */
function trialViaLlvm(subject: Subject, target: AnyTarget): Trial {
  return ({ allocator = 'greedy', split }, { fresh }) =>
    inScratchDirectory((directory) => {
      const object = join(directory, 'program.o');
      const phases = ['--allocator', allocator, ...(split === undefined ? [] : ['--split', split])];
      const options = [...phases, '--verify-machineinstrs', ...BRIDGE_CACHE, '-o', object];
      const { errors, problem } = attempt([...PLACEMENT, 'llvm', subject.input, ...options]);
      const placed = (fault: string) => `${fault.trimEnd()}\ninput: ${subject.input}`;
      if (problem)
        return { kind: 'failed', message: placed(errors.split('\n').slice(0, 8).join('\n') || `placement ${problem}`) };
      const key = [readFileSync(object), versionOf(gccFor(target)), JSON.stringify(subject)];
      return unlessPassed(key, fresh, () => {
        const fault = faultOfFile(object, subject, target);
        return fault === undefined ? undefined : placed(fault);
      });
    });
}

function caseOf(program: string, variant: string, subjectFor: (target: AnyTarget) => Subject): Case<AnyTarget> {
  const prepare = (target: AnyTarget) => trialViaLlvm(subjectFor(target), target);
  return { program, variant, sampled: SAMPLED.includes(program), contrarian: false, prepare };
}

function realCases(): Case<AnyTarget>[] {
  return REAL_PROGRAMS.map((program) =>
    caseOf(program, 'real', (target) => {
      const input = irForBridge(realProgramSource(program), target);
      return { input, expected: expectedOutputOf(program), cpuSeconds: 120 };
    }),
  );
}

function hardCases(): Case<AnyTarget>[] {
  const files = readdirSync('corpus/cases').filter((file) => file.endsWith('.c'));
  return files.sort().map((file) => {
    const path = join('corpus/cases', file);
    return caseOf(parse(file).name, 'case', (target) => ({
      input: irForBridge({ path, flags: [] }, target),
      expected: expectedOf(path),
    }));
  });
}

function csmithCases(): Case<AnyTarget>[] {
  return Array.from({ length: CSMITH_PROGRAMS }, (_, index) =>
    caseOf(`csmith-${index + 1}`, 'csmith', (target) => {
      const { source, ...demands } = csmithProgram(index + 1, target);
      return { input: irForBridge(source, target), ...demands };
    }),
  );
}

function cPlusPlusCase(): Case<AnyTarget> {
  const path = 'corpus/llvm/containers.cpp';
  return caseOf('containers', 'c++', (target) => ({
    input: irForBridge({ path, flags: ['-std=c++17', '-fno-exceptions'] }, target),
    linkWith: ['-lstdc++'],
    expected: expectedOf(path),
  }));
}

/** Debian has Rust's library for the host alone. */
function rustCase(): Case<AnyTarget> {
  const path = 'corpus/llvm/collections.rs';
  const flags = ['--edition=2021', '--crate-type=lib', '--emit=llvm-ir', '-Cpanic=abort', '-Copt-level=3'];
  const subjectFor = (): Subject => ({
    input: rustIr(path, flags),
    linkWith: standardLibraryOfRust(),
    expected: expectedOf(path),
  });
  return { ...caseOf('collections', 'rust', subjectFor), onlyTarget: 'x86_64' };
}

export const llvm: Suite<AnyTarget> = {
  name: 'llvm',
  packages: [
    ...[...BRIDGE_PACKAGES, ...REAL_PROGRAM_PACKAGES, ...csmith.packages],
    ...(['g++', 'g++-aarch64-linux-gnu', 'g++-riscv64-linux-gnu', 'rustc-web'] as const),
  ],
  targets: BRIDGE_TARGETS,
  fetch: real.fetch,
  configurations(choice, turn) {
    if ((choice.allocator ?? choice.split) !== undefined) return configurationsFor(choice, false, undefined);
    const profiles = PROFILES.filter((profile) => profile === (choice.profile ?? profile));
    const taken = choice.sample && profiles.length > 1 ? [profiles[turn % profiles.length]] : profiles;
    return taken.flatMap((profile) => configurationsFor({ ...choice, profile }, false, undefined));
  },
  cases: () => [...realCases(), rustCase(), cPlusPlusCase(), ...hardCases(), ...csmithCases()],
};
