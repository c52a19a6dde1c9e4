/** Phis and terminators. */
import { NONE } from '@placement/contracts';
import { type BlockId, isInteger, type LocalId, Op, type SsaOperand } from '@placement/ir';
import { pack } from '../function/convention.js';
import type { FunctionReader, InstructionReader } from '../function/function-reader.js';
import { readOperand, readPointer, readScalar } from '../function/operands.js';
import { storeValue } from '../function/transfers.js';
import type { ScalarOrValue } from '../function/value.js';
import { readAttachedNode, readAttachmentKind, skipFlags } from '../syntax/attributes.js';
import { expectType } from '../syntax/constants.js';
import { Token } from '../syntax/scanner.js';
import type { TextReader } from '../syntax/type-reader.js';
import { type LlvmType, partTypesOf } from '../syntax/types.js';
import { readResume } from './exceptions.js';

/** There is a phi for each part. */
export function phiHead({ scanner, types }: TextReader): InstructionReader {
  skipFlags(scanner);
  const type = types.readValueType();
  const partTypes = partTypesOf(type);
  scanner.expect(Token.OpenBracket);
  return (reader) => {
    const { ssa, emit } = reader;
    const values: ScalarOrValue[] = [];
    const blocks = readIncoming(reader, type, values);
    const parts: LocalId[] = [];
    for (let part = 0; part < partTypes.length; part++) {
      parts.push(ssa.addLocal(partTypes[part]));
      const phi = emit.blank(Op.Phi, parts[part], blocks.length, blocks.length);
      for (let index = 0; index < blocks.length; index++) {
        const value = values[index];
        ssa.setOperand(phi, index, typeof value === 'number' ? value : value.parts[part]);
        ssa.setTarget(phi, index, blocks[index]);
      }
    }
    return type.kind === 'scalar' ? parts[0] : { type, parts };
  };
}

/** Gives each predecessor once, and adds its value to `values`. */
function readIncoming(reader: FunctionReader, type: LlvmType, values: ScalarOrValue[]): BlockId[] {
  const { scanner, scope } = reader;
  const { emit } = reader;
  const blocks: BlockId[] = [];
  // A constant expression must be computed before any of the edges, and the entry block comes before them all.
  const own = emit.block;
  emit.block = 0;
  emit.following = reader.ssa.terminatorOf(0);
  scope.inPhi = true;
  for (;;) {
    const value = readOperand(reader, type);
    scanner.expect(Token.Comma);
    const block = reader.labels.readUse();
    scanner.expect(Token.CloseBracket);
    if (reader.labels.isNewSource(block, emit.position)) {
      blocks.push(block);
      values.push(value);
    }
    if (!scanner.atCommaBeforeOperand()) break;
    scanner.advance();
    scanner.expect(Token.OpenBracket);
  }
  scope.inPhi = false;
  emit.atEnd(own);
  return blocks;
}

export function acceptTerminatorHead(text: TextReader): InstructionReader | undefined {
  const { scanner, types } = text;
  if (scanner.at(Token.Label) || scanner.at(Token.CloseBrace))
    throw scanner.error('the block before has no terminator');
  if (scanner.acceptWord('ret')) return readReturn;
  if (scanner.acceptWord('switch')) return readSwitch;
  if (scanner.acceptWord('unreachable')) return ({ emit }) => void emit.unreachable();
  if (scanner.acceptWord('indirectbr')) return readIndirectJump;
  if (scanner.acceptWord('resume')) return readResume;
  if (!scanner.acceptWord('br')) return undefined;
  if (scanner.acceptWord('label')) return ({ emit, labels }) => void emit.jump(labels.readUse());
  expectType(text, types.boolean);
  return readBranch;
}

function readNextTarget(reader: FunctionReader): BlockId {
  reader.module.labelAfterComma.read();
  return reader.labels.readUse();
}

function readBranch(reader: FunctionReader): undefined {
  const condition = readScalar(reader, reader.types.boolean);
  const whenTrue = readNextTarget(reader);
  const whenFalse = readNextTarget(reader);
  reader.emit.branch(condition, whenTrue, whenFalse, readProbability(reader));
}

function readProbability({ scanner, module, notes }: FunctionReader): number | undefined {
  let probability: number | undefined;
  while (scanner.accept(Token.Comma)) {
    const kind = readAttachmentKind(scanner);
    const node = kind === 'prof' ? scanner.readName(Token.Metadata, 'a metadata node') : readAttachedNode(scanner);
    if (kind === 'prof') probability = module.annotations.probabilities.get(node);
    notes?.noteAttachment(kind, node);
  }
  return probability;
}

function readReturn(reader: FunctionReader): undefined {
  const { emit, resultAddress } = reader;
  const { type, attributes } = reader.body.convention.result;
  const values: SsaOperand[] = [];
  expectType(reader, type);
  if (resultAddress !== NONE) storeValue(emit, readOperand(reader, type), resultAddress, 'plain');
  else if (type !== reader.types.void) pack(emit, readOperand(reader, type), attributes, values);
  emit.return(values);
}

function readSwitch(reader: FunctionReader): undefined {
  const { scanner, emit } = reader;
  const type = reader.types.readValueType();
  if (type.kind !== 'scalar' || !isInteger(type.scalar)) throw emit.error(`\`switch\` does not apply to ${type.name}`);
  const value = readScalar(reader, type);
  const otherwise = readNextTarget(reader);
  const cases: SsaOperand[] = [];
  const targets: BlockId[] = [];
  scanner.expect(Token.OpenBracket);
  while (!scanner.accept(Token.CloseBracket)) {
    const start = scanner.start;
    expectType(reader, type);
    const constant = readScalar(reader, type);
    if (emit.ssa.integerOf(constant) === undefined) throw scanner.error('a case is a constant integer', start);
    cases.push(constant);
    targets.push(readNextTarget(reader));
  }
  emit.switch(value, otherwise, cases, targets);
}

function readIndirectJump(reader: FunctionReader): undefined {
  const { scanner, emit } = reader;
  const address = readPointer(reader);
  const targets = new Set<BlockId>();
  scanner.expect(Token.Comma);
  scanner.expect(Token.OpenBracket);
  if (scanner.acceptWord('label')) targets.add(reader.labels.readUse());
  else if (!scanner.at(Token.CloseBracket)) throw scanner.expected('`label`');
  while (!scanner.accept(Token.CloseBracket)) targets.add(readNextTarget(reader));
  if (targets.size === 0) emit.unreachable();
  else emit.indirectJump(address, [...targets]);
}
