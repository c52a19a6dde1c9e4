/** Each exclusive loop is one instruction of the Problem: a spill inside it could clear the monitor every time. */
import { type AtomicOperator, type AtomicUpdate, bytesOf, type CompareExchange, type Fence } from '@placement/ir';
import { type Intrinsic, isFloat, type Load, type LocalId, type Ordering, type Store } from '@placement/ir';
import { earlyDef, type Line, type Register, sizeSuffix } from '../code.js';
import { extended } from './extension.js';
import { pointerTo, register, registerOrZero } from './values.js';
import type { Writer } from './writer.js';

const UPDATES: Partial<Record<AtomicOperator, string>> = { add: 'add', sub: 'sub', and: 'and', or: 'orr', xor: 'eor' };
export const NATIVE_ATOMICS: readonly AtomicOperator[] = ['xchg', 'add', 'sub', 'and', 'or', 'xor'];

export function selectOrderedLoad(writer: Writer, { result, address }: Load): void {
  const type = writer.typeOf(result);
  const source = pointerTo(writer, address);
  if (!isFloat(type)) return writer.emit(`ldar${sizeSuffix(bytesOf(type))}`, writer.result(result), source);
  writer.emit('fmov', writer.result(result), writer.compute(type === 'f64' ? 'x' : 'w', 'ldar', source));
}

export function selectOrderedStore(writer: Writer, { address, value }: Store): void {
  const type = writer.typeOf(value);
  const view = bytesOf(type) === 8 ? 'x' : 'w';
  const data = isFloat(type)
    ? writer.compute(view, 'fmov', register(writer, value))
    : registerOrZero(writer, value, view);
  writer.emit(`stlr${sizeSuffix(bytesOf(type))}`, data, pointerTo(writer, address));
}

export function selectFence(writer: Writer, { ordering }: Fence): void {
  writer.emit('dmb', ordering === 'acquire' ? 'ishld' : 'ish');
}

function exclusivePair(
  writer: Writer,
  result: LocalId,
  ordering: Ordering,
): { old: Register; load: string; store: string } {
  const suffix = sizeSuffix(bytesOf(writer.typeOf(result)));
  const { value, view } = writer.result(result);
  return {
    old: earlyDef(value, view),
    load: `ld${ordering === 'relaxed' || ordering === 'release' ? '' : 'a'}xr${suffix}`,
    store: `st${ordering === 'relaxed' || ordering === 'acquire' ? '' : 'l'}xr${suffix}`,
  };
}

export function selectAtomicUpdate(writer: Writer, { result, operator, address, value, ordering }: AtomicUpdate): void {
  const { old, load, store } = exclusivePair(writer, result, ordering);
  const place = pointerTo(writer, address);
  const input = register(writer, value);
  const updated = earlyDef(writer.temporary('i64'), old.view);
  const mnemonic = UPDATES[operator];
  const lines: Line[] = [
    ['1:'],
    [load, old, place],
    mnemonic === undefined ? ['mov', updated, input] : [mnemonic, updated, old, input],
    [store, 'w16', updated, place],
    ['cbnz', 'w16', '1b'],
  ];
  writer.sequence([old, updated, place, input], lines, load);
}

export function selectCompareExchange(writer: Writer, exchange: CompareExchange): void {
  // A failure is only a load, which may need to acquire even where a success just releases.
  const ordering = exchange.ordering === 'release' ? 'acq_rel' : exchange.ordering;
  const { old, load, store } = exclusivePair(writer, exchange.result, ordering);
  const place = pointerTo(writer, exchange.address);
  const expected = extended(writer, exchange.expected, false, old.view);
  const replacement = register(writer, exchange.replacement);
  const lines: Line[] = [
    ['1:'],
    [load, old, place],
    ['cmp', old, expected],
    ['b.ne', '2f'],
    [store, 'w16', replacement, place],
    ['cbnz', 'w16', '1b'],
    ['2:'],
  ];
  writer.sequence([old, place, expected, replacement], lines, load);
}

/** The two halves are read in one step only if a store then succeeds, so a mismatch writes back what it found. */
export function selectCompareExchangePair(
  writer: Writer,
  { results, arguments: [address, ...halves] }: Intrinsic,
): void {
  const old = results.map((half) => earlyDef(writer.valueOf(half), 'x'));
  const place = pointerTo(writer, address);
  const inputs = halves.map((half) => register(writer, half));
  const lines: Line[] = [
    ['1:'],
    ['ldaxp', ...old, place],
    ['cmp', old[0], inputs[0]],
    ['ccmp', old[1], inputs[1], '#0', 'eq'],
    ['b.ne', '2f'],
    ['stlxp', 'w16', inputs[2], inputs[3], place],
    ['b', '3f'],
    ['2:'],
    ['stlxp', 'w16', ...old, place],
    ['3:'],
    ['cbnz', 'w16', '1b'],
  ];
  writer.sequence([...old, place, ...inputs], lines, 'ldaxp');
}
