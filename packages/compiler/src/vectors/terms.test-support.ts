/** A function of LLVM IR that is being written, and whose values are all known. */
import { bitsOfLanes } from '@placement/ir';
import type { Random } from '@placement/testing';
import { type Lane, laneOfReal, realOf } from './semantics.test-support.js';

/** A `count` of 0 is a scalar's. */
export interface Shape {
  readonly lane: string;
  readonly count: number;
}

export interface Term extends Shape {
  readonly name: string;
  readonly lanes: readonly Lane[];
}

const REALS = [0, -0, 1, -1, 0.5, 2.5, -3.5, 0.25, 100.75, 255, 65535, 3e9, -2e9, 1e19, 1e-40, Infinity, -Infinity];

export const isReal = ({ lane }: Shape) => lane === 'float' || lane === 'double';
export const bitsIn = ({ lane }: Shape) => ({ float: 32, double: 64, ptr: 64 })[lane] ?? Number(lane.slice(1));
export const typeOf = ({ lane, count }: Shape) => (count === 0 ? lane : `<${count} x ${lane}>`);
export const typed = (term: Term) => `${typeOf(term)} ${term.name}`;
export const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: Math.max(count, 1) }, (_, index) => make(index));

export function bytesOf(term: Term): Buffer {
  const bits = bitsOfLanes(term.lanes, bitsIn(term));
  const size = Math.ceil((term.lanes.length * bitsIn(term)) / 8);
  return Buffer.from(times(size, (byte) => Number((bits >> BigInt(8 * byte)) & 255n)));
}

export class Terms {
  readonly lines: string[] = [];
  /** The data and the functions that it needs. */
  readonly globals: string[] = [];
  readonly made: Term[] = [];
  block = 'entry';
  private names = 0;

  constructor(
    readonly random: Random,
    readonly owner: string,
  ) {}

  newName(): string {
    return `${this.owner}.${this.names++}`;
  }

  define(shape: Shape, expression: string, lanes: readonly Lane[]): Term {
    const wrapped = lanes.map((lane) => BigInt.asUintN(bitsIn(shape), lane));
    const term = { lane: shape.lane, count: shape.count, name: `%${this.newName()}`, lanes: wrapped };
    this.lines.push(`${term.name} = ${expression}`);
    this.made.push(term);
    return term;
  }

  /** Edges and small numbers, as often as any bits. A NaN is a quiet one. */
  anyLane(shape: Shape): Lane {
    const { random } = this;
    const bits = bitsIn(shape);
    if (isReal(shape)) {
      if (random.chance(0.05)) return bits === 32 ? 0x7fc00000n : 0x7ff8n << 48n;
      return laneOfReal(bits, random.chance(0.4) ? random.pick(REALS) : random.between(-600, 1200) / 4);
    }
    const noise = times(4, () => BigInt(random.below(2 ** 32)));
    const edge = (1n << BigInt(random.pick([0, bits - 1, bits >> 1, random.below(bits)]))) - BigInt(random.below(3));
    return BigInt.asUintN(bits, random.pick([bitsOfLanes(noise, 32), edge, BigInt(random.below(bits))]));
  }

  /** An earlier term, or else a load, a constant, or a splat of either. Each lane must suit, if one can be found that does. */
  operand(shape: Shape, suits: (lane: Lane, index: number) => boolean = () => true): Term | undefined {
    const { random } = this;
    const earlier = this.made.filter((term) => typeOf(term) === typeOf(shape) && term.lanes.every(suits));
    if (earlier.length > 0 && random.chance(0.7)) return random.pick(earlier.slice(-3));
    const draw = (test: (lane: Lane) => boolean) => {
      for (let tries = 0, lane = this.anyLane(shape); tries < 40; tries++, lane = this.anyLane(shape)) {
        if (test(lane)) return lane;
      }
      return undefined;
    };
    const repeated = random.chance(0.35)
      ? draw((lane) => times(shape.count, (at) => suits(lane, at)).every(Boolean))
      : undefined;
    const lanes = times(shape.count, (index) => repeated ?? draw((lane) => suits(lane, index)));
    if (lanes.includes(undefined)) return undefined;
    if (shape.lane !== 'ptr' && random.chance(repeated === undefined ? 0.15 : 0.5)) return constant(shape, lanes);
    if (repeated === undefined || shape.count === 0) return this.load(shape, lanes);
    const scalar = this.load({ lane: shape.lane, count: 0 }, [repeated]);
    const first = `%${this.newName()}`;
    this.lines.push(`${first} = insertelement ${typeOf(shape)} poison, ${typed(scalar)}, i32 0`);
    const mask = `<${shape.count} x i32> zeroinitializer`;
    return this.define(shape, `shufflevector ${typeOf(shape)} ${first}, ${typeOf(shape)} poison, ${mask}`, lanes);
  }

  /** An odd address shows a load that takes its alignment for granted. */
  load(shape: Shape, lanes: readonly Lane[]): Term {
    const [data, address] = [this.newName(), this.newName()];
    const offset = this.random.below(2);
    const bytes = [...Buffer.alloc(offset), ...bytesOf({ ...shape, name: '', lanes })];
    const text = bytes.map((byte) => `\\${byte.toString(16).padStart(2, '0')}`).join('');
    this.globals.push(`@${data} = internal global [${bytes.length} x i8] c"${text}", align 16`);
    this.lines.push(`%${address} = getelementptr i8, ptr @${data}, i64 ${offset}`);
    const access = this.random.chance(0.05) ? 'volatile ' : '';
    return this.define(shape, `load ${access}${typeOf(shape)}, ptr %${address}, align ${offset ? 1 : 16}`, lanes);
  }
}

export function constant(shape: Shape, lanes: readonly Lane[]): Term {
  const spellReal = (lane: Lane) => `0x${(laneOfReal(64, realOf(bitsIn(shape), lane)) ?? 0x7ff8n << 48n).toString(16)}`;
  const texts = lanes.map((lane) => (isReal(shape) ? spellReal(lane) : `${BigInt.asIntN(bitsIn(shape), lane)}`));
  const name = shape.count === 0 ? texts[0] : `<${texts.map((text) => `${shape.lane} ${text}`).join(', ')}>`;
  return { lane: shape.lane, count: shape.count, name, lanes };
}
