/** Pairs each constraint with its argument or result, and settles on one of the statement's alternatives. */
import { isLocal, type TargetName } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';
import type { Value } from '../function/value.js';
import type { LlvmType } from '../syntax/types.js';
import { codesOf, type Constraint, tieAmong } from './constraints.js';

export interface AssemblyArgument extends Value {
  /** What it points to, if it is an indirect operand. */
  readonly elementType?: LlvmType;
}

export interface BoundOperand {
  readonly constraint: Constraint;
  readonly codes: readonly string[];
  /** A direct output has none. */
  readonly argument: AssemblyArgument | undefined;
  /** Of the operand itself, and not of its address. */
  readonly type: LlvmType;
  /** The index of the output that it is tied to. */
  readonly tie: number | undefined;
}

const CONSTANT_CODE = /^[EFGHIJKLMNOPSYZeins]$/;
const MEMORY_CODE = /^[moV<>]$/;
const AARCH64_MEMORY_CODE = /^(?:Q|Ump|Utf|Usa|Ush)$/;

export function isMemoryCode(code: string, target: TargetName | undefined): boolean {
  return MEMORY_CODE.test(code) || (target === 'aarch64' && AARCH64_MEMORY_CODE.test(code));
}

/** The labels are left out: they come last. */
export function bindOperands(
  emit: Emitter,
  constraints: readonly Constraint[],
  given: readonly AssemblyArgument[],
  result: LlvmType,
): BoundOperand[] {
  const operands = constraints.filter(({ role }) => role !== 'label');
  const isResult = ({ role, indirect }: Constraint): boolean => role === 'output' && !indirect;
  const resultCount = operands.filter(isResult).length;
  const resultTypes = result.kind === 'struct' && resultCount !== 1 ? [...result.fields] : [result];
  const labelsAreLast = operands.every((constraint, index) => constraint === constraints[index]);
  if (operands.length - resultCount !== given.length || resultTypes.length !== resultCount || !labelsAreLast) {
    throw emit.error('the constraints do not match the operands and results');
  }
  const unused = [...given];
  const inputs = operands.map((constraint) => (isResult(constraint) ? undefined : unused.shift()));
  const alternative = chooseAlternative(operands, inputs);
  return operands.map((constraint, index) => {
    const argument = inputs[index];
    const type = constraint.indirect ? argument?.elementType : (argument?.type ?? resultTypes.shift());
    if (type === undefined || (constraint.indirect && argument?.type.name !== 'ptr')) {
      throw emit.error(`operand ${index} is indirect, so it must be a ptr with an \`elementtype\``);
    }
    const codes = codesOf(constraint, alternative);
    const tie = tieAmong(codes);
    if (tie !== undefined && (constraint.role !== 'input' || tie >= index || operands[tie].role !== 'output')) {
      throw emit.error(`operand ${index} cannot be tied to operand ${tie}: only an input can, and to an output`);
    }
    return { constraint, codes, argument, type, tie };
  });
}

/** The first that asks for a constant only where there is one. */
function chooseAlternative(operands: readonly Constraint[], inputs: readonly (Value | undefined)[]): number {
  const count = operands.reduce((most, { alternatives }) => Math.max(most, alternatives.length), 1);
  for (let alternative = 0; alternative < count; alternative++) {
    const fits = (constraint: Constraint, index: number): boolean =>
      inputs[index]?.parts.some(isLocal) !== true ||
      codesOf(constraint, alternative).some((code) => !CONSTANT_CODE.test(code));
    if (operands.every(fits)) return alternative;
  }
  return 0;
}
