/**
 * An instruction's head is all that stands before its first operand, such as `load i8, ptr`. Each spelling of one is
 * parsed once, to a function that reads the rest.
 */
import type { InstructionReader } from '../function/function-reader.js';
import { readNextValue, readTypedValue } from '../function/operands.js';
import type { ModuleReader } from '../module/module-reader.js';
import { skipFlags } from '../syntax/attributes.js';
import { Phrases } from '../syntax/phrases.js';
import { Token } from '../syntax/scanner.js';
import { readExtractValue, readInsertValue } from './aggregates.js';
import { freeze, isBinaryOperator, isCast, negate } from './arithmetic.js';
import { readAtomicUpdate, readCompareExchange, readFence } from './atomics.js';
import { callHead } from './calls.js';
import { binaryHead, castHead, compareHead, selectHead } from './computations.js';
import { acceptTerminatorHead, phiHead } from './control.js';
import { exceptionRefusal, readLandingPad } from './exceptions.js';
import { allocaHead, elementAddressHead, loadHead, storeHead } from './memory.js';
import { extractLane, insertLane, shuffle } from './vectors.js';

export enum Role {
  Phi,
  Instruction,
  Terminator,
}

interface Head {
  readonly role: Role;
  readonly read: InstructionReader;
}

export interface Heads {
  /** These start at the `=` after a name. */
  readonly named: Phrases<Head>;
  readonly unnamed: Phrases<Head>;
}

const EXCEPTION_OPCODES = ['invoke', 'catchswitch', 'catchpad', 'catchret', 'cleanuppad', 'cleanupret'];
const REFUSALS: ReadonlyMap<string, string> = new Map([
  ...EXCEPTION_OPCODES.map((opcode) => [opcode, exceptionRefusal(opcode)] as const),
  ['callbr', 'inline assembly (asm goto) is not supported'],
  ['va_arg', 'the `va_arg` instruction is not supported: clang expands it for both targets'],
  ['addrspacecast', 'address spaces are not supported'],
]);

/** The instructions whose head is their opcode alone. */
const RARER_INSTRUCTIONS: ReadonlyMap<string, InstructionReader> = new Map<string, InstructionReader>([
  ['fneg', (reader) => negate(reader.emit, readTypedValue(reader))],
  ['freeze', (reader) => freeze(reader.emit, readTypedValue(reader))],
  ['extractvalue', readExtractValue],
  ['insertvalue', readInsertValue],
  ['extractelement', (reader) => extractLane(reader.emit, readTypedValue(reader), readNextValue(reader))],
  [
    'insertelement',
    (reader) => insertLane(reader.emit, readTypedValue(reader), readNextValue(reader), readNextValue(reader)),
  ],
  ['shufflevector', (reader) => shuffle(reader, readTypedValue(reader), readNextValue(reader), readNextValue(reader))],
  ['atomicrmw', readAtomicUpdate],
  ['cmpxchg', readCompareExchange],
  ['landingpad', readLandingPad],
  ['fence', readFence],
]);

export function headsOf(module: ModuleReader): Heads {
  const { scanner } = module;
  return {
    named: new Phrases(scanner, () => {
      scanner.expect(Token.Equals);
      return readHead(module);
    }),
    unnamed: new Phrases(scanner, () => {
      const read = acceptTerminatorHead(module);
      return read === undefined ? readHead(module) : { role: Role.Terminator, read };
    }),
  };
}

function readHead(module: ModuleReader): Head {
  if (module.scanner.acceptWord('phi')) return { role: Role.Phi, read: phiHead(module) };
  return { role: Role.Instruction, read: instructionHead(module) };
}

function instructionHead(module: ModuleReader): InstructionReader {
  const { scanner } = module;
  if (!scanner.at(Token.Word)) throw scanner.expected('an instruction');
  const { word: opcode, start } = scanner;
  scanner.advance();
  skipFlags(scanner);
  switch (opcode) {
    case 'getelementptr':
      return elementAddressHead(module);
    case 'load':
      return loadHead(module);
    case 'store':
      return storeHead(module);
    case 'icmp':
    case 'fcmp':
      return compareHead(module, opcode);
    case 'call':
      return callHead(module, '');
    case 'tail':
    case 'musttail':
    case 'notail':
      scanner.expectWord('call');
      skipFlags(scanner);
      return callHead(module, opcode);
    case 'select':
      return selectHead(module);
    case 'alloca':
      return allocaHead(module);
  }
  if (isBinaryOperator(opcode)) return binaryHead(module, opcode);
  if (isCast(opcode)) return castHead(module, opcode);
  const read = RARER_INSTRUCTIONS.get(opcode);
  if (read !== undefined) return read;
  throw scanner.error(REFUSALS.get(opcode) ?? `the instruction \`${opcode}\` is not supported`, start);
}
