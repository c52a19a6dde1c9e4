/** Aggregates in memory, laid out as C does. Both targets agree on each size, alignment and offset. */
import { refuse } from './errors.js';
import { checkFields, describeValue, type Fields, isRecord } from './fields.js';
import { entriesOf, type NamedList } from './named-list.js';
import { bitsOf, bytesOf, isType, isVector, laneCountOf, laneTypeOf, type Type } from './types.js';

/** Named fields, laid out as C does. */
export interface StructType {
  readonly kind: 'struct';
  readonly fields: readonly { readonly name: string; readonly type: MemoryType }[];
}

/** So many elements of one type, end to end. */
export interface ArrayType {
  readonly kind: 'array';
  readonly element: MemoryType;
  readonly count: number;
}

/** What a field can be. No local holds an aggregate: it holds a `ptr` to one. */
export type MemoryType = Type | StructType | ArrayType;

/** Larger arguments could not be copied within a frame. */
export const LARGEST_BY_VALUE = 2 ** 30;

const STRUCT: Fields<StructType> = { kind: ['string'], fields: ['array'] };
const FIELD: Fields<StructType['fields'][number]> = { name: ['string'], type: ['string', 'object'] };
const ARRAY: Fields<ArrayType> = { kind: ['string'], element: ['string', 'object'], count: ['integer'] };

/** A struct of these fields, in order, as `struct({ x: 'f64', y: 'f64' })`. */
export function struct(fields: NamedList<MemoryType>): StructType {
  const entries = entriesOf("a struct's fields", fields, refuse);
  return { kind: 'struct', fields: entries.map(([name, type]) => ({ name, type })) };
}

/** The type of `count` elements that lie end to end, for a struct's field or for `sizeOf`. */
export function array(element: MemoryType, count: number): ArrayType {
  return { kind: 'array', element, count };
}

/** The type's bytes, with the padding at its end, so it is also the stride of an array. */
export function sizeOf(type: MemoryType): number {
  return layOut(type).size;
}

/** What the address of such an object is a multiple of, as C has it. */
export function alignOf(type: MemoryType): number {
  return layOut(type).align;
}

/**
 * The bytes from an object's start to something within it. Follows fields by name and elements and lanes by index.
 * Throws a `RangeError` for a step that leads nowhere.
 */
export function offsetOf(type: MemoryType, ...path: readonly (string | number)[]): number {
  const { offsets } = layOut(type);
  if (path.length === 0) return 0;
  const [step, ...rest] = path;
  if (typeof type === 'string') {
    const lane = laneTypeOf(type);
    const isLane = isVector(type) && bitsOf(lane) % 8 === 0 && isIndex(step, laneCountOf(type));
    if (!isLane) throw new RangeError(`${type} has no part \`${step}\``);
    return step * bytesOf(lane) + offsetOf(lane, ...rest);
  }
  if (type.kind === 'array') {
    if (!isIndex(step, type.count)) throw new RangeError(`an array of ${type.count} has no element \`${step}\``);
    return step * sizeOf(type.element) + offsetOf(type.element, ...rest);
  }
  const index = type.fields.findIndex(({ name }) => name === String(step));
  if (index < 0) throw new RangeError(`the struct has no field \`${step}\``);
  return offsets[index] + offsetOf(type.fields[index].type, ...rest);
}

function isIndex(step: string | number, count: number): step is number {
  return typeof step === 'number' && Number.isInteger(step) && step >= 0 && step < count;
}

/** Of each field, in order. */
export function offsetsOf(struct: StructType): number[] {
  return layOut(struct).offsets;
}

export function holds(type: MemoryType, isSought: (type: Type) => boolean): boolean {
  if (typeof type === 'string') return isSought(type);
  return type.kind === 'array'
    ? holds(type.element, isSought)
    : type.fields.some((field) => holds(field.type, isSought));
}

function layOut(type: MemoryType): { size: number; align: number; offsets: number[] } {
  checkOutermost(type);
  if (typeof type === 'string') {
    const align = Math.min(16, 2 ** Math.ceil(Math.log2(bytesOf(type))));
    return { size: alignUp(bytesOf(type), align), align, offsets: [] };
  }
  if (type.kind === 'array') {
    const { size, align } = layOut(type.element);
    return { size: size * type.count, align, offsets: [] };
  }
  let end = 0;
  let strictest = 1;
  const offsets = type.fields.map((field) => {
    const { size, align } = layOut(field.type);
    end = alignUp(end, align) + size;
    strictest = Math.max(strictest, align);
    return end - size;
  });
  return { size: alignUp(end, strictest), align: strictest, offsets };
}

/** What is no type would give a size of NaN, or of too few bytes. */
function checkOutermost(type: MemoryType): void {
  if (isType(type)) return;
  if (!isRecord(type)) refuse(`expected a type, a struct or an array, not ${describeValue(type)}`);
  const isArray = type.kind === 'array' || 'element' in type;
  checkFields(isArray ? 'an array' : 'a struct', type, isArray ? ARRAY : STRUCT, refuse);
  if (type.kind !== (isArray ? 'array' : 'struct')) refuse(`no type has the kind \`${type.kind}\` and these keys`);
  if (type.kind === 'struct') for (const field of type.fields) checkFields('a field', field, FIELD, refuse);
  else if (type.count < 0) refuse(`an array cannot have ${type.count} elements`);
}

/** The least multiple of `align` that is at least `size`. */
export function alignUp(size: number, align: number): number {
  return Math.ceil(size / align) * align;
}
