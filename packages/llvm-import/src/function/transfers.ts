/** Loads and stores values of any type, as a rule a part at a time. */
import { bitsOf, integerType, type Access, type SsaOperand } from '@placement/ir';
import { forEachMember, laneTypeOf, type LlvmType } from '../syntax/types.js';
import { regroup } from './bits.js';
import type { Emitter } from './emitter.js';
import type { ScalarOrValue, Value } from './value.js';

const WIDEST_ACCESS_BITS = 128;

/** Lanes that aren't whole bytes go as one integer. So do volatile ones, as far as one access can take them. */
function lanesPerAccess(laneBits: number, lanes: number, access: Access): number {
  if (laneBits % 8 !== 0) return lanes;
  return access === 'volatile' ? Math.ceil(WIDEST_ACCESS_BITS / laneBits) : 1;
}

export function loadValue(emit: Emitter, type: LlvmType, address: SsaOperand, access: Access): Value {
  const parts: SsaOperand[] = [];
  forEachMember(type, (member, offset) => {
    const lane = laneTypeOf(member) ?? 'ptr';
    const bits = bitsOf(lane);
    const step = lanesPerAccess(bits, member.partCount, access);
    for (let first = 0; first < member.partCount; first += step) {
      const count = Math.min(step, member.partCount - first);
      const place = emit.offset(address, offset + (first * bits) / 8);
      if (count === 1) parts.push(emit.load(lane, place, access));
      else parts.push(...regroup(emit, [emit.load(integerType(bits * count), place, access)], lane, count));
    }
  });
  return { type, parts };
}

export function storeValue(emit: Emitter, value: ScalarOrValue, address: SsaOperand, access: Access): undefined {
  if (typeof value === 'number') return void emit.store(address, value, access);
  if (value.type.kind === 'scalar') return void emit.store(address, value.parts[0], access);
  let next = 0;
  forEachMember(value.type, (member, offset) => {
    const lanes = value.parts.slice(next, (next += member.partCount));
    const bits = bitsOf(emit.typeOf(lanes[0]));
    const step = lanesPerAccess(bits, lanes.length, access);
    for (let first = 0; first < lanes.length; first += step) {
      const group = lanes.slice(first, first + step);
      const [stored] = group.length === 1 ? group : regroup(emit, group, integerType(bits * group.length), 1);
      if (access === 'plain' && emit.ssa.isUndefined(stored)) continue;
      emit.store(emit.offset(address, offset + (first * bits) / 8), stored, access);
    }
  });
}
