/** Turns places into location descriptions, and ranges of pieces into the entries of a location list. */
import type { Place, PlaceRange, Storage } from './code.js';
import { ADDRESS_BYTES, Operation } from './constants.js';
import { Expression } from './expression.js';

export interface ListEntry {
  readonly from: number;
  to: number;
  readonly description: Expression;
}

/** One description for places that hold at once. Where two overlap, the later one in the list counts. */
export function describe(places: readonly Place[], variableBytes: number | undefined): Expression {
  const expression = new Expression();
  const variableBits = (variableBytes ?? 0) * 8;
  let end = 0;
  for (const place of disjoint(places)) {
    if (place.piece === undefined) return writePlace(expression, place, variableBits);
    const { bitOffset, bits } = place.piece;
    if (bitOffset > end) expression.piece(bitOffset - end);
    writePlace(expression, place, bits).piece(bits);
    end = bitOffset + bits;
  }
  // A debugger may show as zeros the bits that no piece covers, so an empty piece says that they are missing.
  if (end < variableBits) expression.piece(variableBits - end);
  return expression;
}

/** Cuts the ranges at each point where one starts or ends, and joins the neighbours that then say the same. */
export function listEntries(ranges: readonly PlaceRange[], variableBytes: number | undefined): ListEntry[] {
  const waiting = ranges.filter(({ from, to }) => from < to).sort((one, other) => one.from - other.from);
  const points = [...new Set(waiting.flatMap(({ from, to }) => [from, to]))].sort((one, other) => one - other);
  const entries: ListEntry[] = [];
  let active: PlaceRange[] = [];
  for (let index = 0, next = 0; index + 1 < points.length; index++) {
    const [from, to] = [points[index], points[index + 1]];
    active = active.filter((range) => range.to > from);
    while (next < waiting.length && waiting[next].from === from) active.push(waiting[next++]);
    if (active.length === 0) continue;
    const description = describe(active, variableBytes);
    const last = entries.at(-1);
    if (last?.to === from && last.description.equals(description)) last.to = to;
    else entries.push({ from, to, description });
  }
  return entries;
}

function disjoint(places: readonly Place[]): readonly Place[] {
  if (places.length === 1) return places;
  const kept: Place[] = [];
  for (let index = places.length - 1; index >= 0; index--) {
    if (!kept.some((later) => overlap(places[index], later))) kept.push(places[index]);
  }
  return kept.sort((one, other) => (one.piece?.bitOffset ?? 0) - (other.piece?.bitOffset ?? 0));
}

function overlap({ piece: one }: Place, { piece: other }: Place): boolean {
  if (one === undefined || other === undefined) return true;
  return one.bitOffset < other.bitOffset + other.bits && other.bitOffset < one.bitOffset + one.bits;
}

function writePlace(expression: Expression, { storage, offsets, addend = 0 }: Place, bits: number): Expression {
  if (offsets !== undefined) {
    pushContents(expression, storage, offsets.at(0) ?? 0);
    for (const offset of offsets.slice(1)) expression.operation(Operation.Dereference).add(offset);
    return expression;
  }
  if (addend === 0 && storage.kind === 'register') return expression.register(storage.register);
  if (addend === 0 && storage.kind === 'frame') return expression.operation(Operation.FrameBase).signed(storage.offset);
  // The stack's entries are as wide as an address.
  if (storage.kind === 'constant' && bits > 8 * ADDRESS_BYTES) {
    return expression.implicitValue(storage.value + BigInt(addend), Math.ceil(bits / 8));
  }
  return pushContents(expression, storage, addend).operation(Operation.StackValue);
}

function pushContents(expression: Expression, storage: Storage, addend: number): Expression {
  switch (storage.kind) {
    case 'register':
      return expression.pushRegister(storage.register, addend);
    case 'frame':
      return expression
        .operation(Operation.FrameBase)
        .signed(storage.offset)
        .operation(Operation.Dereference)
        .add(addend);
    case 'frameAddress':
      return expression.operation(Operation.FrameBase).signed(storage.offset + addend);
    case 'constant':
      return expression.pushConstant(BigInt.asIntN(64, storage.value + BigInt(addend)));
    case 'symbolAddress':
      return expression
        .operation(Operation.Address)
        .relocated(storage.symbol)
        .add(storage.offset + addend);
  }
}
