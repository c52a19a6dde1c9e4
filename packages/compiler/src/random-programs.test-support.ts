/** Random integer programs that know their own result. Most values have one use, which is what selection folds. */
import type { Random } from '@placement/testing';
import { INTEGER_OPERATORS, RELATIONS, type Rule, signed } from './vectors/semantics.test-support.js';

interface Term {
  readonly text: string;
  readonly bits: number;
  /** Unsigned. */
  readonly value: bigint;
}

const WIDTHS = [8, 16, 32, 32, 64, 64];
const MEMORY_SIZE = 64;
const only = <Entry>(table: Record<string, Entry>, names: string) =>
  Object.fromEntries(names.split(' ').map((name) => [name, table[name]]));
const TOTAL = only(INTEGER_OPERATORS, 'add sub mul and or xor');
const SHIFTS = only(INTEGER_OPERATORS, 'shl lshr ashr');
const DIVISIONS = only(INTEGER_OPERATORS, 'udiv urem sdiv srem');
const ORDERS = only(RELATIONS, 'lt le gt ge');
const EDGES = [
  0n,
  0n,
  1n,
  1n,
  -1n,
  -1n,
  2n,
  3n,
  5n,
  8n,
  9n,
  24n,
  255n,
  65535n,
  1n << 31n,
  (1n << 31n) - 1n,
  (1n << 32n) - 1n,
  1n << 40n,
];

export class RandomProgram {
  private readonly lines: string[] = [];
  private readonly terms: Term[] = [];
  private readonly memory: bigint[] = [];
  private readonly pointers = new Map<number, string>();
  private names = 0;

  constructor(private readonly random: Random) {}

  /** A function of no parameters, and the `i64` that it returns. */
  write(name: string): { text: string; expected: bigint } {
    this.lines.push(`%frame = reserve ${MEMORY_SIZE}`, '%memory = opaque %frame');
    for (let offset = 0; offset < MEMORY_SIZE; offset += 8) this.store(offset, this.hidden(64));
    const roots = Array.from({ length: 4 + this.random.below(20) }, () => this.root());
    let hash = this.constant(64, 0n);
    for (const root of [...roots, this.load(0, 64), this.load(8, 64)]) {
      hash = this.apply(
        'add',
        TOTAL.add,
        this.apply('mul', TOTAL.mul, hash, this.constant(64, 31n)),
        this.resize(root, 64),
      );
    }
    return {
      text: `function @${name}() -> i64 {\n${this.lines.join('\n')}\nreturn ${hash.text}\n}\n`,
      expected: hash.value,
    };
  }

  private root(): Term {
    const bits = this.random.pick(WIDTHS);
    if (this.random.chance(0.3)) {
      const offset = this.random.below(9);
      const [name, rule] = this.random.pick(Object.entries(TOTAL));
      const other = this.operand(bits, 1);
      const old = this.load(offset, bits);
      this.store(
        offset,
        this.random.chance(0.5) ? this.apply(name, rule, old, other) : this.apply(name, rule, other, old),
      );
    }
    const term = this.expression(bits, 3);
    this.terms.push(term);
    return term;
  }

  private define(bits: number, value: bigint, text: string): Term {
    const name = `%v${this.names++}`;
    this.lines.push(`${name}: i${bits} = ${text}`);
    return { text: name, bits, value: BigInt.asUintN(bits, value) };
  }

  private constant(bits: number, value = this.random.pick(EDGES)): Term {
    return { text: `i${bits} ${signed(bits, value)}`, bits, value: BigInt.asUintN(bits, value) };
  }

  /** Its register holds rubbish above its own bits. */
  private hidden(bits: number): Term {
    const noise = [0, 1, 2, 3].reduce((all) => (all << 16n) | BigInt(this.random.below(65536)), 0n);
    const low = this.random.chance(0.5) ? noise : this.random.pick(EDGES);
    const whole = this.constant(64, (noise << BigInt(bits)) | BigInt.asUintN(bits, low));
    return this.resize(this.define(64, whole.value, `opaque ${whole.text}`), bits);
  }

