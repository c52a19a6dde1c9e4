/** Sets the flags just before the instruction that reads them. Edits and constants leave them alone. */
import { type Binary, bitsOf, type Compare, type Instruction, isFloat, type Operand } from '@placement/ir';
import type { Phi, Predicate, Select } from '@placement/ir';
import { integerOf } from '@placement/lowering';
import { type Argument, viewOf } from '../code.js';
import { isArithmeticImmediate, isLogicalImmediate } from '../immediates.js';
import { extended, isZeroExtended } from './extension.js';
import { extendedOperand, shiftedOperand } from './second-operand.js';
import { isZero, register, unsignedOf } from './values.js';
import type { Writer } from './writer.js';

/** For each condition, its opposite, and flags under which it holds. */
const CONDITIONS = {
  eq: { opposite: 'ne', flags: 0b0100 },
  ne: { opposite: 'eq', flags: 0b0000 },
  hs: { opposite: 'lo', flags: 0b0010 },
  lo: { opposite: 'hs', flags: 0b0000 },
  mi: { opposite: 'pl', flags: 0b1000 },
  pl: { opposite: 'mi', flags: 0b0000 },
  vs: { opposite: 'vc', flags: 0b0001 },
  vc: { opposite: 'vs', flags: 0b0000 },
  hi: { opposite: 'ls', flags: 0b0010 },
  ls: { opposite: 'hi', flags: 0b0000 },
  ge: { opposite: 'lt', flags: 0b0000 },
  lt: { opposite: 'ge', flags: 0b1000 },
  gt: { opposite: 'le', flags: 0b0000 },
  le: { opposite: 'gt', flags: 0b0100 },
} as const;
export type Condition = keyof typeof CONDITIONS;

const CONDITION_OF: Record<Predicate, Condition> = {
  ...{ eq: 'eq', ne: 'ne', slt: 'lt', sle: 'le', sgt: 'gt', sge: 'ge', ult: 'lo', ule: 'ls', ugt: 'hi', uge: 'hs' },
  ...{ foeq: 'eq', fone: 'vc', folt: 'mi', fole: 'ls', fogt: 'gt', foge: 'ge', ford: 'vc' },
  ...{ fueq: 'vs', fune: 'ne', fult: 'lt', fule: 'le', fugt: 'hi', fuge: 'pl', funo: 'vs' },
};

const LONGEST_CHAIN = 4;

export function opposite(condition: Condition): Condition {
  return CONDITIONS[condition].opposite;
}

/** The compare behind a condition, unless to repeat it here would run it more often or keep its inputs far longer. */
export function foldableCompare(writer: Writer, condition: Operand): Compare | undefined {
  const compare = writer.definitionOf(condition);
  if (compare?.kind !== 'compare') return undefined;
  const home = writer.uses.blockOf(compare.result);
  if (home === writer.block) return compare;
  const { frequencies } = writer.lowered;
  return writer.uses.countOf(compare.result) === 1 && frequencies[home] >= frequencies[writer.block]
    ? compare
    : undefined;
}

interface Chain {
  readonly isConjunction: boolean;
  readonly rest: Operand;
  readonly last: Compare;
}

/** The condition as an `and` or an `or` with an integer compare, which `ccmp` can do. */
export function chainOf(writer: Writer, condition: Operand): Chain | undefined {
  return chainIn(writer, writer.soleDefinitionOf(condition));
}

function chainIn(writer: Writer, step: Instruction | Phi | undefined): Chain | undefined {
  let isConjunction: boolean;
  let inputs: Operand[];
  if (step?.kind === 'binary' && (step.operator === 'and' || step.operator === 'or')) {
    isConjunction = step.operator === 'and';
    inputs = [step.left, step.right];
  } else if (step?.kind === 'select' && (isZero(step.whenFalse) || integerOf(step.whenTrue) === -1n)) {
    isConjunction = isZero(step.whenFalse);
    inputs = [step.condition, isConjunction ? step.whenTrue : step.whenFalse];
  } else {
    return undefined;
  }
  for (let which = 1; which >= 0; which--) {
    const last = foldableCompare(writer, inputs[which]);
    if (last !== undefined && !isFloat(writer.typeOf(last.left)))
      return { isConjunction, rest: inputs[1 - which], last };
  }
  return undefined;
}

/** What a condition is the negation of. */
export function negatedBy(writer: Writer, condition: Operand): Operand | undefined {
  const step = writer.soleDefinitionOf(condition);
  return step?.kind === 'binary' && step.operator === 'xor' && integerOf(step.right) === -1n ? step.left : undefined;
}

