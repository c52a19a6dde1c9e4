import type { ValueId } from '@placement/contracts';
import {
  bitsOf,
  type Intrinsic,
  isFloat,
  isLocal,
  type Load,
  type Operand,
  type Store,
  type Type,
} from '@placement/ir';
import { immediate, type Memory } from '../code.js';
import { VECTOR } from '../machine.js';
import {
  ALIGNED_VECTOR_MOV,
  FLOAT_MOV,
  HIGH_TO_LOW,
  LOW_TO_HIGH,
  MOV,
  TRANSFER,
  VECTOR_MOV,
  XCHG,
  ZERO_EXTEND,
} from '../operations.js';
import { memoryAt } from './addresses.js';
import { TWO_ADDRESS } from './arithmetic.js';
import { emitExchange, emitFullFence } from './atomics.js';
import { fitsImmediate, registerOf } from './constants.js';
import { type Context, define, perform, update, widthOf } from './forms.js';
import { directSourceOf } from './sources.js';

export function emitLoad(context: Context, type: Type, result: ValueId, memory: Memory): ValueId {
  return define(context, isFloat(type) ? FLOAT_MOV[type] : ZERO_EXTEND[widthOf(type)], result, memory);
}

/** Each load on x86 acquires. */
export function selectLoad(context: Context, { result, address }: Load): void {
  emitLoad(context, context.typeOf(result), context.valueOf(result), memoryAt(context, address));
}

export function emitStore(context: Context, value: Operand, memory: Memory): void {
  const type = context.typeOf(value);
  const bits = !isLocal(value) && value.kind === 'float' ? BigInt.asIntN(bitsOf(type), value.bits) : undefined;
  if (bits !== undefined && fitsImmediate(bits)) perform(context, MOV[widthOf(type)], immediate(Number(bits)), memory);
  else perform(context, isFloat(type) ? FLOAT_MOV[type] : MOV[widthOf(type)], directSourceOf(context, value), memory);
}

export function selectStore(context: Context, store: Store): void {
  if (store.access === 'plain' && selectReadModifyWrite(context, store)) return;
  const { value, address } = store;
  const type = context.typeOf(value);
  if (store.access === 'seq_cst' && !isFloat(type)) {
    emitExchange(context, XCHG[widthOf(type)], context.temporary(type), registerOf(context, value), address);
    return;
  }
  emitStore(context, value, memoryAt(context, address));
  if (store.access === 'seq_cst') emitFullFence(context);
}

/** With AVX, the aligned move is atomic. */
export function selectLoadPair(
  context: Context,
  { name, results: [low, high], arguments: [address] }: Intrinsic,
): void {
  const move = name === 'atomic_load_pair' ? ALIGNED_VECTOR_MOV : VECTOR_MOV;
  const whole = define(context, move, context.addValue(VECTOR), memoryAt(context, address));
  define(context, TRANSFER.f64, context.valueOf(low), whole);
  define(context, TRANSFER.f64, context.valueOf(high), define(context, HIGH_TO_LOW, context.temporary('f64'), whole));
}

export function selectStorePair(context: Context, { arguments: [address, ...halves] }: Intrinsic): void {
  const [low, high] = halves.map((half) =>
    define(context, TRANSFER.f64, context.addValue(VECTOR), registerOf(context, half)),
  );
  const whole = update(context, LOW_TO_HIGH, context.addValue(VECTOR), low, high);
  perform(context, VECTOR_MOV, whole, memoryAt(context, address));
}

/** `*address = *address op other`, as one instruction. */
function selectReadModifyWrite(context: Context, { value, address }: Store): boolean {
  const binary = context.soleDefinitionOf(value);
  const operation = binary?.kind === 'binary' && TWO_ADDRESS[binary.operator]?.[widthOf(context.typeOf(value))];
  if (!operation || context.isNeeded(binary.result)) return false;
  const isOnLeft = isSamePointer(context.foldableLoad(binary.left)?.address, address);
  const commutes = operation.commuted !== undefined;
  if (!isOnLeft && !(commutes && isSamePointer(context.foldableLoad(binary.right)?.address, address))) return false;
  perform(
    context,
    operation,
    directSourceOf(context, isOnLeft ? binary.right : binary.left),
    memoryAt(context, address),
  );
  return true;
}

function isSamePointer(a: Operand | undefined, b: Operand): boolean {
  if (a === undefined || isLocal(a) || isLocal(b)) return a === b;
  return a.kind === 'symbol' && b.kind === 'symbol' && a.symbol === b.symbol && a.offset === b.offset;
}
