/** What llvm-dwarfdump makes of the real programs' object files. */
import * as z from 'zod';
import { attempt, run } from '../system/commands.js';
import { type RealProgram, realProgramSource } from '../system/real-programs.js';
import { llvmIr, type Target, withFlags } from '../system/toolchain.js';
import { llcObject, ourObject } from './objects.js';
import { UNOPTIMISED } from './stops.js';

const DWARFDUMP = 'llvm-dwarfdump-19';

const statistics = z.object({
  '#source variables': z.int(),
  '#source variables with location': z.int(),
  'sum_all_variables(#bytes in parent scope)': z.int(),
  'sum_all_variables(#bytes in parent scope covered by DW_AT_location)': z.int(),
});

export interface Coverage {
  /** The share of the variables that have a location. */
  readonly variables: number;
  /** The share of the bytes in their scopes at which they have one. */
  readonly bytes: number;
}

export interface Inspection extends Coverage {
  /** What `--verify` objects to. */
  readonly faults: readonly string[];
}

export function inspectOurs(program: RealProgram, target: Target, profile: string): Inspection {
  const ir =
    profile === 'debug'
      ? llvmIr(withFlags(realProgramSource(program), ...UNOPTIMISED), target)
      : optimisedIr(program, target);
  const object = ourObject(ir, profile);
  const { output, errors, problem } = attempt([DWARFDUMP, '--verify', object]);
  const faults = `${output}${errors}`.split('\n').filter((line) => /^(?:error|warning):/.test(line));
  return { ...coverageOf(object), faults: problem === undefined ? faults : [`--verify ${problem}`, ...faults] };
}

export function llcCoverage(program: RealProgram, target: Target): Coverage {
  return coverageOf(llcObject(optimisedIr(program, target)));
}

function optimisedIr(program: RealProgram, target: Target): string {
  return llvmIr(withFlags(realProgramSource(program), '-O2', '-g'), target);
}

function coverageOf(object: string): Coverage {
  const counts = statistics.parse(JSON.parse(run([DWARFDUMP, '--statistics', object])));
  return {
    variables: counts['#source variables with location'] / counts['#source variables'],
    bytes:
      counts['sum_all_variables(#bytes in parent scope covered by DW_AT_location)'] /
      counts['sum_all_variables(#bytes in parent scope)'],
  };
}
