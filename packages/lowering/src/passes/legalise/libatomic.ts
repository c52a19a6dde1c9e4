/**
 * Atomic accesses that no instruction makes. These functions of libatomic take any size and address, and choose
 * between an instruction and a lock just as they do for clang's and gcc's code. Each is sequentially consistent here.
 */
import { bytesOf, integer, type Operand, type Type } from '@placement/ir';
import type { Builder } from '../builder.js';

const SEQUENTIALLY_CONSISTENT = integer('i32', 5);

export function loadByLibrary(build: Builder, type: Type, address: Operand): Operand {
  const place = reserve(build, type);
  call(build, 'load', type, [address, place]);
  return build.load(type, place, 'plain');
}

export function storeByLibrary(build: Builder, address: Operand, value: Operand): void {
  call(build, 'store', build.typeOf(value), [address, inMemory(build, value)]);
}

/** Gives the old contents. */
export function exchangeByLibrary(build: Builder, address: Operand, expected: Operand, replacement: Operand): Operand {
  const type = build.typeOf(expected);
  const old = inMemory(build, expected);
  call(build, 'compare_exchange', type, [address, old, inMemory(build, replacement), SEQUENTIALLY_CONSISTENT]);
  return build.load(type, old, 'plain');
}

function call(build: Builder, name: string, type: Type, inputs: Operand[]): void {
  build.callLibrary(`__atomic_${name}`, [integer('i64', bytesOf(type)), ...inputs, SEQUENTIALLY_CONSISTENT], 'i32');
}

function reserve({ draft, output, position }: Builder, type: Type): Operand {
  const result = draft.addLocal('ptr');
  output.push({ kind: 'reserve', result, size: bytesOf(type), align: 16, position });
  return result;
}

function inMemory(build: Builder, value: Operand): Operand {
  const place = reserve(build, build.typeOf(value));
  build.store(place, value, 'plain');
  return place;
}
