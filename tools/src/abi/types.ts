/** Random C types, weighted towards those that the two ABIs treat specially. */
import type { Random } from './random.js';

/** A scalar within a value. */
export interface Leaf {
  /** What follows the value's name to reach it, such as `.m0[2]`. */
  readonly path: string;
  readonly scalar: string;
}

export interface CType {
  readonly name: string;
  /** The scalars that carry data: in a union, those of one member. */
  readonly leaves: readonly Leaf[];
}

const NARROW = ['_Bool', 'signed char', 'unsigned char', 'short', 'unsigned short'];
const INTEGERS = [...NARROW, 'int', 'unsigned', 'long', 'unsigned long', 'void *', '__int128'];
export const FLOATS = ['float', 'double'];
/** `quad` is the header's name for the target's 128-bit float. */
export const WIDE_FLOATS = ['long double', 'long double', '_Complex long double', 'quad'];

/** By name: the type of its lanes, and how many it has. They take the registers that floats do. */
const LANES: ReadonlyMap<string, readonly [string, number]> = new Map([
  ['floats4', ['float', 4]],
  ['floats2', ['float', 2]],
  ['longs2', ['long', 2]],
  ['shorts4', ['short', 4]],
  ['bytes8', ['unsigned char', 8]],
]);
export const VECTORS = [...LANES.keys()];

function scalar(name: string): CType {
  const [lane, length] = LANES.get(name) ?? [name, 0];
  if (length === 0) return { name, leaves: [{ path: '', scalar: name }] };
  return { name, leaves: Array.from({ length }, (_, index) => ({ path: `[${index}]`, scalar: lane })) };
}

function within(path: string, { leaves }: CType): Leaf[] {
  return leaves.map((leaf) => ({ ...leaf, path: path + leaf.path }));
}

/** The type that an argument has after `...`. */
export function promoted({ name }: CType): string {
  if (NARROW.includes(name)) return 'int';
  return name === 'float' ? 'double' : name;
}

/** A C expression for a value of the scalar type, made from a 64-bit word. */
export function valueFrom(type: string, word: string): string {
  if (type === '_Bool') return `(_Bool)(${word} & 1)`;
  if (type === '__int128') return `(__int128)((unsigned __int128)${word} << 64 | ${word} * 3)`;
  if (FLOATS.includes(type)) return `(${type})(${word} & 0xfffff) / 8`;
  if (type.startsWith('_Complex')) return `__builtin_complex((long double)${word} / 3, -(long double)${word} / 7)`;
  // Each bit of the significand counts.
  if (WIDE_FLOATS.includes(type)) return `(${type})${word} / 3`;
  return `(${type})${word}`;
}

export class TypeMaker {
  readonly declarations: string[] = [];

  /** Leaning one way exhausts one class of argument registers while the other has some left. */
  readonly palettes: readonly (readonly string[])[];

  constructor(
    private readonly random: Random,
    private readonly floats: readonly string[],
  ) {
    this.palettes = [INTEGERS, floats, [...INTEGERS, ...floats, ...floats, ...floats]];
    for (const [name, [lane, length]] of LANES) {
      if (!floats.includes(name)) continue;
      this.declarations.push(`typedef ${lane} ${name} __attribute__((vector_size(${length} * sizeof(${lane}))));`);
    }
  }

  any(palette: readonly string[]): CType {
    const { random } = this;
    switch (random.between(0, 9)) {
      case 0:
      case 1:
        return this.aggregate(
          'struct',
          random.list(1, 4, () => this.member(random.pick(this.palettes))),
        );
      case 2:
        return this.aggregate(
          'union',
          // clang and gcc pass a union that holds a `quad` in different ways, on x86_64.
          random.list(1, 3, () => this.member(random.pick(this.palettes).filter((name) => name !== 'quad'))),
        );
      case 3:
        return this.floatAggregate();
      default:
        return scalar(random.pick(palette));
    }
  }

  private member(palette: readonly string[]): CType {
    const { random } = this;
    const element = (): CType => scalar(random.pick(palette));
    if (random.oneIn(6)) return this.array(element(), random.between(1, 7));
    return random.oneIn(8) ? this.aggregate('struct', random.list(1, 2, element)) : element();
  }

  /** Up to four members travel in float registers on AArch64, and five do not. */
  private floatAggregate(): CType {
    const { random } = this;
    const element = scalar(random.pick(this.floats));
    const members = random.oneIn(3) ? [this.array(element, random.between(1, 5))] : random.list(1, 5, () => element);
    return this.aggregate('struct', members);
  }

  private array(element: CType, length: number): CType {
    const name = this.freshName();
    this.declarations.push(`typedef ${element.name} ${name}[${length}];`);
    return { name, leaves: Array.from({ length }, (_, index) => within(`[${index}]`, element)).flat() };
  }

  private aggregate(kind: 'struct' | 'union', members: readonly CType[]): CType {
    const name = this.freshName();
    const fields = members.map((member, index) => `${member.name} m${index};`);
    this.declarations.push(`typedef ${kind} { ${fields.join(' ')} } ${name};`);
    const leaves = members.map((member, index) => within(`.m${index}`, member));
    return { name, leaves: kind === 'union' ? this.random.pick(leaves) : leaves.flat() };
  }

  private freshName(): string {
    return `t${this.declarations.length}`;
  }
}
