/** Where each calling convention puts arguments and results, and which registers its callee keeps. */
import { NONE, type RegisterId } from '@placement/contracts';
import { bitsOf, type Convention as ConventionName, direct, isFloat, isWideFloat } from '@placement/ir';
import type { Passed, Signature } from '@placement/ir';
import { alignUp } from '@placement/machine-ir';
import { type ArgumentPlan, type Convention, planArguments } from '@placement/select';
import { FLOAT_REGISTERS, idsOf, RAX, REGISTERS } from './registers.js';

const floats = (count: number): RegisterId[] => idsOf(FLOAT_REGISTERS.slice(0, count));

export const ARGUMENTS: Convention = { integer: idsOf(['rdi', 'rsi', 'rdx', 'rcx', 'r8', 'r9']), float: floats(8) };
/** C needs two of each class. The rest are LLVM's, which clang uses between the functions of one module. */
export const RESULTS: Convention = { integer: idsOf(['rax', 'rdx', 'rcx']), float: floats(4) };
const PRESERVE_NONE_INTEGERS = [...idsOf(['r12', 'r13', 'r14', 'r15']), ...ARGUMENTS.integer, ...idsOf(['r11', 'rax'])];
const ONLY_FLOATS: Convention = { integer: [], float: ARGUMENTS.float };
/** An argument's position alone says which it takes. The caller leaves a word of the stack for each, too. */
export const WIN64_ARGUMENTS: Convention = { integer: idsOf(['rcx', 'rdx', 'r8', 'r9']), float: floats(4) };
export const WIN64_HOME_SIZE = 32;

/** Best first. */
export const CALLEE_SAVED: readonly RegisterId[] = idsOf(['rbx', 'r14', 'r15', 'r12', 'r13', 'rbp']);

const KEEPS: Readonly<Record<ConventionName, (name: string, id: RegisterId) => boolean>> = {
  preserve_none: (name) => name === 'rbp',
  preserve_most: (name) => name !== 'r11' && !FLOAT_REGISTERS.includes(name),
  preserve_all: (name) => name !== 'r11',
  preserve_every: () => true,
  win64: (name, id) => CALLEE_SAVED.includes(id) || /^r[sd]i/.test(name) || FLOAT_REGISTERS.indexOf(name) >= 6,
};

/** What a function of this signature gives back as it found it. */
export function keptBy(signature: Signature): readonly RegisterId[] {
  const { convention, results } = signature;
  if (convention === undefined) return CALLEE_SAVED;
  const returned = planArguments(results, RESULTS).places.map(({ register }) => register);
  if (returnedAddressOf(signature) !== NONE) returned.push(RAX);
  return idsOf(REGISTERS.filter(KEEPS[convention])).filter((id) => !returned.includes(id));
}

/** What its callers count on. Other compilers' code for `preserve_every` may change the arguments' registers. */
export function keptAcrossCallOf(signature: Signature): readonly RegisterId[] {
  if (signature.convention !== 'preserve_every') return keptBy(signature);
  const { places } = planParameters(signature);
  return keptBy(signature).filter((id) => places.every(({ register }) => register !== id));
}

/** The parameter that comes back in `rax`, or `NONE`. */
export function returnedAddressOf({ parameters, results }: Signature): number {
  return results.length > 0 ? NONE : parameters.findIndex(({ passing }) => passing.kind === 'resultAddress');
}

export interface ParameterPlan extends ArgumentPlan {
  /** By parameter: where the caller makes the copy whose address stands for it, or `NONE`. Only win64 has any. */
  readonly copies?: readonly number[];
}

export function planParameters({ parameters, convention }: Signature): ParameterPlan {
  if (convention === 'win64') return planWin64(parameters);
  return convention === 'preserve_none' ? planPreserveNone(parameters) : planArguments(parameters, ARGUMENTS);
}

/** As in LLVM, each part of a group goes its own way, and an integer below 32 bits takes only one of C's registers. */
function planPreserveNone(parameters: readonly Passed[]): ParameterPlan {
  const taken: RegisterId[] = [];
  for (const { type } of parameters) {
    const candidates = isFloat(type) ? [] : bitsOf(type) < 32 ? ARGUMENTS.integer : PRESERVE_NONE_INTEGERS;
    taken.push(candidates.find((id) => !taken.includes(id)) ?? NONE);
  }
  const others = parameters.filter((_, index) => taken[index] === NONE).map(({ type }) => direct(type));
  const { places, floatCount, stackSize, stackAlign } = planArguments(others, ONLY_FLOATS);
  let next = 0;
  const all = taken.map((register) => (register === NONE ? places[next++] : { register, offset: 0 }));
  return { places: all, integerCount: parameters.length - others.length, floatCount, stackSize, stackAlign };
}

/** The copies lie above the arguments, where the stack's alignment is sure. */
function planWin64(parameters: readonly Passed[]): ParameterPlan {
  let stackSize = Math.max(8 * parameters.length, WIN64_HOME_SIZE);
  let stackAlign = 16;
  const copies = parameters.map(({ type, passing }) => {
    if (passing.kind !== 'stackCopy' && !isWideFloat(type)) return NONE;
    const { size, align } = passing.kind === 'stackCopy' ? passing : { size: 16, align: 16 };
    const offset = alignUp(stackSize, Math.max(align, 16));
    stackSize = alignUp(offset + size, 8);
    stackAlign = Math.max(stackAlign, align);
    return offset;
  });
  const places = parameters.map(({ type }, index) => {
    const registers = isFloat(type) && copies[index] === NONE ? WIN64_ARGUMENTS.float : WIN64_ARGUMENTS.integer;
    return { register: registers.at(index) ?? NONE, offset: 8 * index };
  });
  return { places, copies, integerCount: 0, floatCount: 0, stackSize, stackAlign };
}
