/** Sets the flags just before the instruction that reads them. Edits and constants leave them alone. */
import { NONE } from '@placement/contracts';
import { bitsOf, isFloat, Op, type Predicate, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { isArithmeticImmediate, isLogicalImmediate } from '../immediates.js';
import { viewOf, W } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { Condition, opposite } from '../opcodes/table.js';
import { extended, isZeroExtended } from './extension.js';
import { emitModified, extendedOperand, shiftedOperand } from './second-operand.js';
import { isZero, valueFor } from './values.js';

const { Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le } = Condition;
const CONDITION_OF: Record<Predicate, Condition> = {
  ...{ eq: Eq, ne: Ne, slt: Lt, sle: Le, sgt: Gt, sge: Ge, ult: Lo, ule: Ls, ugt: Hi, uge: Hs },
  ...{ foeq: Eq, fone: Vc, folt: Mi, fole: Ls, fogt: Gt, foge: Ge, ford: Vc },
  ...{ fueq: Vs, fune: Ne, fult: Lt, fule: Le, fugt: Hi, fuge: Pl, funo: Vs },
};

const [N, Z, C, V] = [8, 4, 2, 1];
/** Flags under which the condition holds. The others hold with none set. */
const FLAGS_FOR: Partial<Record<Condition, number>> = { [Eq]: Z, [Hs]: C, [Mi]: N, [Vs]: V, [Hi]: C, [Lt]: N, [Le]: Z };

const LONGEST_CHAIN = 4;

/** The compare behind a condition, unless to repeat it here would run it more often or keep its inputs far longer. */
export function foldableCompare(selection: Selection, condition: SsaOperand): StepId {
  const { ssa, uses, block } = selection;
  const compare = selection.definitionAs(Op.Compare, condition);
  if (compare === NONE || ssa.blockOf(compare) === block) return compare;
  const { frequencies } = selection.lowered;
  return uses.countOf(condition) === 1 && frequencies[ssa.blockOf(compare)] >= frequencies[block] ? compare : NONE;
}

interface Chain {
  readonly isConjunction: boolean;
  readonly rest: SsaOperand;
  readonly last: StepId;
}

/** The step, which may be `NONE`, as an `and` or an `or` with an integer compare, which `ccmp` can do. */
export function chainIn(selection: Selection, step: StepId): Chain | undefined {
  const { ssa } = selection;
  if (step === NONE) return undefined;
  const op = ssa.opOf(step);
  const isConjunction = op === Op.And || (op === Op.Select && isZero(ssa, ssa.whenFalseOf(step)));
  if (!isConjunction && op !== Op.Or && (op !== Op.Select || ssa.numberOf(ssa.whenTrueOf(step)) !== -1))
    return undefined;
  const inputs = [ssa.operand(step, 0), ssa.operand(step, op === Op.Select && !isConjunction ? 2 : 1)];
  for (let which = 1; which >= 0; which--) {
    const last = foldableCompare(selection, inputs[which]);
    if (last !== NONE && !isFloat(ssa.typeOf(ssa.leftOf(last))))
      return { isConjunction, rest: inputs[1 - which], last };
  }
  return undefined;
}

/** What a condition is the negation of, or `NONE`. */
export function negatedBy(selection: Selection, condition: SsaOperand): SsaOperand {
  const { ssa } = selection;
  const step = selection.soleDefinitionAs(Op.Xor, condition);
  return step !== NONE && ssa.numberOf(ssa.rightOf(step)) === -1 ? ssa.leftOf(step) : NONE;
}

/** Gives the condition under which the `i1` is true. */
export function testCondition(selection: Selection, condition: SsaOperand, depth = LONGEST_CHAIN): Condition {
  const compare = foldableCompare(selection, condition);
  if (compare !== NONE) return emitCompare(selection, compare);
  const negated = depth > 0 ? negatedBy(selection, condition) : NONE;
  if (negated !== NONE) return opposite(testCondition(selection, negated, depth - 1));
  const chain = depth > 0 ? chainIn(selection, selection.soleDefinitionOf(condition)) : undefined;
  if (chain !== undefined) return emitChain(selection, chain, testCondition(selection, chain.rest, depth - 1));
  selection.code.emit(rows.TST(W), valueFor(selection, condition), immediate(1));
  return Ne;
}

/** Selects an `and`, an `or` or a `select` of conditions as one chain, if it is one. */
export function selectChain(selection: Selection, step: StepId): boolean {
  const { ssa, code } = selection;
  const chain = ssa.typeOf(ssa.result(step)) === 'i1' ? chainIn(selection, step) : undefined;
  if (chain === undefined) return false;
  const result = selection.valueOf(ssa.result(step));
  code.emit(rows.CSET(W, emitChain(selection, chain, testCondition(selection, chain.rest))), result);
  return true;
}

function emitChain(selection: Selection, { isConjunction, last }: Chain, earlier: Condition): Condition {
  const { ssa, code } = selection;
  const condition = CONDITION_OF[ssa.predicateOf(last)];
  const view = viewOf(ssa.typeOf(ssa.leftOf(last)));
  const constant = comparedConstant(ssa, last);
  const isSmall = constant !== undefined && Math.abs(constant) < 32;
  code.emit(
    (isSmall && constant < 0 ? rows.CCMN : rows.CCMP)(view, isConjunction ? earlier : opposite(earlier)),
    extended(selection, view, ssa.leftOf(last), isSigned(ssa, last)),
    isSmall ? immediate(Math.abs(constant)) : extended(selection, view, ssa.rightOf(last), isSigned(ssa, last)),
    immediate(FLAGS_FOR[isConjunction ? opposite(condition) : condition] ?? 0),
  );
  return condition;
}

export function emitCompare(selection: Selection, compare: StepId): Condition {
  const { ssa } = selection;
  const predicate = ssa.predicateOf(compare);
  const isWithZero = (predicate === 'eq' || predicate === 'ne') && ssa.numberOf(ssa.rightOf(compare)) === 0;
  if (isFloat(ssa.typeOf(ssa.leftOf(compare)))) emitFloatCompare(selection, compare);
  else if (!isWithZero || !emitTest(selection, ssa.leftOf(compare))) emitIntegerCompare(selection, compare);
  return CONDITION_OF[predicate];
}

function emitFloatCompare(selection: Selection, compare: StepId): void {
  const { ssa, code } = selection;
  const view = viewOf(ssa.typeOf(ssa.leftOf(compare)));
  const first = valueFor(selection, ssa.leftOf(compare));
  // No one condition means "equal or unordered", so equal inputs are made to look unordered.
  const takesTwo = ssa.predicateOf(compare) === 'fone' || ssa.predicateOf(compare) === 'fueq';
  if (!takesTwo && isZero(ssa, ssa.rightOf(compare))) return void code.emit(rows.FCMP_ZERO(view), first);
  const second = valueFor(selection, ssa.rightOf(compare));
  code.emit(rows.FCMP(view), first, second);
  if (takesTwo) code.emit(rows.FCCMP(view, Ne), first, second, immediate(V));
}

/** Selects `tst`, where that saves an `and` before a comparison with zero. */
function emitTest(selection: Selection, operand: SsaOperand): boolean {
  const { ssa, code } = selection;
  const bits = bitsOf(ssa.typeOf(operand));
  const view = viewOf(ssa.typeOf(operand));
  const step = selection.soleDefinitionAs(Op.And, operand);
  const mask = step === NONE ? undefined : ssa.unsignedOf(ssa.rightOf(step));
  if (mask !== undefined && isLogicalImmediate(mask, view.size * 8)) {
    code.emit(rows.TST(view), valueFor(selection, ssa.leftOf(step)), immediate(mask));
  } else if (step !== NONE && (bits >= 32 || mask !== undefined)) {
    const last = shiftedOperand(selection, ssa.rightOf(step));
    emitModified(selection, rows.TST, view, [valueFor(selection, ssa.leftOf(step))], last);
  } else {
    if (bits >= 32 || isZeroExtended(selection, operand)) return false;
    code.emit(rows.TST(view), valueFor(selection, operand), immediate((1 << bits) - 1));
  }
  return true;
}

function isSigned(ssa: SsaFunction, compare: StepId): boolean {
  return ssa.predicateOf(compare)[0] === 's';
}

/** The constant on the right, as a register of at least 32 bits would hold it when read as signed. */
function comparedConstant(ssa: SsaFunction, compare: StepId): number | undefined {
  const constant = ssa.numberOf(ssa.rightOf(compare));
  const bits = bitsOf(ssa.typeOf(ssa.rightOf(compare)));
  return constant !== undefined && bits < 32 && !isSigned(ssa, compare) ? constant & ((1 << bits) - 1) : constant;
}

function emitIntegerCompare(selection: Selection, compare: StepId): void {
  const { ssa, code } = selection;
  const right = ssa.rightOf(compare);
  const view = viewOf(ssa.typeOf(right));
  const first = extended(selection, view, ssa.leftOf(compare), isSigned(ssa, compare));
  const constant = comparedConstant(ssa, compare);
  if (constant !== undefined && isArithmeticImmediate(Math.abs(constant))) {
    code.emit(constant < 0 ? rows.CMN(view) : rows.CMP(view), first, immediate(Math.abs(constant)));
  } else if (bitsOf(ssa.typeOf(right)) >= 32) {
    emitModified(selection, rows.CMP, view, [first], extendedOperand(selection, right));
  } else {
    code.emit(rows.CMP(view), first, extended(selection, view, right, isSigned(ssa, compare)));
  }
}
