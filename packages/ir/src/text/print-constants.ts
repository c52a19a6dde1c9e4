import { type Constant, constantOfBits, type FloatConstant, floatValue } from '../operands.js';
import type { Passed, Passing, Signature } from '../signature.js';
import type { MemoryType } from '../structs.js';
import { isVector, isWideFloat, laneTypeOf } from '../types.js';
import { spellName } from './lexicon.js';

/** A constant, with its type unless the spelling or the context gives that. */
export function printConstant(constant: Constant, typeIsKnown: boolean): string {
  const prefix = typeIsKnown ? '' : `${constant.type} `;
  switch (constant.kind) {
    case 'symbol':
      return `@${spellName(constant.symbol)}${printOffset(constant.offset)}`;
    case 'blockAddress':
      return `block_address(@${spellName(constant.function)}, ${spellName(constant.block)})`;
    case 'undefined':
      return `${isVector(constant.type) ? `${constant.type} ` : prefix}undefined`;
    case 'vector': {
      const lanes = constant.lanes.map((bits) => printConstant(constantOfBits(laneTypeOf(constant.type), bits), true));
      return `${constant.type} [${lanes.join(', ')}]`;
    }
    case 'float':
      return isWideFloat(constant.type) || Number.isNaN(floatValue(constant))
        ? `${constant.type} bits 0x${constant.bits.toString(16)}`
        : `${prefix}${printNumber(constant)}`;
    case 'integer':
      if (constant.type === 'i1') return constant.value === 0n ? 'false' : 'true';
      if (constant.type === 'ref' && constant.value === 0n) return 'ref null';
      return constant.type === 'ptr' && constant.value === 0n ? 'null' : `${prefix}${constant.value}`;
  }
}

export function printOffset(offset: number): string {
  if (offset === 0) return '';
  return offset > 0 ? ` + ${offset}` : ` - ${-offset}`;
}

/** The fewest digits that read back as the same bits. */
function printNumber(constant: FloatConstant): string {
  const value = floatValue(constant);
  const magnitude = Math.abs(value);
  let shortest = magnitude;
  for (let digits = 9; constant.type === 'f32' && digits > 0; digits--) {
    const rounded = Number(magnitude.toPrecision(digits));
    if (Math.fround(rounded) === magnitude) shortest = rounded;
  }
  const text = magnitude === Infinity ? 'inf' : String(shortest).replace(/^[0-9]+$/, '$&.0');
  return value < 0 || Object.is(value, -0) ? `-${text}` : text;
}

export function printConvention({ convention }: Signature): string {
  return convention === undefined ? '' : ` ${convention}`;
}

export function printPassed({ type, passing }: Passed): string {
  return `${type}${printPassing(passing)}`;
}

export function printPassing(passing: Passing): string {
  switch (passing.kind) {
    case 'direct':
      return '';
    case 'extended':
      return passing.signed ? ' signext' : ' zeroext';
    case 'group':
      return ` group(${passing.count}, ${passing.align})`;
    case 'stackCopy':
      return ` stack_copy(${passing.size}, ${passing.align})`;
    case 'resultAddress':
      return ' result_address';
    case 'byValue':
      return ` by_value(${printMemoryType(passing.struct)})`;
  }
}

function printMemoryType(type: MemoryType): string {
  if (typeof type === 'string') return type;
  if (type.kind === 'array') return `[${type.count} * ${printMemoryType(type.element)}]`;
  return `struct(${type.fields.map((field) => `${spellName(field.name)}: ${printMemoryType(field.type)}`).join(', ')})`;
}
