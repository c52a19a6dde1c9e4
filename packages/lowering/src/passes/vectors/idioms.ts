/** Sums that C makes in wide lanes and then truncates, where one operation on the narrow lanes gives the same. */
import { NONE } from '@placement/contracts';
import { bitsOf, isLocal, laneTypeOf, Op, type SsaOperand, type StepId, type VectorType } from '@placement/ir';
import { intrinsic } from './arithmetic.js';
import { convert } from './conversions.js';
import type { Vector, VectorBuilder } from './parts.js';

/** The input's steps on vectors, which can still be read, and what their results have become. */
export interface Sources {
  definitionOf(operand: SsaOperand): StepId;
  vectorOf(operand: SsaOperand): Vector;
}

/** Undefined unless the truncation of `wide` to `type` is such a one. */
export function truncatedIdiom(
  build: VectorBuilder,
  sources: Sources,
  wide: SsaOperand,
  type: VectorType,
): Vector | undefined {
  const { ssa } = build;
  const arrangement = laneTypeOf(type) === 'i1' ? undefined : build.arrangementFor(type);
  const step = sources.definitionOf(wide);
  if (arrangement === undefined || step === NONE) return undefined;

  const definitionAs = (op: Op, operand: SsaOperand): StepId => {
    const definition = sources.definitionOf(operand);
    return definition !== NONE && ssa.opOf(definition) === op ? definition : NONE;
  };
  const narrowOf = (operand: SsaOperand): Vector[] => {
    const extension = definitionAs(Op.Zext, operand);
    return extension !== NONE && ssa.typeOf(ssa.inputOf(extension)) === type
      ? [sources.vectorOf(ssa.inputOf(extension))]
      : [];
  };
  const termsOf = (sum: SsaOperand): SsaOperand[] => {
    const add = definitionAs(Op.Add, sum);
    return add === NONE ? [sum] : ssa.argumentsOf(add);
  };
  const isOne = (operand: SsaOperand): boolean => {
    const constant = isLocal(operand) ? undefined : ssa.constantOf(operand);
    return constant?.kind === 'vector' && constant.lanes.every((lane) => lane === 1n);
  };

  if (ssa.opOf(step) === Op.Lshr && isOne(ssa.rightOf(step)) && build.selects('uavg', arrangement)) {
    const terms = termsOf(ssa.leftOf(step)).flatMap(termsOf);
    const inputs = terms.flatMap(narrowOf);
    if (terms.length !== 3 || inputs.length !== 2 || !terms.some(isOne)) return undefined;
    return build.byRegister(type, inputs, (read, registers) => build.apply('uavg', read, ...registers));
  }
  if (ssa.opOf(step) !== Op.Intrinsic || ssa.intrinsicOf(step) !== 'usub_sat') return undefined;
  // To take away the largest narrow number leaves zero, as any larger one does.
  const narrow = narrowOf(ssa.operand(step, 0)).at(0);
  const taken = sources.vectorOf(ssa.operand(step, 1));
  if (narrow === undefined) return undefined;
  const largest = sources.vectorOf(build.constant(taken.type, (1n << BigInt(bitsOf(laneTypeOf(type)))) - 1n));
  return intrinsic(build, 'usub_sat', [
    narrow,
    convert(build, Op.Trunc, intrinsic(build, 'umin', [taken, largest]), type),
  ]);
}
