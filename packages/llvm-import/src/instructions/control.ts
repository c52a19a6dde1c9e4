/** Phis and terminators. Their blocks are the scope's provisional numbers until the function ends. */
import {
  isInteger,
  type BlockId,
  type Branch,
  type Operand,
  type Phi,
  type Switch,
  type Terminator,
} from '@placement/ir';
import { pack } from '../function/convention.js';
import type { FunctionReader } from '../function/function-reader.js';
import { readPointer, readTypedValue, readValue, readValueOfType } from '../function/operands.js';
import { storeValue } from '../function/transfers.js';
import { constantIntegerOf, type Value } from '../function/value.js';
import { acceptOperandComma, skipAttachment, skipFlags } from '../syntax/attributes.js';
import { expectType } from '../syntax/constants.js';
import { Token } from '../syntax/scanner.js';
import { partTypesOf } from '../syntax/types.js';
import { readResume } from './exceptions.js';

/** Up to this many predecessors, a search for a repeated one is cheaper than a set. */
const FEW_PREDECESSORS = 16;

/** Adds a phi for each part. */
export function readPhi(reader: FunctionReader, phis: Phi[]): Value {
  const { scanner, emit, scope } = reader;
  skipFlags(scanner);
  const type = reader.types.readValueType();
  const blocks: BlockId[] = [];
  // All parts of the first value, then all of the second, and so on.
  const incoming: Operand[] = [];
  let seen: Set<BlockId> | undefined;
  // A constant expression must be computed before any of the edges, and the entry block comes before them all.
  const own = emit.instructions;
  emit.instructions = reader.blocks[0].instructions;
  scope.inPhi = true;
  do {
    scanner.expect(Token.OpenBracket);
    const value = readValue(reader, type);
    scanner.expect(Token.Comma);
    const block = scope.readLabel();
    scanner.expect(Token.CloseBracket);
    if (blocks.length === FEW_PREDECESSORS) seen ??= new Set(blocks);
    if (seen === undefined ? blocks.includes(block) : seen.has(block)) continue;
    seen?.add(block);
    blocks.push(block);
    for (let part = 0; part < value.parts.length; part++) incoming.push(value.parts[part]);
  } while (acceptOperandComma(scanner));
  scope.inPhi = false;
  emit.instructions = own;

  const partTypes = partTypesOf(type);
  const parts: Operand[] = [];
  for (let part = 0; part < partTypes.length; part++) {
    const result = emit.newLocal(partTypes[part]);
    const values = incoming.slice(0, blocks.length);
    for (let index = 0; index < values.length; index++) values[index] = incoming[index * partTypes.length + part];
    phis.push({ kind: 'phi', result, blocks: blocks.slice(), values, position: emit.position });
    parts.push(result);
  }
  return { type, parts };
}

const TERMINATORS: ReadonlyMap<string, (reader: FunctionReader) => Terminator> = new Map([
  ['br', readBranch],
  ['ret', readReturn],
  ['resume', readResume],
  ['switch', readSwitch],
  ['indirectbr', readIndirectJump],
  ['unreachable', ({ emit }) => ({ kind: 'unreachable', position: emit.position })],
]);

export function acceptTerminator(reader: FunctionReader): Terminator | undefined {
  const scanner = reader.scanner;
  if (scanner.at(Token.Label) || scanner.at(Token.CloseBrace))
    throw scanner.error('the block before has no terminator');
  const read = TERMINATORS.get(scanner.word);
  if (read === undefined) return undefined;
  scanner.advance();
  return read(reader);
}

function readTarget({ scanner, scope }: FunctionReader): BlockId {
  scanner.expectWord('label');
  return scope.readLabel();
}

function readNextTarget(reader: FunctionReader): BlockId {
  reader.scanner.expect(Token.Comma);
  return readTarget(reader);
}

function readBranch(reader: FunctionReader): Terminator {
  const scanner = reader.scanner;
  const position = reader.emit.position;
  if (scanner.word === 'label') return { kind: 'jump', target: readTarget(reader), position };
  const condition = readValueOfType(reader, reader.types.boolean).parts[0];
  const whenTrue = readNextTarget(reader);
  const whenFalse = readNextTarget(reader);
  const branch: Branch = { kind: 'branch', condition, whenTrue, whenFalse, probability: undefined, position };
  while (scanner.accept(Token.Comma)) {
    if (scanner.at(Token.Metadata) && scanner.name === 'prof') {
      scanner.advance();
      reader.module.annotations.noteWeights(branch, scanner.readName(Token.Metadata, 'a metadata node'));
    } else skipAttachment(scanner);
  }
  return branch;
}

function readReturn(reader: FunctionReader): Terminator {
  const { emit, resultAddress } = reader;
  const { type, attributes } = reader.convention.result;
  const values: Operand[] = [];
  expectType(reader.module, type);
  if (resultAddress !== undefined) storeValue(emit, readValue(reader, type), resultAddress, 'plain');
  else if (type !== reader.types.void) pack(emit, readValue(reader, type), attributes, values);
  return { kind: 'return', values, position: emit.position };
}

function readSwitch(reader: FunctionReader): Terminator {
  const { scanner, emit } = reader;
  const { type, parts } = readTypedValue(reader);
  if (type.kind !== 'scalar' || !isInteger(type.scalar)) throw emit.error(`\`switch\` does not apply to ${type.name}`);
  const otherwise = readNextTarget(reader);
  const cases: Switch['cases'] = [];
  scanner.expect(Token.OpenBracket);
  while (!scanner.accept(Token.CloseBracket)) {
    const start = scanner.start;
    const value = constantIntegerOf(readValueOfType(reader, type).parts[0]);
    if (value === undefined) throw scanner.error('a case is a constant integer', start);
    cases.push({ value, target: readNextTarget(reader) });
  }
  return { kind: 'switch', value: parts[0], cases, otherwise, position: emit.position };
}

function readIndirectJump(reader: FunctionReader): Terminator {
  const scanner = reader.scanner;
  const position = reader.emit.position;
  const address = readPointer(reader);
  const targets = new Set<BlockId>();
  scanner.expect(Token.Comma);
  scanner.expect(Token.OpenBracket);
  while (!scanner.accept(Token.CloseBracket))
    targets.add(targets.size > 0 ? readNextTarget(reader) : readTarget(reader));
  if (targets.size === 0) return { kind: 'unreachable', position };
  return { kind: 'indirectJump', address, targets: [...targets], position };
}
