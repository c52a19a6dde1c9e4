/** Loads and stores values of any type, a part at a time. */
import type { Access, SsaOperand } from '@placement/ir';
import { forEachMember, type LlvmType } from '../syntax/types.js';
import type { Emitter } from './emitter.js';
import type { ScalarOrValue, Value } from './value.js';

export function loadValue(emit: Emitter, type: LlvmType, address: SsaOperand, access: Access): Value {
  const parts: SsaOperand[] = [];
  forEachMember(type, (member, offset) => parts.push(emit.load(member, emit.offset(address, offset), access)));
  return { type, parts };
}

export function storeValue(emit: Emitter, value: ScalarOrValue, address: SsaOperand, access: Access): undefined {
  if (typeof value === 'number') return void emit.store(address, value, access);
  if (value.type.kind === 'scalar') return void emit.store(address, value.parts[0], access);
  let next = 0;
  forEachMember(value.type, (_, offset) => {
    const part = value.parts[next++];
    if (access !== 'plain' || !emit.ssa.isUndefined(part)) emit.store(emit.offset(address, offset), part, access);
  });
}
