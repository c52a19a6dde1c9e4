import { type ClassId, type Machine, type RegisterClass, ValueTrait } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { type DraftOperand, type DraftValue } from '../draft.js';
import { ScarceValues } from './scarce-values.js';
import type { Style } from './style.js';

/** What the two ends of a copy must have in common. */
export type Kind = Pick<DraftValue, 'classId' | 'size' | 'traits'>;

export function isReference(kind: Kind): boolean {
  return (kind.traits & ValueTrait.Reference) !== 0;
}

export function areAlike(first: Kind, second: Kind): boolean {
  return first.classId === second.classId && first.size === second.size && isReference(first) === isReference(second);
}

/** Makes and picks values, and knows which are defined on every path to the point being written. */
export class Scope {
  defined: DraftValue[] = [];
  /** Those whose values can take part in anything. */
  readonly classes: readonly RegisterClass[];
  private readonly scarce: ScarceValues;
  private readonly kinds: Kind[];
  private readonly mutable: DraftValue[] = [];
  private valueCount = 0;

  constructor(
    machine: Machine,
    private readonly style: Style,
  ) {
    const { random } = style;
    this.classes = machine.classes.filter(({ spillable }) => spillable);
    if (this.classes.length === 0) throw new RangeError('a random Problem needs a class that can be spilled');
    this.scarce = new ScarceValues(machine, style);
    // Values of classes that overlap must meet, and be wide enough to have parts.
    const overlapping = this.classes.filter(({ hasOverlap }) => hasOverlap);
    this.kinds = between(0, random.between(1, 5) + overlapping.length).map((index) => {
      if (index < overlapping.length)
        return { classId: overlapping[index].id, size: overlapping[index].size, traits: ValueTrait.None };
      const { id, size } = random.pick(this.classes);
      if (id === 0 && style.wants('reference')) return { classId: id, size, traits: ValueTrait.Reference };
      return { classId: id, size: Math.max(1, size >> random.pick([0, 0, 1, 2, 3])), traits: ValueTrait.None };
    });
    const [{ id, size }] = this.classes;
    if (style.draws('register-maps', 3)) this.kinds.push({ classId: id, size, traits: ValueTrait.Reference });
  }

  pickKind(): Kind {
    return this.style.random.pick(this.kinds);
  }

  freshValue({ classId, size }: Kind, traits: ValueTrait): DraftValue {
    return { name: `v${this.valueCount++}`, classId, size, traits };
  }

  /** A new value, or an old one to overwrite. The oldest are favoured, so that several paths define the same one. */
  pickTarget(kind: Kind, taken: readonly DraftValue[]): DraftValue {
    const { style } = this;
    if (style.wants('redefinition')) {
      const candidates = this.mutable.filter((value) => areAlike(value, kind) && !taken.includes(value));
      if (candidates.length > 0)
        return style.random.pick(style.random.chance(0.5) ? candidates : candidates.slice(0, 3));
    }
    const boundToMemory = style.wants('memoryBound') ? ValueTrait.MemoryBound : ValueTrait.None;
    const value = this.freshValue(kind, (kind.traits & ValueTrait.Reference) | boundToMemory);
    this.mutable.push(value);
    return value;
  }

  /** Recent values give short ranges, and the others give pressure. */
  pickSource(kind?: Kind): DraftValue | undefined {
    return this.pickAmong(this.sources.filter((value) => kind === undefined || areAlike(value, kind)));
  }

  pickSourceOfClass(classId: ClassId): DraftValue | undefined {
    return this.pickAmong(this.sources.filter((value) => value.classId === classId));
  }

  /** The defined values that any operand may read. */
  get sources(): DraftValue[] {
    return this.defined.filter((value) => !this.scarce.has(value));
  }

  /** Further operands for an instruction. */
  scarceOperands(isCall: boolean): DraftOperand[] {
    const operands = this.scarce.operands(this.defined);
    if (isCall) this.forgetFleeting();
    return operands;
  }

  forgetFleeting(): void {
    this.defined = this.defined.filter((value) => !this.scarce.isFleeting(value));
  }

  private pickAmong(candidates: DraftValue[]): DraftValue | undefined {
    const { random } = this.style;
    if (candidates.length === 0) return undefined;
    return random.pick(random.chance(0.4) ? candidates.slice(-3) : candidates);
  }

  define(value: DraftValue): void {
    if (!this.defined.includes(value)) this.defined.push(value);
  }
}
