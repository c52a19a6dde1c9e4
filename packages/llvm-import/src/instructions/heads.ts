/**
 * An instruction's head is all that stands before its first operand, such as `load i8, ptr`. Each spelling of one is
 * parsed once, to a function that reads the rest.
 */
import { freeze } from '../function/freeze.js';
import type { FunctionReader, InstructionReader } from '../function/function-reader.js';
import { readNextValue, readTypedValue } from '../function/operands.js';
import type { ModuleReader } from '../module/module-reader.js';
import { skipFlags } from '../syntax/attributes.js';
import { Phrases } from '../syntax/phrases.js';
import { Token } from '../syntax/scanner.js';
import { readExtractValue, readInsertValue } from './aggregates.js';
import { isBinaryOperator, isCast, negate, select } from './arithmetic.js';
import { readAtomicUpdate, readCompareExchange, readFence } from './atomics.js';
import { callHead } from './calls.js';
import { binaryHead, castHead, compareHead } from './computations.js';
import { acceptTerminatorHead, phiHead } from './control.js';
import { readLandingPad } from './exceptions.js';
import { allocaHead, elementAddressHead, loadHead, storeHead } from './memory.js';
import { extractLane, insertLane, readMask, shuffle } from './vectors.js';

export enum Role {
  Phi,
  Instruction,
  Terminator,
}

interface Head {
  readonly role: Role;
  readonly read: InstructionReader;
}

/** Those that are `named` start at the `=`. */
export type Heads = Readonly<Record<'named' | 'unnamed', Phrases<Head>>>;

const FUNCLET_OPCODES = ['catchswitch', 'catchpad', 'catchret', 'cleanuppad', 'cleanupret'];
const REFUSALS: ReadonlyMap<string, string> = new Map([
  ...FUNCLET_OPCODES.map((opcode) => [opcode, `the exceptions of Windows (\`${opcode}\`) are not supported`] as const),
  ['va_arg', 'the `va_arg` instruction is not supported: clang expands it for both targets'],
  ['addrspacecast', 'address spaces are not supported'],
]);

const readThree = (reader: FunctionReader) =>
  [readTypedValue(reader), readNextValue(reader), readNextValue(reader)] as const;

/** The instructions whose head is their opcode alone. */
const RARER_INSTRUCTIONS: ReadonlyMap<string, InstructionReader> = new Map<string, InstructionReader>([
  ['select', (reader) => select(reader.emit, ...readThree(reader))],
  ['fneg', (reader) => negate(reader.emit, readTypedValue(reader))],
  ['freeze', (reader) => freeze(reader, readTypedValue(reader))],
  ['extractvalue', readExtractValue],
  ['insertvalue', readInsertValue],
  ['extractelement', (reader) => extractLane(reader.emit, readTypedValue(reader), readNextValue(reader))],
  ['insertelement', (reader) => insertLane(reader.emit, ...readThree(reader))],
  ['shufflevector', (reader) => shuffle(reader.emit, readTypedValue(reader), readNextValue(reader), readMask(reader))],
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
  const endsBlock = module.scanner.word === 'invoke' || module.scanner.word === 'callbr';
  return { role: endsBlock ? Role.Terminator : Role.Instruction, read: instructionHead(module) };
}

function instructionHead(module: ModuleReader): InstructionReader {
  const { scanner } = module;
  if (!scanner.at(Token.Word)) throw scanner.expected('an instruction');
  const { word: opcode, start } = scanner;
  scanner.advance();
  const isDisjoint = scanner.at(Token.Word) && scanner.word === 'disjoint';
  skipFlags(scanner);
  if (opcode === 'getelementptr') return elementAddressHead(module);
  if (opcode === 'load') return loadHead(module);
  if (opcode === 'store') return storeHead(module);
  if (opcode === 'alloca') return allocaHead(module);
  if (opcode === 'icmp' || opcode === 'fcmp') return compareHead(module, opcode);
  if (['call', 'tail', 'musttail', 'notail', 'invoke', 'callbr'].includes(opcode)) return callHead(module, opcode);
  if (isBinaryOperator(opcode)) return binaryHead(module, opcode, isDisjoint);
  if (isCast(opcode)) return castHead(module, opcode);
  const read = RARER_INSTRUCTIONS.get(opcode);
  if (read !== undefined) return read;
  throw scanner.error(REFUSALS.get(opcode) ?? `the instruction \`${opcode}\` is not supported`, start);
}