  private resize(term: Term, bits: number): Term {
    if (bits === term.bits) return term;
    if (bits < term.bits) return this.define(bits, term.value, `trunc ${term.text}`);
    if (this.random.chance(0.6)) return this.define(bits, term.value, `zext ${term.text}`);
    return this.define(bits, signed(term.bits, term.value), `sext ${term.text}`);
  }

  private address(offset: number): string {
    const scale = this.random.pick([1, 2, 3, 4, 8, 16, 24]);
    const index = this.random.below(5) - 2;
    const name = `%a${this.names++}`;
    const rest = offset - index * scale;
    const hidden = this.define(64, BigInt(index), `opaque i64 ${index}`);
    const base = this.random.pick(['%frame', '%memory']);
    this.lines.push(`${name} = address ${base} + ${hidden.text} * ${scale} + ${rest}`);
    return name;
  }

  private pointer(offset: number): string {
    const pointer = (this.random.chance(0.8) && this.pointers.get(offset)) || this.address(offset);
    this.pointers.set(offset, pointer);
    return pointer;
  }

  private load(offset: number, bits: number): Term {
    const value = this.memory.slice(offset, offset + bits / 8).reduceRight((all, byte) => (all << 8n) | byte, 0n);
    return this.define(bits, value, `load ${this.pointer(offset)}`);
  }

  private store(offset: number, { text, bits, value }: Term): void {
    for (let byte = 0; byte < bits / 8; byte++) this.memory[offset + byte] = (value >> BigInt(byte * 8)) & 255n;
    const pointer = this.pointer(offset);
    this.lines.push(`store ${pointer}, ${text}`);
  }

  private apply(name: string, rule: Rule, left: Term, right: Term): Term {
    return this.define(left.bits, rule(left.bits, left.value, right.value), `${name} ${left.text}, ${right.text}`);
  }

  private operand(bits: number, depth: number): Term {
    return this.random.chance(0.4) ? this.constant(bits) : this.expression(bits, depth);
  }

  private leaf(bits: number): Term {
    if (this.terms.length > 0 && this.random.chance(0.3)) return this.resize(this.random.pick(this.terms), bits);
    return this.random.chance(0.5) ? this.hidden(bits) : this.load(this.random.below(MEMORY_SIZE - 8), bits);
  }

  private expression(bits: number, depth: number): Term {
    if (depth <= 0) return this.leaf(bits);
    const total = (): Term => {
      const [name, rule] = this.random.pick(Object.entries(TOTAL));
      const left = this.random.chance(0.1) ? this.constant(bits) : this.expression(bits, depth - 1);
      return this.apply(name, rule, left, this.operand(bits, depth - 1));
    };
    return this.random.pick([
      total,
      total,
      total,
      () => this.leaf(bits),
      () => this.shift(bits, depth - 1),
      () => this.divide(bits, depth - 1),
      () => this.resize(this.expression(this.random.pick(WIDTHS), depth - 1), bits),
      () => this.resize(this.condition(depth - 1), bits),
      () => this.choose(bits, depth - 1),
      () => this.loop(bits, depth - 1),
    ])();
  }

  private shift(bits: number, depth: number): Term {
    const input = this.random.chance(0.2) ? this.constant(bits, 1n) : this.expression(bits, depth);
    const count = this.random.chance(0.5)
      ? this.constant(bits, BigInt(this.random.below(this.random.pick([4, bits]))))
      : this.apply('and', TOTAL.and, this.leaf(bits), this.constant(bits, BigInt(bits - 1)));
    if (this.random.chance(0.8)) return this.apply(...this.random.pick(Object.entries(SHIFTS)), input, count);
    const low = this.random.chance(0.5) ? input : this.leaf(bits);
    const pair = (input.value << BigInt(bits)) | low.value;
    const inputs = `${input.text}, ${low.text}, ${count.text}`;
    if (this.random.chance(0.5)) return this.define(bits, pair >> count.value, `fshr ${inputs}`);
    return this.define(bits, (pair << count.value) >> BigInt(bits), `fshl ${inputs}`);
  }

