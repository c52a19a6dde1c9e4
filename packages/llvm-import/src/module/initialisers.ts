/** Lays a global's initialiser out as items, with its padding as zeros. */
import { bitsOf, type DataItem } from '@placement/ir';
import { acceptByteString, acceptMembers } from '../syntax/constants.js';
import { Token, type Scanner } from '../syntax/scanner.js';
import { laneBits, type LlvmType, type SequenceType } from '../syntax/types.js';
import { type ConstantReader, readLinkTimeValue } from './link-time-values.js';

class Layout {
  readonly items: DataItem[] = [];
  private end = 0;

  padTo(offset: number): void {
    if (offset > this.end) this.items.push({ kind: 'zeros', size: offset - this.end });
    this.end = offset;
  }

  put(offset: number, size: number, item: DataItem): void {
    this.padTo(offset);
    this.items.push(item);
    this.end += size;
  }

  putBits(offset: number, bits: number, value: bigint): void {
    const size = Math.ceil(bits / 8);
    const digits = BigInt.asUintN(bits, value).toString(16);
    const pairs = digits.padStart(size * 2, '0').match(/../g) ?? [];
    const bytes = Uint8Array.from(pairs, (pair) => parseInt(pair, 16)).reverse();
    this.put(offset, size, { kind: 'bytes', bytes });
  }
}

export function readInitialiser(reader: ConstantReader, type: LlvmType): DataItem[] {
  const layout = new Layout();
  readInto(layout, reader, type, 0);
  layout.padTo(type.size);
  return layout.items;
}

function readInto(layout: Layout, reader: ConstantReader, type: LlvmType, offset: number): void {
  const scanner = reader.scanner;
  if (scanner.acceptWord('zeroinitializer') || scanner.acceptWord('undef') || scanner.acceptWord('poison')) return;
  if (type.kind === 'refused') return layout.putBits(offset, type.size * 8, readRawFloat(scanner, type));
  if (type.kind === 'scalar') {
    const value = readLinkTimeValue(reader, type);
    const bits = bitsOf(type.scalar);
    if (value.kind === 'integer' && !isMachineWidth(bits)) layout.putBits(offset, bits, value.value);
    else if (value.kind === 'float' && !isMachineWidth(bits)) layout.putBits(offset, bits, value.bits);
    else if (value.kind !== 'integer' || value.value !== 0n) layout.put(offset, bits / 8, value);
    return;
  }
  if (type.kind === 'vector' && !isMachineWidth(laneBits(type.element)) && type.element.kind === 'scalar') {
    return layout.putBits(offset, laneBits(type.element) * type.count, readPackedLanes(reader, type));
  }
  const bytes = acceptByteString(scanner, type);
  if (bytes !== undefined) return layout.put(offset, bytes.length, { kind: 'bytes', bytes });
  const readMember = (member: LlvmType, index: number): void =>
    readInto(layout, reader, member, offset + (type.kind === 'struct' ? type.offsets[index] : index * member.size));
  if (!acceptMembers(reader, type, readMember)) throw scanner.expected(`a value of type ${type.name}`);
}

function isMachineWidth(bits: number): boolean {
  return bits === 8 || bits === 16 || bits === 32 || bits === 64;
}

function readPackedLanes(reader: ConstantReader, type: SequenceType): bigint {
  const bits = laneBits(type.element);
  let packed = 0n;
  const readLane = (lane: LlvmType, index: number): void => {
    const start = reader.scanner.start;
    const value = readLinkTimeValue(reader, lane);
    if (value.kind !== 'integer' && value.kind !== 'float') throw reader.scanner.error('expected a number', start);
    packed |= BigInt.asUintN(bits, value.kind === 'float' ? value.bits : value.value) << BigInt(index * bits);
  };
  if (!acceptMembers(reader, type, readLane)) throw reader.scanner.expected(`a value of type ${type.name}`);
  return packed;
}

/** A float that no instruction may touch can still lie in memory, as in a union that is only copied. */
function readRawFloat(scanner: Scanner, type: LlvmType): bigint {
  const spelling = scanner.spelling();
  if (!scanner.at(Token.Float) || !/^0x[HR]/.test(spelling)) throw scanner.expected(`a value of type ${type.name}`);
  scanner.advance();
  return BigInt(`0x${spelling.slice(3)}`);
}
