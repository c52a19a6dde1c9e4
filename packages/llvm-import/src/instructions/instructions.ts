/** Reads one instruction that is neither a phi nor a terminator, and hands its operands to its subject's file. */
import type { FunctionReader } from '../function/function-reader.js';
import { readNextValue, readTypedValue, readValue } from '../function/operands.js';
import type { Value } from '../function/value.js';
import { acceptOperandComma, skipFlags } from '../syntax/attributes.js';
import { Token } from '../syntax/scanner.js';
import { elementAddress } from './addresses.js';
import { readExtractValue, readInsertValue } from './aggregates.js';
import { binary, cast, compare, freeze, isBinaryOperator, isCast, negate, select } from './arithmetic.js';
import { readAtomicUpdate, readCompareExchange, readFence } from './atomics.js';
import { readCall } from './calls.js';
import { exceptionRefusal, readLandingPad } from './exceptions.js';
import { readAlloca, readLoad, readStore } from './memory.js';
import { extractLane, insertLane, shuffle } from './vectors.js';

const EXCEPTION_OPCODES = ['invoke', 'catchswitch', 'catchpad', 'catchret', 'cleanuppad', 'cleanupret'];
const REFUSALS: ReadonlyMap<string, string> = new Map([
  ...EXCEPTION_OPCODES.map((opcode) => [opcode, exceptionRefusal(opcode)] as const),
  ['callbr', 'inline assembly (asm goto) is not supported'],
  ['va_arg', 'the `va_arg` instruction is not supported: clang expands it for both targets'],
  ['addrspacecast', 'address spaces are not supported'],
]);

export function readInstruction(reader: FunctionReader): Value | undefined {
  const { scanner, emit } = reader;
  if (!scanner.at(Token.Word)) throw scanner.expected('an instruction');
  const { word: opcode, start } = scanner;
  scanner.advance();
  skipFlags(scanner);
  switch (opcode) {
    case 'getelementptr':
      return readElementAddress(reader);
    case 'load':
      return readLoad(reader);
    case 'store':
      return readStore(reader);
    case 'icmp':
    case 'fcmp': {
      const predicate = scanner.word;
      scanner.advance();
      const left = readTypedValue(reader);
      return compare(reader, opcode, predicate, left, readSecondOperand(reader, left));
    }
    case 'call':
      return readCall(reader);
    case 'tail':
    case 'musttail':
    case 'notail':
      scanner.expectWord('call');
      skipFlags(scanner);
      return readCall(reader, opcode);
    case 'select':
      return select(emit, readTypedValue(reader), readNextValue(reader), readNextValue(reader));
    case 'alloca':
      return readAlloca(reader);
    case 'fneg':
      return negate(emit, readTypedValue(reader));
    case 'freeze':
      return freeze(emit, readTypedValue(reader));
    case 'extractvalue':
      return readExtractValue(reader);
    case 'insertvalue':
      return readInsertValue(reader);
    case 'extractelement':
      return extractLane(emit, readTypedValue(reader), readNextValue(reader));
    case 'insertelement':
      return insertLane(emit, readTypedValue(reader), readNextValue(reader), readNextValue(reader));
    case 'shufflevector':
      return shuffle(reader, readTypedValue(reader), readNextValue(reader), readNextValue(reader));
    case 'atomicrmw':
      return readAtomicUpdate(reader);
    case 'cmpxchg':
      return readCompareExchange(reader);
    case 'landingpad':
      return readLandingPad(reader);
    case 'fence':
      return readFence(reader);
  }
  if (isBinaryOperator(opcode)) {
    const left = readTypedValue(reader);
    return binary(emit, opcode, left, readSecondOperand(reader, left));
  }
  if (!isCast(opcode))
    throw scanner.error(REFUSALS.get(opcode) ?? `the instruction \`${opcode}\` is not supported`, start);
  const value = readTypedValue(reader);
  scanner.expectWord('to');
  return cast(emit, opcode, value, reader.types.readValueType());
}

function readSecondOperand(reader: FunctionReader, first: Value): Value {
  reader.scanner.expect(Token.Comma);
  return readValue(reader, first.type);
}

function readElementAddress(reader: FunctionReader): Value {
  const subject = reader.types.read();
  const base = readNextValue(reader);
  if (!acceptOperandComma(reader.scanner)) return elementAddress(reader, subject, base, []);
  const indices = [readTypedValue(reader)];
  while (acceptOperandComma(reader.scanner)) indices.push(readTypedValue(reader));
  return elementAddress(reader, subject, base, indices);
}
