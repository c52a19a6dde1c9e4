import {
  type AtomicUpdate,
  bytesOf,
  type FunctionDefinition,
  type Instruction,
  type Operand,
  type Terminator,
  type Type,
} from '@placement/ir';
import { typeOf } from '@placement/ir/internal';
import { binary, compare, convert, intrinsic, JUNK, library, wrap } from './semantics.test-support.js';

/** An address that a test may pass in. The bytes there start as a pattern. */
export const BUFFER = 0x1000n;

export interface Outcome {
  results: bigint[];
  /** Each byte below the frame that was read or written, and what it holds at the end. */
  memory: Map<bigint, bigint>;
}

const FRAME = 0x100000n;
const GUARD = 0x1234_5678_9abc_de00n;

/**
 * Runs one function, before or after lowering. It may call only the libraries. An invoke adds one to the `i32` at its
 * first argument, and then throws its second if that is odd, or else gives its half. An assembly jump gives three times
 * its argument, which also picks the edge. An exception that leaves the function is each of its results.
 */
export function interpret(definition: FunctionDefinition, inputs: bigint[]): Outcome {
  return new Interpreter(definition).run(inputs);
}

class Interpreter {
  private readonly values: bigint[] = [];
  private readonly memory = new Map<bigint, bigint>();
  private thrown = 0n;

  constructor(private readonly definition: FunctionDefinition) {}

  run(inputs: bigint[]): Outcome {
    this.assign(this.definition.parameters, inputs);
    for (let previous = -1, block = 0, steps = 0; steps < 1e5; steps++) {
      const { phis, instructions, terminator } = this.definition.blocks[block];
      const arriving = phis.map((phi) => this.read(phi.values[phi.blocks.indexOf(previous)]));
      phis.forEach((phi, index) => (this.values[phi.result] = arriving[index]));
      for (const instruction of instructions) {
        if (instruction.kind === 'call' && instruction.callee.symbol === '_Unwind_Resume')
          return this.unwind(instruction.arguments[0]);
        const results =
          'result' in instruction ? [instruction.result] : 'results' in instruction ? instruction.results : [];
        this.assign(results, this.execute(instruction));
      }
      if (terminator.kind === 'return') return this.outcome(terminator.values.map(this.read));
      if (terminator.kind === 'resume') return this.unwind(terminator.exception);
      [previous, block] = [block, this.successor(terminator)];
    }
    throw new Error('the function does not end');
  }

  private outcome(results: bigint[]): Outcome {
    return { results, memory: new Map([...this.memory].filter(([address]) => address < FRAME)) };
  }

  private unwind(exception: Operand): Outcome {
    return this.outcome(this.definition.signature.results.map(({ type }) => wrap(type, this.read(exception))));
  }

  private assign(locals: number[], values: bigint[]): void {
    locals.forEach((local, index) => (this.values[local] = wrap(this.typeOf(local), values[index])));
  }

  private typeOf(operand: Operand): Type {
    return typeOf(this.definition, operand);
  }

  private readonly read = (operand: Operand): bigint => {
    if (typeof operand === 'number') return this.values[operand];
    if (operand.kind === 'integer') return wrap(operand.type, operand.value);
    if (operand.kind === 'float') return operand.bits;
    if (operand.kind !== 'blockAddress') return wrap(operand.type, JUNK);
    return BigInt(this.definition.blocks.findIndex((block) => block.name === operand.block));
  };

  private successor(terminator: Terminator): number {
    switch (terminator.kind) {
      case 'jump':
        return terminator.target;
      case 'branch':
        return this.read(terminator.condition) === 1n ? terminator.whenTrue : terminator.whenFalse;
      case 'indirectJump':
        return terminator.targets[terminator.targets.indexOf(Number(this.read(terminator.address)))];
      case 'invoke': {
        const input = (this.thrown = this.read(terminator.arguments[1]));
        this.update(terminator.arguments[0], 'i32', (old) => old + 1n);
        // Where it throws, the registers of its results hold anything. The input's mutable locals are not those.
        const isLost = (local: number) => input % 2n === 0n || !this.definition.locals[local].mutable;
        this.assign(terminator.results.filter(isLost), [input % 2n === 0n ? input / 2n : JUNK]);
        return input % 2n === 0n ? terminator.normal : terminator.unwind;
      }
      case 'assemblyJump': {
        const [input, edges] = [this.read(terminator.arguments[0]), [terminator.next, ...terminator.targets]];
        this.assign(terminator.results, [input * 3n]);
        return edges[Number(input) % edges.length];
      }
      case 'switch': {
        const { value, cases, otherwise } = terminator;
        const found = cases.find((entry) => wrap(this.typeOf(value), entry.value) === this.read(value));
        const isTable = cases.length > 0 && cases.every((entry, index) => entry.value === BigInt(index));
        if (found === undefined && isTable && otherwise === cases[0].target) throw new Error('index outside the table');
        return found?.target ?? otherwise;
      }
      default:
        throw new Error('reached `unreachable`');
    }
  }

