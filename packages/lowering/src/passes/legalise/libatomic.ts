/**
 * Atomic accesses that no instruction makes. These functions of libatomic take any size and address, and choose
 * between an instruction and a lock just as they do for clang's and gcc's code. Each is sequentially consistent here.
 */
import { bytesOf, type SsaOperand, type Type } from '@placement/ir';
import type { Builder } from '../builder.js';

const SEQUENTIALLY_CONSISTENT = 5;

export function loadByLibrary(build: Builder, type: Type, address: SsaOperand): SsaOperand {
  const place = build.writer.reserve(bytesOf(type), 16);
  call(build, 'load', type, [address, place]);
  return build.load(type, place, 'plain');
}

export function storeByLibrary(build: Builder, address: SsaOperand, value: SsaOperand): void {
  call(build, 'store', build.typeOf(value), [address, inMemory(build, value)]);
}

/** Gives the old contents. */
export function exchangeByLibrary(
  build: Builder,
  address: SsaOperand,
  expected: SsaOperand,
  replacement: SsaOperand,
): SsaOperand {
  const type = build.typeOf(expected);
  const old = inMemory(build, expected);
  const orderingOnFailure = build.ssa.integer('i32', SEQUENTIALLY_CONSISTENT);
  call(build, 'compare_exchange', type, [address, old, inMemory(build, replacement), orderingOnFailure]);
  return build.load(type, old, 'plain');
}

function call(build: Builder, name: string, type: Type, inputs: SsaOperand[]): void {
  const [size, ordering] = [build.ssa.integer('i64', bytesOf(type)), build.ssa.integer('i32', SEQUENTIALLY_CONSISTENT)];
  build.callLibrary(`__atomic_${name}`, [size, ...inputs, ordering], 'i32');
}

function inMemory(build: Builder, value: SsaOperand): SsaOperand {
  const place = build.writer.reserve(bytesOf(build.typeOf(value)), 16);
  build.store(place, value, 'plain');
  return place;
}
