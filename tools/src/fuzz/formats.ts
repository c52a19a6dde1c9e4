/** For each parser: valid texts, and the whole way that a text goes, to assembly or to a verified allocation. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { allocate } from '@placement/allocate';
import { ALLOCATORS, compile, type ProfileName, PROFILES } from '@placement/compiler';
import * as contracts from '@placement/contracts';
import { type Module, ModuleError, parseModule } from '@placement/ir';
import { importLlvm } from '@placement/llvm-import';
import { verifyAllocation, verifyPlacement } from '@placement/verifier';
import type { Random } from '../abi/random.js';
import { filesIn } from '../packaging/workspace.js';
import { assemble, llvmIr, TARGETS } from '../system/toolchain.js';

export interface Format {
  samples(): string[];
  /** Says whether the text was accepted. It throws for all but a refusal that names its place. */
  accepts(text: string, random: Random): boolean;
}

const { AllocationError, ContractError, fromJson } = contracts;
const FILE = 'mutant';
const PLACE = new RegExp(String.raw`^${FILE}:\d+:\d+: \S`);
const CONTRACT_SAMPLES = 'packages/contracts/samples/version-1';
const C_PARTS = [0, 1, 2, 3, 4, 5];

function textsIn(folder: string, pattern: RegExp): string[] {
  return filesIn(folder, pattern)
    .sort()
    .map((file) => readFileSync(join(folder, file), 'utf8'));
}

function compiles(read: () => Module, random: Random): boolean {
  try {
    const module = read();
    const target = TARGETS.find((name) => name === module.target) ?? random.pick(TARGETS);
    const profile = random.pick(Object.keys(PROFILES) as ProfileName[]);
    const { assembly } = compile(module, { target, profile });
    // Starting the assembler costs more than all the rest.
    if (random.oneIn(8)) assemble(assembly, target);
    return true;
  } catch (error) {
    // One with a cause blames a phase of the compiler, not the input.
    if (error instanceof ModuleError && error.cause === undefined && PLACE.test(error.message)) return false;
    throw error;
  }
}

function allocates(machine: contracts.Machine, problem: contracts.Problem, random: Random): boolean {
  try {
    allocate(machine, problem, { allocator: random.pick(Object.values(ALLOCATORS)) });
    return true;
  } catch (error) {
    if (error instanceof AllocationError && error.kind !== 'rejected') return false;
    throw error;
  }
}

/** Without the comments and the long lists of attributes, on which most changes would be wasted. */
function llvmSample(part: number, flags: readonly string[], index: number): string {
  const path = llvmIr(
    { path: 'corpus/fuzz/parts.c', flags: [`-DPART=${part}`, ...flags] },
    TARGETS[(part + index) % 2],
  );
  return readFileSync(path, 'utf8').replace(/\s*; .*| "[\w-]+"="[^"]*"/g, '');
}

function storedContract<Name extends keyof contracts.Contracts>(name: Name): contracts.Contracts[Name] {
  return fromJson(name, JSON.parse(readFileSync(join(CONTRACT_SAMPLES, `${name}.json`), 'utf8')));
}

/** One contract is damaged, and is then used beside the others as they were stored. */
function acceptsJson(text: string, random: Random): boolean {
  const open = <Name extends keyof contracts.Contracts>(name: Name) => fromJson(name, JSON.parse(text));
  const [machine, problem] = [storedContract('Machine'), storedContract('Problem')];
  let toAllocate: [contracts.Machine, contracts.Problem] | undefined;
  try {
    const name = /"contract":"(\w+)"/.exec(text)?.[1];
    if (name === 'Machine') toAllocate = [open(name), problem];
    else if (name === 'Placement') {
      const merged = allocate(machine, problem, { allocator: ALLOCATORS['linear-scan'] }).problem;
      contracts.validatePlacement(machine, merged, open(name));
      verifyPlacement(machine, merged, open(name));
    } else if (name === 'Allocation') {
      contracts.validateAllocation(machine, problem, open(name));
      verifyAllocation(machine, problem, open(name));
    } else toAllocate = [machine, open('Problem')];
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof ContractError || error instanceof AllocationError)
      return false;
    throw error;
  }
  return toAllocate === undefined || allocates(...toAllocate, random);
}

export const FORMATS: Readonly<Record<string, Format>> = {
  pir: {
    samples: () => [...textsIn('corpus/programs', /\.pir$/), ...textsIn('packages/ir/samples', /\.pir$/)],
    accepts: (text, random) => compiles(() => parseModule({ file: FILE, text }), random),
  },
  ll: {
    samples: () =>
      C_PARTS.flatMap((part) =>
        [['-O0'], ['-O2'], ['-O1'], ['-O2', '-g', '-fdebug-compilation-dir=.']].map((flags, index) =>
          llvmSample(part, flags, index),
        ),
      ),
    accepts: (text, random) => compiles(() => importLlvm({ file: FILE, text }), random),
  },
  problem: {
    samples: () => [...textsIn(CONTRACT_SAMPLES, /\.problem$/), ...textsIn('corpus', /\.problem$/)],
    accepts(text, random) {
      try {
        const parsed = contracts.parseProblem(text, { file: FILE });
        return parsed.problems.every((problem) => allocates(parsed.machineOf(problem), problem, random));
      } catch (error) {
        if (error instanceof ContractError && PLACE.test(error.message)) return false;
        throw error;
      }
    },
  },
  json: {
    // A field a line, so that a change of lines is a change of fields.
    samples: () =>
      textsIn(CONTRACT_SAMPLES, /^(Machine|Problem|Placement|Allocation)\.json$/).map((text) =>
        text.replaceAll(',"', ',\n"'),
      ),
    accepts: acceptsJson,
  },
};
