import { type ClassId, doubled, type FrameObjectId, newIntegers, NONE, type ValueId } from '@placement/contracts';
import type { ProblemColumns, ValueTrait } from '@placement/contracts';
import { isFloat, type Type } from '@placement/ir';
import { UNSET } from './code-buffer.js';

/** The register class that holds a value, and how many of its bytes count. */
export interface ValueShape {
  readonly classId: ClassId;
  readonly size: number;
}

/** Each integer fills a whole register and slot, so a truncation is free and known zeros survive any edit. */
const INTEGER: ValueShape = { classId: 0, size: 8 };
const SINGLE: ValueShape = { classId: 1, size: 4 };
const DOUBLE: ValueShape = { classId: 1, size: 8 };
/** The shape of a whole vector register, on a Machine whose second class holds those. */
export const VECTOR: ValueShape = { classId: 1, size: 16 };

/**
 * The class and size of a type's values, on a Machine whose first class holds integers, and whose second holds floats
 * and vectors.
 */
export function shapeOf(type: Type): ValueShape {
  if (!isFloat(type)) return INTEGER;
  return type === 'f32' ? SINGLE : type === 'f64' ? DOUBLE : VECTOR;
}

enum Field {
  Class,
  Bytes,
  Traits,
  FrameObject,
  /** Itself, or the value that it is another name for. */
  Original,
  Size,
}

/** The values of a function in selection. */
export class ValueTable {
  count = 0;
  /** It stops at the last that has one. */
  readonly names: string[] = [];
  private records = UNSET;

  constructor(expected: number) {
    this.records = newIntegers((expected + 1) * Field.Size);
  }

  add({ classId, size }: ValueShape, traits: ValueTrait, name: string): ValueId {
    const value = this.count++;
    const at = value * Field.Size;
    if (at === this.records.length) this.records = doubled(this.records);
    const { records, names } = this;
    records[at + Field.Class] = classId;
    records[at + Field.Bytes] = size;
    records[at + Field.Traits] = traits;
    records[at + Field.FrameObject] = NONE;
    records[at + Field.Original] = value;
    if (name === '') return value;
    while (names.length < value) names.push('');
    names.push(name);
    return value;
  }

  /** A new value of the same class, size and traits. */
  addLike(value: ValueId): ValueId {
    const { records } = this;
    const at = value * Field.Size;
    return this.add(
      { classId: records[at + Field.Class], size: records[at + Field.Bytes] },
      records[at + Field.Traits],
      '',
    );
  }

  /** Whether it has no traits, and so one def. */
  isPlain(value: ValueId): boolean {
    return this.records[value * Field.Size + Field.Traits] === 0;
  }

  /** The value that it is another name for, by way of any others. */
  resolved(value: ValueId): ValueId {
    let original = value;
    while (this.originalOf(original) !== original) original = this.originalOf(original);
    return original;
  }

  homeIn(value: ValueId, object: FrameObjectId): void {
    this.records[value * Field.Size + Field.FrameObject] = object;
  }

  frameObjectOf(value: ValueId): FrameObjectId {
    return this.records[value * Field.Size + Field.FrameObject];
  }

  alias(value: ValueId, original: ValueId): void {
    this.records[value * Field.Size + Field.Original] = original;
  }

  /** The value that stands for it in the Problem, once `writeTo` has run. */
  originalOf(value: ValueId): ValueId {
    return this.records[value * Field.Size + Field.Original];
  }

  writeTo({ valueClass, valueSize, valueTraits, valueFrameObject }: ProblemColumns): void {
    const { records } = this;
    // An alias is made before the value that it names as a rule, so going down keeps each chain short.
    for (let value = this.count - 1; value >= 0; value--) {
      const at = value * Field.Size;
      valueClass[value] = records[at + Field.Class];
      valueSize[value] = records[at + Field.Bytes];
      valueTraits[value] = records[at + Field.Traits];
      valueFrameObject[value] = records[at + Field.FrameObject];
      records[at + Field.Original] = this.resolved(value);
    }
  }
}
