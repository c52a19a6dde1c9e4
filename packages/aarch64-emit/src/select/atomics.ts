/** Each exclusive loop is one instruction of the Problem: a spill inside it could clear the monitor every time. */
import { type AtomicOperator, bytesOf, isFloat, type Ordering, type SsaFunction, type StepId } from '@placement/ir';
import { immediate, operand } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { viewOf, viewOfSize, X, X16 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { extended } from './extension.js';
import { pointedAt, valueFor, valueOrZero } from './values.js';

const { ADD, SUB, AND, ORR, EOR } = rows;
const UPDATES: Partial<Record<AtomicOperator, rows.ByView>> = { add: ADD, sub: SUB, and: AND, or: ORR, xor: EOR };
export const NATIVE_ATOMICS: readonly AtomicOperator[] = ['xchg', 'add', 'sub', 'and', 'or', 'xor'];

/** The local labels of a loop. */
const [RETRY, DIFFERENT, STORED] = [1, 2, 3].map(immediate);

export function isOrdered(ssa: SsaFunction, step: StepId): boolean {
  const access = ssa.accessOf(step);
  return access !== 'plain' && access !== 'volatile' && access !== 'relaxed';
}

export function selectOrderedLoad(selection: Selection, load: StepId): void {
  const { ssa, code } = selection;
  const type = ssa.typeOf(ssa.result(load));
  const size = bytesOf(type);
  const place = pointedAt(selection, ssa.addressOf(load));
  const result = selection.valueOf(ssa.result(load));
  if (!isFloat(type)) code.emit(rows.LDAR(size), result, place);
  else code.emit(rows.FMOV(viewOf(type), viewOfSize(size)), result, selection.compute(rows.LDAR(size), place));
}

export function selectOrderedStore(selection: Selection, store: StepId): void {
  const { ssa, code } = selection;
  const stored = ssa.storedOf(store);
  const type = ssa.typeOf(stored);
  const data = isFloat(type)
    ? selection.compute(rows.FMOV(viewOfSize(bytesOf(type)), viewOf(type)), valueFor(selection, stored))
    : valueOrZero(selection, stored);
  code.emit(rows.STLR(bytesOf(type)), data, pointedAt(selection, ssa.addressOf(store)));
}

const loadFor = (order: Ordering) => (order === 'relaxed' || order === 'release' ? rows.LDXR : rows.LDAXR);
const storeFor = (order: Ordering) => (order === 'relaxed' || order === 'acquire' ? rows.STXR : rows.STLXR);

export function selectAtomicUpdate(selection: Selection, step: StepId): void {
  const { ssa, code } = selection;
  const size = bytesOf(ssa.typeOf(ssa.result(step)));
  const view = viewOfSize(size);
  const result = selection.valueOf(ssa.result(step));
  const address = pointedAt(selection, ssa.addressOf(step));
  const given = valueFor(selection, ssa.storedOf(step));
  const place = code.begin('atomic').earlyDef(result).earlyDef(selection.temporary('i64')).address(address);
  const [old, updated, input] = [0, 1, 3].map(operand);
  const update = UPDATES[ssa.atomicOperatorOf(step)];
  code.use(given).line(rows.LOCAL_LABEL, RETRY);
  code.line(loadFor(ssa.orderingOf(step))(size), old, place);
  if (update === undefined) code.line(rows.MOV(view), updated, input);
  else code.line(update(view), updated, old, input);
  code.line(storeFor(ssa.orderingOf(step))(size), X16, updated, place);
  code.line(rows.BACK_UNLESS_ZERO, X16, RETRY);
}

export function selectCompareExchange(selection: Selection, step: StepId): void {
  const { ssa, code } = selection;
  // A failure is only a load, which may need to acquire even where a success just releases.
  const ordering = ssa.orderingOf(step) === 'release' ? 'acq_rel' : ssa.orderingOf(step);
  const size = bytesOf(ssa.typeOf(ssa.result(step)));
  const view = viewOfSize(size);
  const result = selection.valueOf(ssa.result(step));
  const address = pointedAt(selection, ssa.addressOf(step));
  const given = [extended(selection, view, ssa.expectedOf(step), false), valueFor(selection, ssa.replacementOf(step))];
  const place = code.begin('compare_exchange').earlyDef(result).address(address);
  const [old, expected, replacement] = [0, 2, 3].map(operand);
  code.use(given[0]).use(given[1]).line(rows.LOCAL_LABEL, RETRY);
  code.line(loadFor(ordering)(size), old, place);
  code.line(rows.CMP(view), old, expected).line(rows.ON_UNLESS_EQUAL, DIFFERENT);
  code.line(storeFor(ordering)(size), X16, replacement, place);
  code.line(rows.BACK_UNLESS_ZERO, X16, RETRY).line(rows.LOCAL_LABEL, DIFFERENT);
}

/** The two halves are read in one step only if a store then succeeds, so a mismatch writes back what it found. */
export function selectCompareExchangePair(selection: Selection, step: StepId): void {
  const { ssa, code } = selection;
  const results = ssa.resultsOf(step).map((half) => selection.valueOf(half));
  const [pointer, ...halves] = ssa.argumentsOf(step);
  const address = pointedAt(selection, pointer);
  const given = halves.map((half) => valueFor(selection, half));
  const place = code.begin('compare_exchange_pair').earlyDef(results[0]).earlyDef(results[1]).address(address);
  for (const value of given) code.use(value);
  const [low, high, expectedLow, expectedHigh, newLow, newHigh] = [0, 1, 3, 4, 5, 6].map(operand);
  code.line(rows.LOCAL_LABEL, RETRY).line(rows.LDAXP, low, high, place);
  code.line(rows.CMP(X), low, expectedLow).line(rows.CCMP(X, rows.Condition.Eq), high, expectedHigh, immediate(0));
  code.line(rows.ON_UNLESS_EQUAL, DIFFERENT);
  code.line(rows.STLXP, X16, newLow, newHigh, place).line(rows.ON, STORED);
  code.line(rows.LOCAL_LABEL, DIFFERENT).line(rows.STLXP, X16, low, high, place);
  code.line(rows.LOCAL_LABEL, STORED).line(rows.BACK_UNLESS_ZERO, X16, RETRY);
}
