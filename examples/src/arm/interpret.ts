/** Runs a program with no registers. Each value is a list of unsigned words, lowest first. */
import type { Operation, Program, Value } from './program.js';

type Words = readonly number[];

const wordsOf = ({ buffer }: { buffer: ArrayBuffer }): Words => [...new Uint32Array(buffer)];
const bytesOf = (words: Words): Uint8Array => new Uint8Array(Uint32Array.from(words).buffer);
const long = ([low, high]: Words): bigint => (BigInt(high) << 32n) | BigInt(low);
const sums = (a: Words, b: Words): Words => a.map((word, lane) => (word + b[lane]) >>> 0);

/** What it prints. */
export function interpret(program: Program): string {
  const memory = [0, 0, 0, 0];
  let printed = '';

  function run(callee: number, parameters: Words[]): Words[] {
    const values = new Map<Value, Words>();
    for (let block = 0; ;) {
      for (const operation of program[callee][block]) {
        const inputs = operation.inputs.map((value) => values.get(value) ?? []);
        if (operation.opcode === 'return') return inputs;
        const results = perform(operation, inputs, parameters);
        operation.outputs.forEach((value, index) => values.set(value, results[index]));
        block = operation.targets?.[inputs[0]?.[0] === 0 ? 1 : 0] ?? block;
      }
    }
  }

  function perform({ opcode, constant }: Operation, inputs: Words[], parameters: Words[]): Words[] {
    const [a, b, c] = inputs;
    switch (opcode) {
      case 'constant':
      case 'memory':
        return [[constant]];
      case 'copy':
      case 'toSingle':
      case 'fromSingle':
        return [a];
      case 'add':
      case 'addDoubles':
      case 'addQuads':
        return [sums(a, b)];
      case 'mix':
        return [[(a[0] ^ ((b[0] >>> 7) | (b[0] << 25))) >>> 0]];
      case 'multiplyLong':
        return [wordsOf(BigUint64Array.of(BigInt(a[0]) * BigInt(b[0])))];
      case 'addLong':
        return [wordsOf(BigUint64Array.of(long(a) + long(b)))];
      case 'half':
      case 'lane':
        return [[a[constant]]];
      case 'toFloat':
        return [wordsOf(Float32Array.of(a[0] | 0))];
      case 'toDouble':
        return [wordsOf(Float64Array.of(a[0] | 0))];
      case 'join':
        return [[...a, ...b]];
      case 'separate':
        return [[a[0]], [a[1]]];
      case 'splat':
        return [[...a, ...a, ...a, ...a]];
      case 'addPairwise':
        return [sums([a[0], a[2]], [a[1], a[3]])];
      case 'setLane':
      case 'setHalf':
        return [a.toSpliced(constant * b.length, b.length, ...b)];
      case 'lookUp': {
        const table = bytesOf([...a, ...b, ...c]);
        return [wordsOf(bytesOf(inputs[3]).map((index) => table[index >> 3] ?? 0))];
      }
      case 'loadTwo':
        return [[memory[constant * 2]], [memory[constant * 2 + 1]]];
      case 'storeTwo':
        memory.splice(constant * 2, 2, b[0], c[0]);
        return [];
      case 'loadAlternate':
        return [
          [memory[0], memory[2]],
          [memory[1], memory[3]],
        ];
      case 'compare':
        return [[Number((a[0] | 0) < (b[0] | 0))]];
      case 'select':
        return [a[0] === 1 ? b : c];
      case 'parameters':
        return parameters;
      case 'call':
        return run(constant, inputs);
      case 'print':
        printed += `${a[0].toString(16).padStart(8, '0')} `;
        return [];
      case 'jump':
      case 'branch':
      case 'return':
        return [];
    }
  }

  run(0, []);
  return printed;
}
