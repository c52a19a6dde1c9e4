import { doubled, newIntegers, NONE, type ProblemColumns, type ValueId, ValueTrait } from '@placement/contracts';
import type { MachineNames } from './machine-names.js';
import { checkValue, isOn, refuseKind, requireInteger } from './request-fields.js';
import type { InstructionSet, ValueDescription } from './request.js';
import { StackArguments } from './stack-arguments.js';

type ValueColumns = Pick<
  ProblemColumns,
  'valueClass' | 'valueSize' | 'valueTraits' | 'valueFrameObject' | 'valueNames'
>;

/** Numbers the client's values as they first appear, and writes their columns. */
export class ValueTable<Value> {
  /** By id. */
  readonly values: Value[];
  readonly stackArguments = new StackArguments();
  private readonly names: string[];
  private count = 0;
  private classes: Int32Array;
  private sizes: Int32Array;
  private traits: Int32Array;
  /** Clients often number their values from 0, and a column is far quicker than a Map. It holds each id plus 1. */
  private readonly numbered: Int32Array;
  private readonly others = new Map<Value, ValueId>();

  constructor(
    private readonly machineNames: MachineNames,
    private readonly set: Pick<InstructionSet<unknown, Value>, 'describeValue'>,
    expectedCount: number,
  ) {
    this.values = new Array<Value>(expectedCount);
    this.names = new Array<string>(expectedCount);
    this.classes = newIntegers(expectedCount);
    this.sizes = newIntegers(expectedCount);
    this.traits = newIntegers(expectedCount);
    this.numbered = newIntegers(2 * expectedCount);
  }

  idOf(value: Value): ValueId {
    if (typeof value === 'number' && value >>> 0 === value && value < this.numbered.length) {
      if (this.numbered[value] === 0) this.numbered[value] = this.add(value) + 1;
      return this.numbered[value] - 1;
    }
    let id = this.others.get(value);
    if (id === undefined) this.others.set(value, (id = this.add(value)));
    return id;
  }

  addTrait(id: ValueId, trait: ValueTrait): void {
    this.traits[id] |= trait;
  }

  toColumns(): ValueColumns {
    const { count } = this;
    this.values.length = this.names.length = count;
    return {
      valueClass: this.classes.subarray(0, count),
      valueSize: this.sizes.subarray(0, count),
      valueTraits: this.traits.subarray(0, count),
      valueFrameObject: newIntegers(count).fill(NONE),
      valueNames: this.names,
    };
  }

  private add(value: Value): ValueId {
    const id = this.count++;
    this.values[id] = value;
    if (id === this.classes.length) this.grow();
    const description = this.set.describeValue?.(value);
    if (description === undefined || description === null) {
      this.sizes[id] = this.machineNames.machine.classes[0].size;
      this.names[id] = usualName(value, id);
    } else {
      checkValue(description, value);
      this.describe(id, description, value);
    }
    return id;
  }

  private describe(id: ValueId, description: ValueDescription, value: Value): void {
    const { class: className, size, name } = description;
    const classId = className === undefined ? 0 : this.machineNames.registerClass(className);
    this.classes[id] = classId;
    this.sizes[id] = requireInteger('size', size ?? this.machineNames.machine.classes[classId].size);
    this.traits[id] =
      (isOn('reference', description.reference) ? ValueTrait.Reference : 0) |
      (isOn('rematerialisable', description.rematerialisable) ? ValueTrait.Rematerialisable : 0) |
      (isOn('memoryBound', description.memoryBound) ? ValueTrait.MemoryBound : 0);
    const known = name ?? usualName(value, id);
    this.names[id] = typeof known === 'string' ? known : refuseKind("a value's `name`", 'a string', known);
  }

  private grow(): void {
    this.classes = doubled(this.classes);
    this.sizes = doubled(this.sizes);
    this.traits = doubled(this.traits);
  }
}

/** A value with no name goes by its id, so a number that is its own id needs no string. */
function usualName(value: unknown, id: ValueId): string {
  if (typeof value === 'string') return value;
  return typeof value === 'number' && value !== id ? `${value}` : '';
}
