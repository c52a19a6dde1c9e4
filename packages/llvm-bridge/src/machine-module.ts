import type { Allocated } from '@placement/allocate';
import { type Machine, type Problem, validateAllocation } from '@placement/contracts';
import { BridgeError, Refusal } from './errors.js';
import { ModuleText } from './mir/module-text.js';
import { isUtf8 } from './mir/odd-names.js';
import type { Plan } from './read/plan.js';
import { readFunction } from './read/read-function.js';
import { RegisterFile } from './targets/register-file.js';
import { factsOf, type LlvmTarget } from './targets/targets.js';
import { labelGotoTargets } from './write/goto-labels.js';
import { numberExpressions } from './write/number-expressions.js';
import { withOneVariableEach } from './write/shared-objects.js';
import { writeAllocated, writeUnallocated } from './write/write-function.js';

/** A function of LLVM's that has become a Problem. */
export interface CarriedFunction {
  readonly kind: 'carried';
  readonly name: string;
  readonly machine: Machine;
  readonly problem: Problem;
}

/** A function that the bridge can't express as a Problem, and so leaves to LLVM. */
export interface RefusedFunction {
  readonly kind: 'refused';
  readonly name: string;
  /** A clause, such as "it has landing pads". */
  readonly cause: string;
  /** Not even LLVM's allocators can go on from its machine IR, so only the stage `whole` can compile its file. */
  readonly needsWholeRun: boolean;
}

/** A file of LLVM's machine IR, as Problems, with the way to write their Allocations back. */
export interface MachineModule {
  readonly functions: readonly (CarriedFunction | RefusedFunction)[];
  /** Takes what `allocate` gave for each function, by its index. One that has no result is left for LLVM to allocate. */
  write(results: readonly (Allocated | undefined)[]): string;
}

const NOT_UTF8 = 'its name is not UTF-8, and llc cannot read such a function back';

/** Reads what llc writes in the stage `select`. */
export function readMachineIr(text: string, target: LlvmTarget): MachineModule {
  const file = RegisterFile.of(factsOf(target));
  const module = new ModuleText(file.facts.mend?.(text) ?? text);
  if (!module.triple.startsWith(`${target}-`)) {
    throw new BridgeError(`the machine IR is for \`${module.triple}\`, and not for ${target}`);
  }
  const plans: (Plan | undefined)[] = [];
  const functions = module.functions.map((document, index): CarriedFunction | RefusedFunction => {
    const { name } = document;
    const { symbol } = module.definitions[index];
    if (!isUtf8(symbol)) return { kind: 'refused', name: symbol.slice(2, -1), cause: NOT_UTF8, needsWholeRun: true };
    try {
      const plan = (plans[index] = readFunction(file, module, document, module.definitions[index]));
      return { kind: 'carried', name, machine: plan.registers.machine, problem: plan.problem };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { kind: 'refused', name, cause: error.message, needsWholeRun: error.needsWholeRun };
    }
  });
  const writeFunction = (index: number, result: Allocated | undefined): string => {
    const [entry, plan] = [functions[index], plans[index]];
    if (entry.kind === 'refused' && (entry.needsWholeRun || result !== undefined)) {
      throw new BridgeError(`function \`${entry.name}\` cannot be written: ${entry.cause}`);
    }
    if (plan === undefined || result === undefined) return writeUnallocated(module.functions[index]);
    if (result.problem.name !== plan.problem.name) {
      throw new BridgeError(`the result for \`${result.problem.name}\` stands in the place of \`${entry.name}\``);
    }
    validateAllocation(plan.registers.machine, plan.problem, result.allocation);
    return writeAllocated(plan, result);
  };
  const write = (results: readonly (Allocated | undefined)[]): string => {
    const written = module.definitions.map((definition, index) =>
      labelGotoTargets(writeFunction(index, results[index]), definition),
    );
    const documents = written.map(({ document }) => `---\n${withOneVariableEach(document)}...\n`);
    return numberExpressions(module.irWith(written.map(({ irBlocks }) => irBlocks)), documents.join(''));
  };
  return { functions, write };
}
