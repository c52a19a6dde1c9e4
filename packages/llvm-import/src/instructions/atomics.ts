import { ATOMIC_OPERATORS, bitsOf, StepTrait } from '@placement/ir';
import type { AtomicOperator, Ordering, SsaOperand } from '@placement/ir';
import type { FunctionReader } from '../function/function-reader.js';
import { readNextValue, readPointer, readScalar, readTrailer } from '../function/operands.js';
import type { Value } from '../function/value.js';
import { expectType } from '../syntax/constants.js';
import { Token } from '../syntax/scanner.js';
import { powerOfTwoAtLeast, type LlvmType, type ScalarType } from '../syntax/types.js';

const ORDERINGS: ReadonlyMap<string, Ordering> = new Map([
  ...['unordered', 'monotonic'].map((word) => [word, 'relaxed'] as const),
  ...(['acquire', 'release', 'acq_rel', 'seq_cst'] as const).map((word) => [word, word] as const),
]);
/** LLVM leaves the `s` out of `smin` and `smax`. */
const OPERATORS: ReadonlyMap<string, AtomicOperator> = new Map(
  ATOMIC_OPERATORS.map((operator) => [operator.replace(/^s(?=m)/, ''), operator]),
);

/** Each scope is honoured as the widest, the whole system. */
function readOrdering({ scanner }: FunctionReader): Ordering {
  if (scanner.acceptWord('syncscope')) scanner.skipNested(Token.OpenParenthesis, Token.CloseParenthesis);
  const ordering = ORDERINGS.get(scanner.word);
  if (ordering === undefined) throw scanner.expected('a memory ordering');
  scanner.advance();
  return ordering;
}

function requireAtomicType({ emit }: FunctionReader, type: LlvmType): asserts type is ScalarType {
  const bits = type.kind === 'scalar' ? bitsOf(type.scalar) : 0;
  if (bits < 8 || bits !== powerOfTwoAtLeast(bits)) throw emit.error(`atomic access to ${type.name} is not supported`);
}

/** Reads the end of an atomic instruction, and marks the latest step if it is not aligned. */
function readAlignment(reader: FunctionReader, { size }: ScalarType): void {
  if ((readTrailer(reader) ?? size) < size) reader.ssa.setTraits(reader.emit.latest, StepTrait.Unaligned);
}

export function readAtomicLoad(reader: FunctionReader, type: LlvmType, address: SsaOperand): SsaOperand {
  requireAtomicType(reader, type);
  const result = reader.emit.load(type.scalar, address, readOrdering(reader));
  readAlignment(reader, type);
  return result;
}

export function readAtomicStore(reader: FunctionReader, { type, parts }: Value, address: SsaOperand): undefined {
  requireAtomicType(reader, type);
  reader.emit.store(address, parts[0], readOrdering(reader));
  readAlignment(reader, type);
}

export function readAtomicUpdate(reader: FunctionReader): SsaOperand {
  const { scanner, emit } = reader;
  scanner.acceptWord('volatile');
  const operator = OPERATORS.get(scanner.word);
  if (operator === undefined) throw scanner.error(`\`atomicrmw ${scanner.spelling()}\` is not supported`);
  scanner.advance();
  const address = readPointer(reader);
  const { type, parts } = readNextValue(reader);
  requireAtomicType(reader, type);
  const result = emit.atomicUpdate(operator, address, parts[0], readOrdering(reader));
  readAlignment(reader, type);
  return result;
}

export function readCompareExchange(reader: FunctionReader): Value {
  const { scanner, emit, types } = reader;
  scanner.acceptWord('weak');
  scanner.acceptWord('volatile');
  const address = readPointer(reader);
  const { type, parts } = readNextValue(reader);
  requireAtomicType(reader, type);
  scanner.expect(Token.Comma);
  expectType(reader, type);
  const [expected, replacement] = [parts[0], readScalar(reader, type)];
  const ordering = joinOrderings(readOrdering(reader), readOrdering(reader));
  const result = emit.compareExchange(address, expected, replacement, ordering);
  readAlignment(reader, type);
  return { type: types.struct([type, types.boolean], false), parts: [result, emit.compare('eq', result, expected)] };
}

/** The weakest ordering that is as strong as both. */
function joinOrderings(success: Ordering, failure: Ordering): Ordering {
  if (failure === 'seq_cst' || success === 'relaxed') return failure;
  return success === 'release' && failure === 'acquire' ? 'acq_rel' : success;
}

export function readFence(reader: FunctionReader): undefined {
  const { scanner, emit } = reader;
  let signalsOnly = false;
  if (scanner.acceptWord('syncscope')) {
    scanner.expect(Token.OpenParenthesis);
    signalsOnly = scanner.readString() === 'singlethread';
    scanner.expect(Token.CloseParenthesis);
  }
  const ordering = readOrdering(reader);
  if (signalsOnly) emit.intrinsic('barrier', []);
  else emit.fence(ordering);
}