  private execute(step: Instruction): bigint[] {
    const { read } = this;
    switch (step.kind) {
      case 'copy':
        return [read(step.value)];
      case 'binary':
        return [binary(step.operator, this.typeOf(step.left), read(step.left), read(step.right))];
      case 'compare':
        return [BigInt(compare(step.predicate, this.typeOf(step.left), read(step.left), read(step.right)))];
      case 'select':
        return [read(read(step.condition) === 1n ? step.whenTrue : step.whenFalse)];
      case 'convert':
        return [convert(step.conversion, this.typeOf(step.value), this.typeOf(step.result), read(step.value))];
      case 'address':
        return [
          read(step.base) +
            (step.index === undefined ? 0n : read(step.index)) * BigInt(step.scale) +
            BigInt(step.offset),
        ];
      case 'reserve':
        return [FRAME * BigInt(step.result + 1)];
      case 'load':
        return [this.load(read(step.address), this.typeOf(step.result))];
      case 'store':
        this.store(read(step.address), this.typeOf(step.value), read(step.value));
        return [];
      case 'atomicUpdate':
        return [this.update(step.address, this.typeOf(step.result), (old) => this.updated(step, old))];
      case 'compareExchange': {
        const exchange = (old: bigint) => (old === read(step.expected) ? read(step.replacement) : old);
        return [this.update(step.address, this.typeOf(step.result), exchange)];
      }
      case 'landingPad':
        return [this.thrown, this.thrown >> 1n];
      case 'intrinsic':
        if (step.name === 'canary_check') return [this.load(read(step.arguments[0]), 'i64') ^ GUARD];
        if (step.name === 'canary_set') this.store(read(step.arguments[0]), 'i64', GUARD);
        if (/^(canary|lifetime)_/.test(step.name)) return [];
        if (step.name.endsWith('_pair')) return this.movePair(step.arguments.map(read));
        if (step.name.startsWith('mem')) return this.writeBytes(step.name === 'memset', step.arguments.map(read));
        return intrinsic(step.name, this.typeOf(step.arguments[0]), step.arguments.map(read));
      case 'call':
        return library((step.callee as { symbol: string }).symbol, step.arguments.map(read));
      default:
        throw new Error(`cannot interpret ${step.kind}`);
    }
  }

  /** A store is given its halves, and a load none. */
  private movePair([address, ...halves]: bigint[]): bigint[] {
    halves.forEach((half, at) => this.store(address + BigInt(8 * at), 'i64', half));
    return halves.length > 0 ? [] : [0n, 8n].map((offset) => this.load(address + offset, 'i64'));
  }

  private writeBytes(isFill: boolean, [destination, source, size]: bigint[]): bigint[] {
    const bytes = Array.from({ length: Number(size) }, (_, at) =>
      isFill ? source : this.load(source + BigInt(at), 'i8'),
    );
    bytes.forEach((byte, at) => this.store(destination + BigInt(at), 'i8', byte));
    return [];
  }

  private updated({ operator, value }: AtomicUpdate, old: bigint): bigint {
    const [type, input] = [this.typeOf(value), this.read(value)];
    if (operator === 'xchg') return input;
    if (operator === 'nand') return ~(old & input);
    return /m(in|ax)/.test(operator) ? intrinsic(operator, type, [old, input])[0] : binary(operator, type, old, input);
  }

  private update(address: Operand, type: Type, change: (old: bigint) => bigint): bigint {
    const old = this.load(this.read(address), type);
    this.store(this.read(address), type, change(old));
    return old;
  }

  private load(address: bigint, type: Type): bigint {
    let value = 0n;
    for (let at = address + BigInt(bytesOf(type) - 1); at >= address; at--) {
      const byte = this.memory.get(at) ?? (at * 167n + 201n) & 255n;
      this.memory.set(at, byte);
      value = (value << 8n) | byte;
    }
    return value;
  }

  private store(address: bigint, type: Type, value: bigint): void {
    for (let byte = 0n; byte < bytesOf(type); byte++) this.memory.set(address + byte, (value >> (8n * byte)) & 255n);
  }
}