/** Gives the condition under which the `i1` is true. */
export function testCondition(writer: Writer, condition: Operand, depth = LONGEST_CHAIN): Condition {
  const compare = foldableCompare(writer, condition);
  if (compare !== undefined) return emitCompare(writer, compare);
  const negated = depth > 0 ? negatedBy(writer, condition) : undefined;
  if (negated !== undefined) return opposite(testCondition(writer, negated, depth - 1));
  const chain = depth > 0 ? chainOf(writer, condition) : undefined;
  if (chain !== undefined) return emitChain(writer, chain, testCondition(writer, chain.rest, depth - 1));
  writer.emit('tst', register(writer, condition), '#1');
  return 'ne';
}

/** Selects an `and`, an `or` or a `select` of conditions as one chain, if it is one. */
export function selectChain(writer: Writer, step: Binary | Select): boolean {
  const chain = writer.typeOf(step.result) === 'i1' ? chainIn(writer, step) : undefined;
  if (chain === undefined) return false;
  writer.emit('cset', writer.result(step.result), emitChain(writer, chain, testCondition(writer, chain.rest)));
  return true;
}

function emitChain(writer: Writer, { isConjunction, last }: Chain, earlier: Condition): Condition {
  const condition = CONDITION_OF[last.predicate];
  const signed = last.predicate.startsWith('s');
  const view = viewOf(writer.typeOf(last.left));
  const constant = comparedConstant(writer, last);
  const isSmall = constant !== undefined && Math.abs(constant) < 32;
  writer.emit(
    isSmall && constant < 0 ? 'ccmn' : 'ccmp',
    extended(writer, last.left, signed, view),
    isSmall ? `#${Math.abs(constant)}` : extended(writer, last.right, signed, view),
    `#${CONDITIONS[isConjunction ? opposite(condition) : condition].flags}`,
    isConjunction ? earlier : opposite(earlier),
  );
  return condition;
}

export function emitCompare(writer: Writer, compare: Compare): Condition {
  const { predicate, left, right } = compare;
  if (isFloat(writer.typeOf(left))) emitFloatCompare(writer, compare);
  else if (!((predicate === 'eq' || predicate === 'ne') && isZero(right) && emitTest(writer, left))) {
    emitIntegerCompare(writer, compare);
  }
  return CONDITION_OF[predicate];
}

function emitFloatCompare(writer: Writer, { predicate, left, right }: Compare): void {
  const first = register(writer, left);
  if (predicate !== 'fone' && predicate !== 'fueq') {
    return writer.emit('fcmp', first, isZero(right) ? '#0.0' : register(writer, right));
  }
  // No one condition means "equal or unordered", so equal inputs are made to look unordered.
  const second = register(writer, right);
  writer.emit('fcmp', first, second);
  writer.emit('fccmp', first, second, `#${CONDITIONS.vs.flags}`, 'ne');
}

/** Selects `tst`, where that saves an `and` before a comparison with zero. */
function emitTest(writer: Writer, operand: Operand): boolean {
  const type = writer.typeOf(operand);
  const bits = bitsOf(type);
  const step = writer.soleDefinitionOf(operand);
  if (step?.kind === 'binary' && step.operator === 'and' && (bits >= 32 || integerOf(step.right) !== undefined)) {
    const mask = unsignedOf(step.right);
    const isImmediate = mask !== undefined && isLogicalImmediate(mask, Math.max(bits, 32));
    const second: Argument[] = isImmediate ? [`#${mask}`] : shiftedOperand(writer, step.right, viewOf(type));
    writer.emit('tst', register(writer, step.left), ...second);
    return true;
  }
  if (bits >= 32 || isZeroExtended(writer, operand)) return false;
  writer.emit('tst', register(writer, operand), `#${2 ** bits - 1}`);
  return true;
}

/** The constant on the right, as a register of at least 32 bits would hold it when read as signed. */
function comparedConstant(writer: Writer, { predicate, right }: Compare): number | undefined {
  const isZeroFilled = bitsOf(writer.typeOf(right)) < 32 && !predicate.startsWith('s');
  const constant = isZeroFilled ? unsignedOf(right) : integerOf(right);
  return constant === undefined ? undefined : Number(constant);
}

function emitIntegerCompare(writer: Writer, compare: Compare): void {
  const { predicate, left, right } = compare;
  const type = writer.typeOf(left);
  const view = viewOf(type);
  const signed = predicate.startsWith('s');
  const first = extended(writer, left, signed, view);
  const constant = comparedConstant(writer, compare);
  if (constant !== undefined && isArithmeticImmediate(Math.abs(constant))) {
    writer.emit(constant < 0 ? 'cmn' : 'cmp', first, `#${Math.abs(constant)}`);
  } else if (bitsOf(type) >= 32) {
    writer.emit('cmp', first, ...extendedOperand(writer, right, view));
  } else {
    writer.emit('cmp', first, extended(writer, right, signed, view));
  }
}
