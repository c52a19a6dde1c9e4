import { Constraint, NONE, type ValueId } from '@placement/contracts';
import { bitsOf, isFloat, isLocal, symbolAddress } from '@placement/ir';
import type { Constant, LocalId, Operand, SymbolAddress } from '@placement/ir';
import { integerOf } from '@placement/lowering';
import {
  type LoadConstant,
  type Memory,
  memoryAtBase,
  memoryAtLabel,
  memoryInFrame,
  type Repeatable,
} from '../code.js';
import { FLOAT_MOV, LEA, MOV, VECTOR_XOR } from '../operations.js';
import { type Context, define, plain } from './forms.js';

/** An offset within this of a label or a frame object can't carry the address out of a displacement's reach. */
export const NEAR = 2 ** 24;

export function fitsImmediate(value: bigint): boolean {
  return value >= -0x8000_0000n && value <= 0x7fff_ffffn;
}

/** The operand as a number, if it is an integer that an instruction can hold. */
export function smallIntegerOf(operand: Operand): number | undefined {
  const value = integerOf(operand);
  if (value === 0n) return 0;
  return value !== undefined && fitsImmediate(value) ? Number(value) | 0 : undefined;
}

function loadConstant(bits: bigint): LoadConstant {
  return { form: 'constant', mnemonic: 'mov', bits };
}

export function pooled({ assembly }: Context, bits: bigint, size: 4 | 8 | 16): Memory {
  return memoryAtLabel(assembly.poolLabelOf(bits, size));
}

/** What the pointer points to, if no register is needed to reach it: a nearby symbol, or a place in the frame. */
export function staticMemoryOf(context: Context, pointer: Operand, offset = 0): Memory | undefined {
  if (Math.abs(offset) >= NEAR) return undefined;
  if (!isLocal(pointer)) return labelledMemoryOf(context, pointer, offset);
  const definition = context.definitionOf(pointer);
  if (definition?.kind !== 'address') return frameMemoryOf(context, pointer, offset);
  // One step is enough: lowering merges chains of offsets.
  const { base, index, offset: step } = definition;
  if (index !== undefined) return undefined;
  return isLocal(base) ? frameMemoryOf(context, base, offset + step) : staticMemoryOf(context, base, offset + step);
}

function labelledMemoryOf({ assembly }: Context, pointer: Constant, offset: number): Memory | undefined {
  if (pointer.kind === 'blockAddress') return memoryAtLabel(assembly.expressionOf(pointer), offset);
  if (pointer.kind !== 'symbol' || Math.abs(pointer.offset) >= NEAR) return undefined;
  if (assembly.isIndirect(pointer.symbol)) return undefined;
  return memoryAtLabel(assembly.labelOf(pointer.symbol), pointer.offset + offset);
}

function frameMemoryOf(context: Context, root: LocalId, offset: number): Memory | undefined {
  const object = context.frameObjectOf(root);
  return object === NONE || Math.abs(offset) >= NEAR ? undefined : memoryInFrame(object, offset);
}

export function addressOf(memory: Memory): Repeatable {
  return plain(LEA[8], memory, 1, NONE, 0);
}

export const ZERO_VECTOR: Repeatable = plain(VECTOR_XOR, NONE, 0, NONE, 0);

/** The one instruction that puts the operand in a register from nothing, if there is one. */
export function repeatableOf(context: Context, operand: Operand): Repeatable | undefined {
  if (isLocal(operand) || operand.kind === 'symbol' || operand.kind === 'blockAddress') {
    const memory = staticMemoryOf(context, operand);
    if (memory !== undefined) return addressOf(memory);
    if (isLocal(operand) || operand.kind !== 'symbol' || operand.offset !== 0) return undefined;
    return plain(MOV[8], memoryAtLabel(`${context.assembly.labelOf(operand.symbol)}@GOTPCREL`), 1, NONE, 0);
  }
  if (operand.kind === 'undefined') return isFloat(operand.type) ? ZERO_VECTOR : loadConstant(0n);
  if (operand.kind === 'integer') {
    return loadConstant(operand.value < 0n ? widened(operand.value, bitsOf(operand.type)) : operand.value);
  }
  if (operand.bits === 0n) return ZERO_VECTOR;
  return plain(FLOAT_MOV[operand.type], pooled(context, operand.bits, operand.type === 'f32' ? 4 : 8), 1, NONE, 0);
}

/** A narrow constant has zeros above it. */
function widened(value: bigint, bits: number): bigint {
  return bits === 64 ? value : BigInt.asUintN(bits, value);
}

function keyOf(code: Repeatable): string {
  if (code.form === 'constant') return String(code.bits);
  const { source } = code;
  const isMemory = typeof source === 'object' && source.kind === 'memory';
  return isMemory ? `${source.label} ${source.object} ${source.offset}` : code.mnemonic;
}

/** A rematerialisable value. */
export function materialise(context: Context, code: Repeatable, type: Constant['type']): ValueId {
  return context.sharedConstant(`${type} ${keyOf(code)}`, type, (value) => context.code.emit(code).def(value));
}

/** Defines the value as the constant, and leaves the flags alone. */
export function selectConstant(context: Context, value: ValueId, constant: Constant): void {
  const code = repeatableOf(context, constant);
  if (code !== undefined) {
    const mayBeSlot = code.form === 'constant' && fitsImmediate(code.bits);
    context.code.emit(code).def(value, mayBeSlot ? Constraint.Any : Constraint.Register);
  } else if (constant.kind === 'symbol') {
    define(context, LEA[8], value, farMemoryOf(context, constant));
  }
}

function farMemoryOf(context: Context, address: SymbolAddress): Memory {
  const base = registerOf(context, symbolAddress(address.symbol));
  if (fitsImmediate(BigInt(address.offset))) return memoryAtBase(base, address.offset);
  return memoryAtBase(base, 0, materialise(context, loadConstant(BigInt(address.offset)), 'i64'));
}

/** A value that holds the operand. */
export function registerOf(context: Context, operand: Operand): ValueId {
  if (!isLocal(operand)) return registerOfConstant(context, operand);
  const memory = context.typeOf(operand) === 'ptr' ? staticMemoryOf(context, operand) : undefined;
  return memory === undefined ? context.valueOf(operand) : materialise(context, addressOf(memory), 'ptr');
}

function registerOfConstant(context: Context, constant: Constant): ValueId {
  const code = repeatableOf(context, constant);
  if (code !== undefined) return materialise(context, code, constant.type);
  const value = context.temporary(constant.type);
  selectConstant(context, value, constant);
  return value;
}