  private divide(bits: number, depth: number): Term {
    const dividend = this.expression(bits, depth);
    const divisor = this.operand(bits, depth);
    if (signed(bits, divisor.value) <= 0n) return divisor.text.startsWith('%') ? divisor : dividend;
    return this.apply(...this.random.pick(Object.entries(DIVISIONS)), dividend, divisor);
  }

  private condition(depth: number): Term {
    const bits = this.random.pick(WIDTHS);
    if (this.random.chance(0.1)) return this.resize(this.expression(bits, depth), 1);
    if (this.random.chance(0.15)) {
      const name = this.random.pick(['and', 'or', 'xor']);
      return this.apply(
        name,
        TOTAL[name],
        this.condition(depth - 1),
        this.random.chance(0.3) ? this.constant(1, 1n) : this.condition(0),
      );
    }
    const isMasked = this.random.chance(0.3);
    const left = isMasked
      ? this.apply('and', TOTAL.and, this.shift(bits, 0), this.operand(bits, 0))
      : this.expression(bits, depth);
    const right = isMasked || this.random.chance(0.3) ? this.constant(bits, 0n) : this.operand(bits, depth);
    const [order, holds] = this.random.pick(Object.entries(ORDERS));
    const [name, isTrue] = this.random.pick([
      ['eq', left.value === right.value],
      ['ne', left.value !== right.value],
      [`u${order}`, holds(left.value, right.value)],
      [`s${order}`, holds(signed(bits, left.value), signed(bits, right.value))],
    ] as const);
    return this.define(1, BigInt(isTrue), `${name} ${left.text}, ${right.text}`);
  }

  /** By a select, or by a branch and a phi. */
  private choose(bits: number, depth: number): Term {
    const [whenTrue, whenFalse] = [this.operand(bits, depth), this.operand(bits, depth)];
    const condition = this.condition(depth);
    const { value } = condition.value === 1n ? whenTrue : whenFalse;
    if (this.random.chance(0.5))
      return this.define(bits, value, `select ${condition.text}, ${whenTrue.text}, ${whenFalse.text}`);
    const [yes, no, join] = ['yes', 'no', 'join'].map((name) => `${name}${this.names++}`);
    const probability = this.random.pick([0.1, 0.5, 0.9]);
    this.lines.push(`branch ${condition.text}, ${yes}, ${no} probability ${probability}`);
    this.lines.push(`${yes}:`, `jump ${join}`, `${no}:`, `jump ${join}`, `${join}:`);
    return this.define(bits, value, `phi [${yes}: ${whenTrue.text}, ${no}: ${whenFalse.text}]`);
  }

  /** Steps one variable three times, and sums its extensions. */
  private loop(bits: number, depth: number): Term {
    const [start, step] = [this.operand(bits, depth), this.operand(bits, depth)];
    const [name, rule] = this.random.pick(Object.entries(TOTAL));
    const id = this.names++;
    const [x, sum, count] = ['x', 'sum', 'count'].map((variable) => `%${variable}${id}`);
    let [value, total] = [start.value, 0n];
    for (let round = 0; round < 3; round++)
      [value, total] = [BigInt.asUintN(bits, rule(bits, value, step.value)), total + value];
    this.lines.push(
      `var ${x}: i${bits}, ${sum}: i64, ${count}: i32`,
      `${x} = copy ${start.text}`,
      `${sum} = copy 0`,
      `${count} = copy 3`,
    );
    this.lines.push(
      `loop${id}:`,
      `%wide${id}: i64 = ${bits === 64 ? 'copy' : 'zext'} ${x}`,
      `${sum} = add ${sum}, %wide${id}`,
    );
    this.lines.push(`${x} = ${name} ${x}, ${step.text}`, `${count} = sub ${count}, 1`, `%more${id} = ne ${count}, 0`);
    this.lines.push(`branch %more${id}, loop${id}, done${id}`, `done${id}:`);
    this.terms.push(this.define(64, total, `copy ${sum}`));
    return this.define(bits, value, `copy ${x}`);
  }
}
