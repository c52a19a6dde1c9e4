/** LLVM's types with their layout in memory. A `TypeReader` makes each once, so equal types are one object. */
import { bitsOf, type LaneType, type Type, vectorType } from '@placement/ir';
import { alignUp } from '@placement/ir/internal';

interface Sized {
  /** As LLVM spells it. */
  readonly name: string;
  /** The distance between two of them in an array. */
  readonly size: number;
  readonly align: number;
  /** How many scalars and vectors a value of the type falls into. */
  readonly partCount: number;
  /** Why no value may have the type. It can still be laid out, as a field that is never read. */
  readonly refusal: string | undefined;
}

export interface ScalarType extends Sized {
  readonly kind: 'scalar';
  readonly scalar: LaneType;
}

export interface SequenceType extends Sized {
  readonly kind: 'array' | 'vector';
  readonly element: LlvmType;
  readonly count: number;
}

export interface StructType extends Sized {
  readonly kind: 'struct';
  readonly fields: readonly LlvmType[];
  readonly offsets: readonly number[];
  readonly packed: boolean;
}

export interface RefusedType extends Sized {
  readonly kind: 'refused';
}

export type LlvmType = ScalarType | SequenceType | StructType | RefusedType;

export function powerOfTwoAtLeast(size: number): number {
  let power = 1;
  while (power < size) power *= 2;
  return power;
}

export function scalarType(name: string, scalar: LaneType, align: number): ScalarType {
  const size = alignUp(bitsOf(scalar) / 8, align);
  return { kind: 'scalar', name, size, align, partCount: 1, refusal: undefined, scalar };
}

export function refusedType(name: string, size: number, refusal: string): RefusedType {
  return { kind: 'refused', name, size, align: Math.max(size, 1), partCount: 1, refusal };
}

export function sequenceType(kind: SequenceType['kind'], name: string, element: LlvmType, count: number): SequenceType {
  const size = kind === 'array' ? element.size * count : powerOfTwoAtLeast((laneBits(element) * count) / 8);
  const align = kind === 'array' ? element.align : size;
  const partCount = kind === 'array' ? element.partCount * count : 1;
  return { kind, name, size, align, partCount, refusal: element.refusal, element, count };
}

export function structType(name: string, fields: readonly LlvmType[], packed: boolean): StructType {
  const offsets: number[] = [];
  let [end, align, partCount] = [0, 1, 0];
  for (const field of fields) {
    if (!packed) [end, align] = [alignUp(end, field.align), Math.max(align, field.align)];
    offsets.push(end);
    end += field.size;
    partCount += field.partCount;
  }
  const refusal = fields.find((field) => field.refusal !== undefined)?.refusal;
  return { kind: 'struct', name, size: alignUp(end, align), align, partCount, refusal, fields, offsets, packed };
}

/** A vector's lanes lie bit against bit, with no padding. */
export function laneBits(element: LlvmType): number {
  return element.kind === 'scalar' ? bitsOf(element.scalar) : element.size * 8;
}

/** The type of a scalar, or of each lane of a vector. */
export function laneTypeOf(type: LlvmType): LaneType | undefined {
  const lane = type.kind === 'vector' ? type.element : type;
  return lane.kind === 'scalar' ? lane.scalar : undefined;
}

/** What a scalar or a vector is in the portable IR. */
export function portableTypeOf(type: LlvmType): Type | undefined {
  const lane = laneTypeOf(type);
  return lane !== undefined && type.kind === 'vector' ? vectorType(type.count, lane) : lane;
}

/** Visits the scalars and vectors of a type in order, each with its offset in memory. */
export function forEachMember(type: LlvmType, visit: (member: Type, offset: number) => void, offset = 0): void {
  if (type.partCount === 0) return;
  if (type.kind === 'struct') {
    type.fields.forEach((field, index) => forEachMember(field, visit, offset + type.offsets[index]));
  } else if (type.kind === 'array') {
    for (let index = 0; index < type.count; index++) {
      forEachMember(type.element, visit, offset + index * type.element.size);
    }
  } else visit(portableTypeOf(type) ?? 'ptr', offset);
}

export function partTypesOf(type: LlvmType): Type[] {
  if (type.kind === 'scalar') return [type.scalar];
  const types: Type[] = [];
  forEachMember(type, (member) => types.push(member));
  return types;
}

/** The type of a field or an element, if the index is in range. */
export function memberTypeOf(type: LlvmType, index: number): LlvmType | undefined {
  if (type.kind === 'struct') return index >= 0 ? type.fields.at(index) : undefined;
  return (type.kind === 'array' || type.kind === 'vector') && index < type.count ? type.element : undefined;
}
