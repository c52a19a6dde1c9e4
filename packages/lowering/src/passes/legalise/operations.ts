import { NONE } from '@placement/contracts';
import { isBinary, isWideFloat, Op, type SsaFunction, type SsaOperand, type StepId, type Type } from '@placement/ir';
import type { Draft } from '../draft.js';
import type { LoweringOptions } from '../lowered-function.js';
import { ARITHMETIC_EXPANSIONS } from './arithmetic-intrinsics.js';
import { BIT_EXPANSIONS } from './bit-intrinsics.js';
import { divide, isDivision } from './division.js';
import { Expander, type Expansions, isLogical } from './expander.js';
import { callLibm, FLOAT_EXPANSIONS, floatToInteger, integerToFloat } from './floats.js';
import { type BulkName, fitsInline } from './inline-memory.js';

const EXPANSIONS: Expansions = { ...BIT_EXPANSIONS, ...ARITHMETIC_EXPANSIONS, ...FLOAT_EXPANSIONS, prefetch: () => [] };

/**
 * Rewrites each operation that a selector lacks in terms of simpler ones. It leaves integers at their widths, for
 * `legaliseTypes`, which then meets only the basic operators. Returns whether it left copies to propagate.
 */
export function expandOperations(draft: Draft, options: LoweringOptions): boolean {
  const { ssa } = draft;
  const { order } = draft.flow;
  const copies = ssa.countMade(Op.Copy);
  let build: Expander | undefined;
  for (let rank = 0; rank < order.length; rank++) {
    for (let step = ssa.firstStep(order[rank]); step !== NONE; step = ssa.next(step)) {
      if (isSuspect(ssa, step)) replace((build ??= new Expander(draft, options, EXPANSIONS)), step);
    }
  }
  return ssa.countMade(Op.Copy) > copies;
}

/** A quick test that clears nearly every step. */
function isSuspect(ssa: SsaFunction, step: StepId): boolean {
  const op = ssa.opOf(step);
  if (op === Op.Load) return ssa.typeOf(ssa.result(step)) === 'i1';
  if (op === Op.Store || op === Op.Compare) return ssa.typeOf(ssa.operand(step, 1)) === 'i1';
  if (op === Op.Intrinsic) return !ssa.isLifetimeMarker(step);
  if (!isBinary(op)) return (op >= Op.Fptosi && op <= Op.Uitofp) || op === Op.Assembly || op === Op.AssemblyJump;
  return isDivision(op) || op === Op.Frem || (ssa.typeOf(ssa.result(step)) === 'i1' && !isLogical(op));
}

function replace(build: Expander, step: StepId): void {
  const { ssa } = build;
  const firstNew = ssa.stepCount;
  build.writer.before(step);
  const values = expand(build, step);
  if (values === undefined) return;
  // If the last instruction made the only value, it takes the result, and no copy is needed.
  const last = ssa.stepCount - 1;
  const isMadeLast = values.length === 1 && last >= firstNew && ssa.result(last) === values[0];
  if (isMadeLast && ssa.opOf(last) < Op.Call) ssa.setResult(last, 0, ssa.result(step));
  else values.forEach((value, index) => build.copy(ssa.resultAt(step, index), value));
  ssa.remove(step);
}

/** Gives the step's results, or undefined if the selector handles it after all. */
function expand(build: Expander, step: StepId): SsaOperand[] | undefined {
  const { ssa } = build;
  const op = ssa.opOf(step);
  const inputs = ssa.argumentsOf(step);
  const [left, right] = inputs;
  switch (op) {
    case Op.Intrinsic: {
      const name = ssa.intrinsicOf(step);
      if (name === 'memcpy' || name === 'memmove' || name === 'memset') return expandBulkMemory(build, name, inputs);
      return build.expansionOf(name, inputs)?.(build, inputs);
    }
    case Op.Assembly:
    case Op.AssemblyJump:
      return widenTruths(build, step, inputs);
    case Op.Frem:
      return [callLibm(build, 'fmod', inputs)];
    // These three are suspect only on `i1`.
    case Op.Compare:
      return [build.compare(ssa.predicateOf(step), left, right)];
    case Op.Load:
      return [build.resize(build.load('i8', left, ssa.accessOf(step)), 'i1')];
    case Op.Store:
      build.store(left, build.resize(right, 'i8'), ssa.accessOf(step));
      return [];
  }
  const type = ssa.typeOf(ssa.result(step));
  if (!isBinary(op)) return expandConversion(build, op, left, type);
  if (!isDivision(op)) return [build.binary(op, left, right)];
  return isWord(type) && ssa.integerOf(right) === undefined ? undefined : [divide(build, op, left, right)];
}

function expandConversion(build: Expander, op: Op, value: SsaOperand, type: Type): SsaOperand[] | undefined {
  const toFloat = op === Op.Sitofp || op === Op.Uitofp;
  const signed = op === Op.Sitofp || op === Op.Fptosi;
  const [integer, float] = toFloat ? [build.typeOf(value), type] : [type, build.typeOf(value)];
  if (isWord(integer) && !isWideFloat(float) && (signed || build.options.nativeUnsignedConversions)) return;
  return [(toFloat ? integerToFloat : floatToInteger)(build, value, type, signed)];
}

/** Assembly sees a whole register, so it gets an `i1` as a byte that is 0 or 1. */
function widenTruths(build: Expander, step: StepId, inputs: readonly SsaOperand[]): undefined {
  const { ssa } = build;
  if (ssa.resultsOf(step).some((result) => ssa.typeOf(result) === 'i1'))
    build.refuse('an output of assembly that has type i1');
  inputs.forEach((input, index) => {
    if (ssa.typeOf(input) === 'i1') ssa.setOperand(step, index, build.resize(input, 'i8'));
  });
}

function expandBulkMemory(build: Expander, name: BulkName, inputs: SsaOperand[]): [] | undefined {
  const [destination, source, size] = inputs;
  if (build.ssa.numberOf(size) === 0) return [];
  if (fitsInline(build.ssa, name, inputs, build.options)) return undefined;
  build.callLibrary(name, [destination, name === 'memset' ? build.resize(source, 'i32') : source, size], 'ptr');
  return [];
}

function isWord(type: Type): boolean {
  return type === 'i32' || type === 'i64';
}
