import { bitsOf, bitsOfLanes, floatValue, lanesOfBits, laneTypeOf, printModule, validateModule } from '@placement/ir';
import { typeOf } from '@placement/ir/internal';
import { importLlvm } from './import-llvm.js';

export function read(text) {
  const module = importLlvm({ file: 'a.ll', text });
  validateModule(module);
  return module;
}

/** The module as `.pir` lines, without the header and the indentation. */
export function lines(text, target = 'x86_64') {
  const module = read(`target triple = "${target}-linux-gnu"\n${text}`);
  return printModule(module)
    .split('\n')
    .slice(2)
    .map((line) => line.trim())
    .filter((line) => line !== '');
}

const OPERATORS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shl: (a, b) => a << b,
  lshr: (a, b) => a >> b,
};
const RELATIONS = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
  no: (a, b) => Number.isNaN(a) || Number.isNaN(b),
};

/**
 * Imports a function of one block, and gives a function that runs it. Each value is its unsigned bits,
 * so of the operators only the logical ones suit vectors.
 */
export function straightLine(text) {
  const definition = read(text).symbols.find(({ kind }) => kind === 'function');
  const [{ instructions, terminator }] = definition.blocks;
  const width = (operand) => bitsOf(typeOf(definition, operand));
  const laneWidth = (operand) => bitsOf(laneTypeOf(typeOf(definition, operand)));
  const bitsIn = (constant) =>
    constant.lanes
      ? bitsOfLanes(constant.lanes, laneWidth(constant))
      : (constant.value ?? constant.bits ?? -0x5a5a5a5a5a5a5a5bn);

  return (inputs, memory = []) => {
    const values = new Map(definition.parameters.map((local, index) => [local, inputs[index]]));
    const unsigned = (operand) => BigInt.asUintN(width(operand), values.get(operand) ?? bitsIn(operand));
    const signed = (operand) => BigInt.asIntN(width(operand), unsigned(operand));
    const real = (operand) => floatValue({ type: typeOf(definition, operand), bits: unsigned(operand) });
    const bytes = (address, operand) =>
      Array.from({ length: (width(operand) + 7) >> 3 }, (_, at) => Number(unsigned(address)) + at);
    const lanes = (operand) => lanesOfBits(unsigned(operand), laneWidth(operand), width(operand) / laneWidth(operand));
    const steps = {
      shuffle: ({ left, right, lanes: picked }) =>
        bitsOfLanes(
          picked.map((lane) => [...lanes(left), ...lanes(right)].at(lane)),
          laneWidth(left),
        ),
      intrinsic: ({ name, arguments: [vector, ...rest] }) =>
        ({
          reduce_add: () => lanes(vector).reduce(OPERATORS.add),
          extract_lane: (index) => lanes(vector)[index],
          insert_lane: (lane, index) => bitsOfLanes(lanes(vector).with(Number(index), lane), laneWidth(vector)),
        })[name](...rest.map(unsigned)),
      binary: ({ operator, left, right }) =>
        operator === 'ashr' ? signed(left) >> unsigned(right) : OPERATORS[operator](unsigned(left), unsigned(right)),
      compare({ predicate, left, right }) {
        const view = { f: real, s: signed }[predicate[0]] ?? unsigned;
        return BigInt(RELATIONS[predicate.slice(-2)](view(left), view(right)));
      },
      select: ({ condition, whenTrue, whenFalse }) => unsigned(unsigned(condition) ? whenTrue : whenFalse),
      convert: ({ conversion, value }) => (conversion === 'sext' ? signed(value) : unsigned(value)),
      address: ({ base, index, scale, offset }) =>
        unsigned(base) + (index === undefined ? 0n : signed(index) * BigInt(scale)) + BigInt(offset),
      reserve: () => 1000n,
      load: ({ address, result }) =>
        bytes(address, result).reduceRight((sum, at) => sum * 256n + BigInt(memory[at] ?? 0), 0n),
      store: ({ address, value }) =>
        bytes(address, value).forEach(
          (at, index) => (memory[at] = Number((unsigned(value) >> BigInt(8 * index)) & 255n)),
        ),
    };
    for (const instruction of instructions)
      values.set(instruction.result ?? instruction.results?.[0], steps[instruction.kind](instruction));
    return terminator.values.map(unsigned);
  };
}
