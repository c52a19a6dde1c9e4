import { bitsOf, type AtomicOperator, type Ordering } from '@placement/ir';
import type { FunctionReader } from '../function/function-reader.js';
import { readNextValue, readPointer, readValueOfType } from '../function/operands.js';
import type { Value } from '../function/value.js';
import { readTrailer } from '../syntax/attributes.js';
import { Token } from '../syntax/scanner.js';
import { powerOfTwoAtLeast, type LlvmType, type ScalarType } from '../syntax/types.js';

const ORDERINGS: ReadonlyMap<string, Ordering> = new Map([
  ['unordered', 'relaxed'],
  ['monotonic', 'relaxed'],
  ['acquire', 'acquire'],
  ['release', 'release'],
  ['acq_rel', 'acq_rel'],
  ['seq_cst', 'seq_cst'],
]);
const SPELT_ALIKE: readonly AtomicOperator[] = [
  ...(['xchg', 'add', 'sub', 'and', 'nand', 'or', 'xor', 'umin', 'umax', 'fadd', 'fsub'] as const),
  ...(['fmin', 'fmax', 'fminimum', 'fmaximum', 'uinc_wrap', 'udec_wrap', 'usub_cond', 'usub_sat'] as const),
];
const OPERATORS: ReadonlyMap<string, AtomicOperator> = new Map<string, AtomicOperator>([
  ...SPELT_ALIKE.map((operator) => [operator, operator] as const),
  ['min', 'smin'],
  ['max', 'smax'],
]);

/** Each scope is honoured as the widest, the whole system. */
export function readOrdering({ scanner }: FunctionReader): Ordering {
  if (scanner.acceptWord('syncscope')) scanner.skipNested(Token.OpenParenthesis, Token.CloseParenthesis);
  const ordering = ORDERINGS.get(scanner.word);
  if (ordering === undefined) throw scanner.expected('a memory ordering');
  scanner.advance();
  return ordering;
}

export function requireAtomicType({ emit }: FunctionReader, type: LlvmType): asserts type is ScalarType {
  const bits = type.kind === 'scalar' ? bitsOf(type.scalar) : 0;
  if (bits < 8 || bits !== powerOfTwoAtLeast(bits)) throw emit.error(`atomic access to ${type.name} is not supported`);
}

/** Reads the end of an atomic instruction, and gives what its alignment adds to the IR's. */
export function readAtomicAlignment(
  { scanner }: FunctionReader,
  { size }: ScalarType,
): { unaligned: true } | undefined {
  return (readTrailer(scanner, false) ?? size) < size ? { unaligned: true } : undefined;
}

export function readAtomicUpdate(reader: FunctionReader): Value {
  const { scanner, emit } = reader;
  scanner.acceptWord('volatile');
  const operator = OPERATORS.get(scanner.word);
  if (operator === undefined) throw scanner.error(`\`atomicrmw ${scanner.spelling()}\` is not supported`);
  scanner.advance();
  const address = readPointer(reader);
  const { type, parts } = readNextValue(reader);
  requireAtomicType(reader, type);
  const ordering = readOrdering(reader);
  const mark = readAtomicAlignment(reader, type);
  const [result, value, position] = [emit.newLocal(type.scalar), parts[0], emit.position];
  emit.instructions.push({ kind: 'atomicUpdate', result, operator, address, value, ordering, position, ...mark });
  return { type, parts: [result] };
}

export function readCompareExchange(reader: FunctionReader): Value {
  const { scanner, emit, types } = reader;
  scanner.acceptWord('weak');
  scanner.acceptWord('volatile');
  const address = readPointer(reader);
  const { type, parts } = readNextValue(reader);
  requireAtomicType(reader, type);
  scanner.expect(Token.Comma);
  const [expected, replacement] = [parts[0], readValueOfType(reader, type).parts[0]];
  const ordering = joinOrderings(readOrdering(reader), readOrdering(reader));
  const mark = readAtomicAlignment(reader, type);
  const [result, position] = [emit.newLocal(type.scalar), emit.position];
  emit.instructions.push({
    kind: 'compareExchange',
    result,
    address,
    expected,
    replacement,
    ordering,
    position,
    ...mark,
  });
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
  else emit.instructions.push({ kind: 'fence', ordering, position: emit.position });
}
