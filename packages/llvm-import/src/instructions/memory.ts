import { type Access, isInteger, Op, type SsaOperand, StepTrait } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';
import type { FunctionReader, InstructionReader } from '../function/function-reader.js';
import { readOperand, readScalar, readTrailer, readTypedValue, readValue } from '../function/operands.js';
import { loadValue, storeValue } from '../function/transfers.js';
import type { ScalarOrValue, Value } from '../function/value.js';
import { expectType } from '../syntax/constants.js';
import { Token } from '../syntax/scanner.js';
import type { TextReader } from '../syntax/type-reader.js';
import type { LlvmType } from '../syntax/types.js';
import { elementAddress, scalarAddress } from './addresses.js';
import { readAtomicLoad, readAtomicStore } from './atomics.js';

export function loadHead(text: TextReader): InstructionReader {
  const { scanner, types } = text;
  const { pointer } = types;
  const atomic = scanner.acceptWord('atomic');
  const access = scanner.acceptWord('volatile') ? 'volatile' : 'plain';
  const type = types.readValueType();
  scanner.expect(Token.Comma);
  expectType(text, pointer);
  if (atomic) return (reader) => readAtomicLoad(reader, type, readScalar(reader, pointer));
  if (type.kind === 'vector') return (reader) => readVectorLoad(reader, type, readScalar(reader, pointer), access);
  if (type.kind !== 'scalar') return (reader) => loadValue(reader.emit, type, readScalar(reader, pointer), access);
  return (reader) => reader.emit.load(type.scalar, readScalar(reader, pointer), access);
}

function readVectorLoad(reader: FunctionReader, type: LlvmType, address: SsaOperand, access: Access): Value {
  const value = loadValue(reader.emit, type, address, access);
  if ((readTrailer(reader) ?? type.align) >= 16) reader.ssa.setTraits(reader.emit.latest, StepTrait.Aligned);
  return value;
}

export function storeHead({ scanner, types }: TextReader): InstructionReader {
  const atomic = scanner.acceptWord('atomic');
  const access = scanner.acceptWord('volatile') ? 'volatile' : 'plain';
  const type = types.readValueType();
  if (atomic) return (reader) => readAtomicStore(reader, readValue(reader, type), readNextPointer(reader));
  return (reader): undefined => storeValue(reader.emit, readOperand(reader, type), readNextPointer(reader), access);
}

function readNextPointer(reader: FunctionReader): SsaOperand {
  reader.module.pointerAfterComma.read();
  return readScalar(reader, reader.types.pointer);
}

export function elementAddressHead({ scanner, types }: TextReader): InstructionReader {
  const subject = types.read();
  scanner.expect(Token.Comma);
  const baseType = types.readValueType();
  const isInBytes = subject.size === 1 && baseType === types.pointer;
  return (reader) => {
    const { emit } = reader;
    const base = readOperand(reader, baseType);
    const indices: ScalarOrValue[] = [];
    let isPlain = baseType === types.pointer;
    while (scanner.atCommaBeforeOperand()) {
      const type = reader.module.typeAfterComma.read();
      isPlain &&= type.kind === 'scalar' && isInteger(type.scalar);
      if (isInBytes && indices.length === 0 && type.name === 'i64' && scanner.atShortInteger()) {
        // By far the commonest, and as the only index it needs no constant.
        const offset = Number(scanner.readName(Token.Integer, 'an offset'));
        if (!scanner.atCommaBeforeOperand()) return emit.offset(base as SsaOperand, offset);
        indices.push(emit.integer('i64', offset));
      } else indices.push(readOperand(reader, type));
    }
    return isPlain
      ? scalarAddress(emit, subject, base as SsaOperand, indices as SsaOperand[])
      : elementAddress(reader, subject, base, indices);
  };
}

export function allocaHead({ types }: TextReader): InstructionReader {
  const type = types.read();
  return (reader) => {
    const { emit, ssa } = reader;
    const count = readCount(reader);
    const align = readTrailer(reader) ?? type.align;
    const constant = ssa.integerOf(count);
    const bytes = Number(constant ?? -1) * type.size;
    const isFixed = emit.block === 0 && constant !== undefined && bytes >= 0 && Number.isSafeInteger(bytes);
    const address = isFixed ? emit.reserve(bytes, align) : emit.alloca(sizeOf(emit, type, count), align);
    reader.stackObjects[address] = isFixed ? Op.Reserve : Op.Alloca;
    reader.protector?.noteObject(ssa, emit.latest, type, constant);
    return address;
  };
}

function sizeOf(emit: Emitter, { size }: LlvmType, count: SsaOperand): SsaOperand {
  const constant = emit.ssa.integerOf(count);
  if (constant !== undefined) return emit.integer('i64', constant * BigInt(size));
  return size === 1 ? count : emit.binary(Op.Mul, count, emit.integer('i64', size));
}

function readCount(reader: FunctionReader): SsaOperand {
  const { scanner, emit } = reader;
  const comma = scanner.start;
  if (!scanner.accept(Token.Comma) || scanner.atWord('align') || scanner.at(Token.Metadata)) {
    if (scanner.start !== comma) scanner.seek(comma);
    return emit.integer('i64', 1);
  }
  const { type, parts } = readTypedValue(reader);
  if (type.kind !== 'scalar' || !isInteger(type.scalar)) throw emit.error('the count is no integer');
  return emit.resize(parts[0], 64);
}
