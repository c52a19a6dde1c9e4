/** Programs that end, and in which each variable lives until a checksum reads it, so that registers run out. */
import type { Random } from '@placement/testing';
import { ACCESSES, type Blocks, type Class, COMPUTATIONS, type Opcode, type Operation } from './program.js';
import { PARAMETERS, type Program, RESULTS, type Value } from './program.js';

/** For each class, how its variables start, and how many the entry may have. */
const VARIABLES = [
  ['r', 'mix', 12],
  ['pair', 'multiplyLong', 3],
  ['s', 'toSingle', 8],
  ['d', 'join', 12],
  ['q', 'splat', 14],
] as const;

const keysOf = <Table extends object>(table: Table) => Object.keys(table) as (keyof Table)[];

/** An entry, and a smaller function that it calls. */
export function randomProgram(random: Random): Program {
  return [new Writer(random, true).write(), new Writer(random, false).write()];
}

class Writer {
  private readonly blocks: Operation[][] = [[]];
  private variables: Value[] = [];
  private valueCount = 0;
  private readonly memory = this.fresh('r', true);

  constructor(
    private readonly random: Random,
    private readonly isEntry: boolean,
  ) {}

  write(): Blocks {
    const { random, isEntry } = this;
    if (!isEntry) this.emit('parameters', (this.variables = PARAMETERS.map((each) => this.fresh(each))), []);
    this.emit('memory', [this.memory], []);
    for (const pair of isEntry ? [0, 1] : []) {
      const words = [0, 1].map(() => this.constant(random.below(2 ** 30) * 4 + 1));
      this.emit('storeTwo', [], [this.memory, ...words], pair);
      this.variables.push(...words.map((word) => this.compute('copy', 'r', [word])));
    }
    for (const [each, opcode, most] of VARIABLES) {
      for (let left = random.between(1, isEntry ? most : Math.ceil(most / 3)); left > 0; left--) {
        this.variables.push(this.compute(opcode, each, this.read(COMPUTATIONS[opcode].inputs)));
      }
    }
    this.statements(isEntry ? 16 : 6, 0);
    const results = this.checksum();
    if (isEntry) this.emit('print', [], [results[0]]);
    this.emit('return', [], isEntry ? [] : results);
    return this.blocks;
  }

  private statements(count: number, depth: number): void {
    const { random } = this;
    for (; count > 0; count--) {
      const choice = random.below(16);
      if (choice === 0 && depth < 2) this.loop(depth);
      else if (choice === 1 && depth < 2) this.conditional(depth);
      else if (choice === 2) this.selection();
      else if (choice === 3) this.assign('addLong', ['pair'], this.read(['pair', 'pair']));
      else if (choice === 4 && this.isEntry) this.assign('call', RESULTS, this.read(PARAMETERS), 1);
      else if (choice === 5 && this.isEntry) this.emit('print', [], this.read(['r']));
      else if (choice === 6) this.copy();
      else if (choice <= 8) this.access();
      else this.computation();
    }
  }

  private computation(): void {
    const opcode = this.random.pick(keysOf(COMPUTATIONS));
    const { outputs, inputs, constants } = { constants: 1, ...COMPUTATIONS[opcode] };
    this.assign(opcode, outputs, this.read(inputs), this.random.below(constants));
  }

  private access(): void {
    const opcode = this.random.pick(keysOf(ACCESSES));
    const { outputs, inputs, constants } = { constants: 1, ...ACCESSES[opcode] };
    this.assign(opcode, outputs, [this.memory, ...this.read(inputs)], this.random.below(constants));
  }

  private copy(): void {
    const source = this.random.pick(this.variables);
    this.assign('copy', [source.class], [source]);
  }

  /** Other work stands between a comparison and its use, so spills and reloads do too. */
  private comparison(inputs: readonly Value[]): Value {
    const flags = this.compute('compare', 'flags', inputs);
    this.computation();
    return flags;
  }

  private selection(): void {
    const each = this.random.pick(['r', 'd'] as const);
    const flags = this.comparison(this.read(['r', 'r']));
    this.assign('select', [each], [flags, ...this.read([each, each])]);
  }

  private conditional(depth: number): void {
    const targets = [this.blocks.length];
    this.end('branch', [this.comparison(this.read(['r', 'r']))], targets);
    this.scoped(() => this.statements(3, depth + 1));
    this.end('jump', [], [this.blocks.length]);
    targets.push(this.blocks.length - 1);
  }

  private loop(depth: number): void {
    const counter = this.compute('copy', 'r', [this.constant(0)]);
    const [step, limit, header] = [this.constant(1), this.constant(this.random.between(2, 4)), this.blocks.length];
    this.end('jump', [], [header]);
    this.scoped(() => this.statements(4, depth + 1));
    this.emit('add', [counter], [counter, step]);
    this.end('branch', [this.comparison([counter, limit])], [header, this.blocks.length]);
  }

  private scoped(action: () => void): void {
    const outer = [...this.variables];
    action();
    this.variables = outer;
  }

  /** A word and a quad, which between them depend on each variable. */
  private checksum(): Value[] {
    const all = (each: Class): Value[] => this.variables.filter((value) => value.class === each);
    const sum = (opcode: Opcode, values: Value[]): Value =>
      values.reduce((total, value) => this.compute(opcode, value.class, [value, total]));
    const quad = sum('addQuads', all('q'));
    const words = [this.fresh('r'), this.fresh('r')];
    this.emit('separate', words, [sum('addDoubles', [...all('d'), this.compute('addPairwise', 'd', [quad])])]);
    const pair = sum('addLong', all('pair'));
    const halves = [0, 1].map((half) => this.compute('half', 'r', [pair], half));
    const singles = all('s').map((single) => this.compute('fromSingle', 'r', [single]));
    return [sum('mix', [...words, ...halves, ...singles, ...all('r')]), quad];
  }

  /** Each output is a variable, or else a new value that takes a variable's place for the rest of the scope. */
  private assign(opcode: Opcode, classes: readonly Class[], inputs: readonly Value[], constant = 0): void {
    const outputs: Value[] = [];
    for (const [variable] of classes.map((each) => this.read([each]))) {
      const index = this.variables.indexOf(variable);
      const isNew = index < 0 || outputs.includes(variable) || this.random.chance(0.3);
      outputs.push(isNew ? this.fresh(variable.class) : variable);
      if (index >= 0) this.variables[index] = outputs[outputs.length - 1];
    }
    this.emit(opcode, outputs, inputs, constant);
  }

  private read(classes: readonly Class[]): Value[] {
    return classes.map((each) => this.random.pick(this.variables.filter((value) => value.class === each)));
  }

  private compute(opcode: Opcode, each: Class, inputs: readonly Value[], constant = 0): Value {
    const value = this.fresh(each);
    this.emit(opcode, [value], inputs, constant);
    return value;
  }

  private constant(number: number): Value {
    const value = this.fresh('r', true);
    this.emit('constant', [value], [], number);
    return value;
  }

  private fresh(each: Class, isConstant = false): Value {
    return { name: `v${this.valueCount++}`, class: each, isConstant };
  }

  private emit(opcode: Opcode, outputs: readonly Value[], inputs: readonly Value[], constant = 0): void {
    this.blocks[this.blocks.length - 1].push({ opcode, outputs: [...outputs], inputs, constant });
  }

  private end(opcode: Opcode, inputs: readonly Value[], targets: readonly number[]): void {
    this.blocks[this.blocks.length - 1].push({ opcode, outputs: [], inputs, constant: 0, targets });
    this.blocks.push([]);
  }
}
