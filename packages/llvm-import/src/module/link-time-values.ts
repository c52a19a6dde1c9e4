/** Evaluates the scalars of initialisers to what a relocation can express: `to - from + addend`. */
import { bitsOf, float, integer, isFloat, symbolAddress } from '@placement/ir';
import type { BlockAddress, DataItem, LaneType, SymbolAddress } from '@placement/ir';
import { readExpression, readLiteral, type Expression, type ScalarConstant } from '../syntax/constants.js';
import type { TextReader } from '../syntax/type-reader.js';
import { memberTypeOf, type LlvmType } from '../syntax/types.js';
import type { SymbolTable } from './symbol-table.js';

export interface ConstantReader extends TextReader {
  readonly symbols: SymbolTable;
}

export type LinkTimeValue = Exclude<DataItem, { kind: 'bytes' | 'zeros' }>;

type Place = SymbolAddress | BlockAddress;

interface Sum {
  to: Place | undefined;
  from: Place | undefined;
  addend: bigint;
}

const NOT_RELOCATABLE = 'the linker cannot compute this initialiser';

/** Reads a number, a keyword or an address. Gives `undefined` at anything else. */
export function acceptConstant({ scanner, symbols }: ConstantReader, type: LaneType): ScalarConstant | undefined {
  return (type === 'ptr' ? symbols.acceptAddress() : undefined) ?? readLiteral(scanner, type);
}

export function readLinkTimeValue(reader: ConstantReader, type: LlvmType): LinkTimeValue {
  const start = reader.scanner.start;
  if (type.kind !== 'scalar') throw reader.scanner.expected(`a value of type ${type.name}`);
  const literal = acceptConstant(reader, type.scalar) ?? valueOf(readSum(reader, type), type.scalar);
  if (literal === undefined) throw reader.scanner.error(NOT_RELOCATABLE, start);
  if (literal.kind !== 'undefined') return literal;
  return isFloat(type.scalar) ? float(type.scalar, 0) : integer(type.scalar, 0);
}

function valueOf({ to, from, addend }: Sum, type: LaneType): LinkTimeValue | undefined {
  if (isFloat(type)) return undefined;
  if (to === undefined) return from === undefined ? integer(type, addend) : undefined;
  const offset = Number(BigInt.asIntN(64, addend));
  if (!Number.isSafeInteger(offset) || (to.kind === 'blockAddress' && offset !== 0)) return undefined;
  const moved = to.kind === 'symbol' ? symbolAddress(to.symbol, offset) : to;
  if (from === undefined) return bitsOf(type) === 64 ? moved : undefined;
  return type === 'i32' || type === 'i64' ? { kind: 'distance', type, to: moved, from } : undefined;
}

function readSum(reader: ConstantReader, type: LlvmType): Sum {
  const start = reader.scanner.start;
  const literal = type.kind === 'scalar' ? acceptConstant(reader, type.scalar) : undefined;
  if (literal?.kind === 'integer') return { to: undefined, from: undefined, addend: literal.value };
  if (literal?.kind === 'symbol' || literal?.kind === 'blockAddress')
    return { to: literal, from: undefined, addend: 0n };
  const widths: number[] = [];
  const readOperand = (operand: LlvmType): Sum => {
    widths.push(operand.kind === 'scalar' ? bitsOf(operand.scalar) : 0);
    return readSum(reader, operand);
  };
  const sum = literal === undefined ? evaluate(readExpression(reader, type, readOperand), widths[0]) : undefined;
  if (sum === undefined || type.kind !== 'scalar') throw reader.scanner.error(NOT_RELOCATABLE, start);
  return { ...sum, addend: BigInt.asIntN(bitsOf(type.scalar), sum.addend) };
}

function evaluate({ opcode, subject, operands }: Expression<Sum>, operandBits: number): Sum | undefined {
  const [first, ...rest] = operands;
  if (['ptrtoint', 'ptrtoaddr', 'bitcast', 'trunc'].includes(opcode)) return first;
  if (opcode === 'getelementptr') {
    const offset = offsetOf(subject, rest);
    return offset === undefined ? undefined : { ...first, addend: first.addend + offset };
  }
  if (opcode === 'inttoptr') {
    if (operandBits >= 64) return first;
    return isNumber(first) ? { ...first, addend: BigInt.asUintN(operandBits, first.addend) } : undefined;
  }
  if (rest.length !== 1) return undefined;
  if (opcode === 'sub') return add(first, { to: rest[0].from, from: rest[0].to, addend: -rest[0].addend });
  return opcode === 'add' ? add(first, rest[0]) : undefined;
}

function isNumber(sum: Sum): boolean {
  return sum.to === undefined && sum.from === undefined;
}

function add(left: Sum, right: Sum): Sum | undefined {
  if ((left.to && right.to) || (left.from && right.from)) return undefined;
  const [to, from, addend] = [left.to ?? right.to, left.from ?? right.from, left.addend + right.addend];
  const cancels = to?.kind === 'symbol' && from?.kind === 'symbol' && to.symbol === from.symbol;
  return cancels ? { to: undefined, from: undefined, addend } : { to, from, addend };
}

function offsetOf(subject: LlvmType, indices: Sum[]): bigint | undefined {
  if (!indices.every(isNumber)) return undefined;
  let type: LlvmType | undefined = subject;
  let offset = (indices.at(0)?.addend ?? 0n) * BigInt(subject.size);
  for (const { addend: index } of indices.slice(1)) {
    const outer: LlvmType = type;
    type = outer.kind === 'array' ? outer.element : memberTypeOf(outer, Number(index));
    if (type === undefined) return undefined;
    offset += outer.kind === 'struct' ? BigInt(outer.offsets[Number(index)]) : index * BigInt(type.size);
  }
  return offset;
}
