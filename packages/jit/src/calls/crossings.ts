/** How a value of each type is checked and carried between TypeScript and compiled code. */
import koffi, { type TypeObject } from 'koffi';
import { readString } from '../memory.js';
import type { ValueType } from './types.js';

export interface Crossing {
  readonly irType: string;
  /** koffi's type. Each narrow integer travels as 32 bits, which this package extends. */
  readonly carrier: string;
  readonly wanted: string;
  /** Gives nothing for a value that is not of the type. */
  send(value: unknown): unknown;
  receive(carried: unknown): unknown;
}

function narrow(bits: number, isSigned: boolean): Crossing {
  const [least, shift] = [isSigned ? -(2 ** (bits - 1)) : 0, 32 - bits];
  const most = least + 2 ** bits - 1;
  return {
    irType: `i${bits}`,
    carrier: 'int32',
    wanted: `an integer from ${least} to ${most}`,
    send: (value) =>
      Number.isInteger(value) && Number(value) >= least && Number(value) <= most ? Number(value) | 0 : undefined,
    receive: (carried) => (isSigned ? (Number(carried) << shift) >> shift : (Number(carried) << shift) >>> shift),
  };
}

function wide(isSigned: boolean): Crossing {
  const wrap = (value: bigint) => (isSigned ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value));
  return {
    irType: 'i64',
    carrier: isSigned ? 'int64' : 'uint64',
    wanted: `a bigint or a safe integer that fits in 64 bits, ${isSigned ? 'with' : 'without'} a sign`,
    send(value) {
      const whole = Number.isSafeInteger(value) ? BigInt(Number(value)) : value;
      return typeof whole === 'bigint' && wrap(whole) === whole ? whole : undefined;
    },
    receive: (carried) => wrap(BigInt(carried as number | bigint)),
  };
}

function real(irType: string, carrier: string): Crossing {
  return {
    irType,
    carrier,
    wanted: 'a number',
    send: (value) => (typeof value === 'number' ? value : undefined),
    receive: Number,
  };
}

function sendString(value: unknown): unknown {
  if (value === null) return null;
  return typeof value === 'string' && !value.includes('\0') ? Buffer.from(`${value}\0`) : undefined;
}

function sendPointer(value: unknown): unknown {
  if (typeof value === 'bigint') return BigInt.asUintN(64, value) === value ? value : undefined;
  return ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : sendString(value);
}

export const CROSSINGS: Readonly<Record<ValueType, Crossing>> = {
  i1: {
    irType: 'i1',
    carrier: 'int32',
    wanted: 'a boolean',
    send: (value) => (typeof value === 'boolean' ? Number(value) : undefined),
    receive: (carried) => (Number(carried) & 1) === 1,
  },
  i8: narrow(8, true),
  u8: narrow(8, false),
  i16: narrow(16, true),
  u16: narrow(16, false),
  i32: narrow(32, true),
  u32: narrow(32, false),
  i64: wide(true),
  u64: wide(false),
  f32: real('f32', 'float'),
  f64: real('f64', 'double'),
  ptr: {
    irType: 'ptr',
    carrier: 'void *',
    wanted: 'an address, null, a typed array, a callback, or a string with no zero character',
    send: sendPointer,
    receive: (carried) => carried ?? 0n,
  },
  string: {
    irType: 'ptr',
    carrier: 'void *',
    wanted: 'null, or a string with no zero character',
    send: sendString,
    receive: (carried) => (typeof carried === 'bigint' ? readString(carried) : null),
  },
};

export function crossingOf(type: string): Crossing {
  if (Object.hasOwn(CROSSINGS, type)) return CROSSINGS[type as ValueType];
  throw new RangeError(`there is no type \`${type}\` for a call; choose ${Object.keys(CROSSINGS).join(', ')}`);
}

/** `what` names the value, for the error. */
export function sent(crossing: Crossing, value: unknown, what: () => string): unknown {
  const carried = crossing.send(value);
  if (carried !== undefined) return carried;
  const found =
    typeof value === 'number' || typeof value === 'bigint' ? `the ${typeof value} ${value}` : `of type ${typeof value}`;
  throw new TypeError(`${what()} must be ${crossing.wanted}, but is ${found}`);
}

/** koffi never frees a type, so each is made once. */
const prototypes = new Map<string, { readonly type: TypeObject; readonly pointer: TypeObject }>();

export function prototypeOf(parameters: readonly Crossing[], result: Crossing | undefined) {
  const [returned, ...carriers] = [result, ...parameters].map((crossing) => crossing?.carrier ?? 'void');
  const key = `${returned}(${carriers.join()})`;
  let prototype = prototypes.get(key);
  if (prototype === undefined) {
    const type = koffi.proto(returned, carriers);
    prototypes.set(key, (prototype = { type, pointer: koffi.pointer(type) }));
  }
  return prototype;
}
