import { NONE, type ValueId } from '@placement/contracts';
import { bitsOf, type Constant, isFloat, isLocal, isWideFloat, type LocalId, Op, type SsaOperand } from '@placement/ir';
import {
  type Argument,
  Base,
  immediate,
  memory,
  memoryAtValue,
  memoryInFrame,
  type Opcode,
} from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { CONSTANT, CONSTANT_ANYWHERE, FLOAT_MOV, LEA, MOV, VECTOR_MOV, ZERO_VECTOR } from '../opcodes/table.js';
import { Relocation } from '../syntax.js';

/** An offset within this of a label or a frame object can't carry the address out of a displacement's reach. */
export const NEAR = 2 ** 24;
export const NOUGHT = immediate(0);

/** A def that reads no value, and so can fill any register at any place. It leaves the flags alone. */
export interface Repeatable {
  readonly opcode: Opcode;
  readonly source: Argument;
}

/** The operand as a number, if it is an integer that an instruction can hold. */
export function smallIntegerOf({ ssa }: Selection, operand: SsaOperand): number | undefined {
  const value = ssa.numberOf(operand);
  return value !== undefined && (value | 0) === value ? value | 0 : undefined;
}

export function isWideInteger(selection: Selection, operand: SsaOperand): boolean {
  return selection.ssa.integerOf(operand) !== undefined && smallIntegerOf(selection, operand) === undefined;
}

export function memoryAtSymbol(label: string, offset = 0, relocation = Relocation.None): Argument {
  return memory(Base.Symbol, NONE, offset, NONE, relocation, label);
}

export function pooled({ assembly }: Selection, bits: bigint, size: 4 | 8 | 16): Argument {
  return memoryAtSymbol(assembly.poolLabelOf(bits, size));
}

/** What the pointer points to, if no register is needed to reach it: a nearby symbol, or a place in the frame. */
export function staticMemoryOf(selection: Selection, pointer: SsaOperand, offset = 0): Argument | undefined {
  const { ssa } = selection;
  if (Math.abs(offset) >= NEAR) return undefined;
  if (!isLocal(pointer)) return labelledMemoryOf(selection, ssa.constantOf(pointer), offset);
  const address = selection.uses.definitionOf(pointer);
  const op = address === NONE ? Op.Reserve : ssa.opOf(address);
  // A parameter may be the address of a copy on the stack.
  if (op !== Op.Address) return op === Op.Reserve ? frameMemoryOf(selection, pointer, offset) : undefined;
  // One step is enough: lowering merges chains of offsets.
  if (ssa.indexOf(address) !== NONE) return undefined;
  const base = ssa.baseOf(address);
  const distance = offset + ssa.offsetOf(address);
  return isLocal(base) ? frameMemoryOf(selection, base, distance) : staticMemoryOf(selection, base, distance);
}

function labelledMemoryOf({ assembly }: Selection, pointer: Constant, offset: number): Argument | undefined {
  if (pointer.kind === 'blockAddress') return memoryAtSymbol(assembly.expressionOf(pointer), offset);
  if (pointer.kind !== 'symbol' || Math.abs(pointer.offset) >= NEAR) return undefined;
  if (assembly.isIndirect(pointer.symbol)) return undefined;
  return memoryAtSymbol(assembly.labelOf(pointer.symbol), pointer.offset + offset);
}

function frameMemoryOf(selection: Selection, root: LocalId, offset: number): Argument | undefined {
  const object = selection.frameObjectOf(root);
  return object === NONE || Math.abs(offset) >= NEAR ? undefined : memoryInFrame(object, offset);
}

/** The one instruction that puts the operand in a register from nothing, if there is one. */
export function repeatableOf(selection: Selection, operand: SsaOperand): Repeatable | undefined {
  const { ssa, assembly } = selection;
  const place = ssa.typeOf(operand) === 'ptr' ? staticMemoryOf(selection, operand) : undefined;
  if (place !== undefined) return { opcode: LEA(8), source: place };
  if (isLocal(operand)) return undefined;
  const constant = ssa.constantOf(operand);
  if (constant.kind === 'integer') {
    // A narrow constant has zeros above it.
    const value = ssa.numberOf(operand) ?? constant.value;
    const bits = bitsOf(constant.type);
    return { opcode: CONSTANT, source: immediate(value < 0 && bits < 64 ? Number(value) + 2 ** bits : value) };
  }
  if (constant.kind === 'symbol') {
    const entry = memoryAtSymbol(assembly.labelOf(constant.symbol), 0, Relocation.Got);
    return constant.offset === 0 ? { opcode: MOV(8), source: entry } : undefined;
  }
  if (constant.kind !== 'float' || constant.bits === 0n) {
    return { opcode: isFloat(constant.type) ? ZERO_VECTOR : CONSTANT, source: NOUGHT };
  }
  if (isWideFloat(constant.type)) return { opcode: VECTOR_MOV, source: pooled(selection, constant.bits, 16) };
  const width = constant.type === 'f32' ? 4 : 8;
  return { opcode: FLOAT_MOV(width), source: pooled(selection, constant.bits, width) };
}

/** Defines the value as the constant, and leaves the flags alone. */
export function selectConstant(selection: Selection, value: ValueId, operand: SsaOperand): void {
  const { ssa, code } = selection;
  const repeatable = repeatableOf(selection, operand);
  const constant = ssa.constantOf(operand);
  if (repeatable !== undefined) {
    const { opcode, source } = repeatable;
    code.emit(opcode === CONSTANT && source.wide === undefined ? CONSTANT_ANYWHERE : opcode, value, source);
  } else if (constant.kind === 'symbol') {
    const { symbol, offset } = constant;
    const base = registerOf(selection, ssa.symbol(symbol));
    const index = (offset | 0) === offset ? NONE : registerOf(selection, ssa.integer('i64', offset));
    code.emit(LEA(8), value, memoryAtValue(base, index === NONE ? offset : 0, index, 1));
  }
}

/** A value that holds the operand. Where it can be, it is rematerialisable. */
export function registerOf(selection: Selection, operand: SsaOperand): ValueId {
  const repeatable = repeatableOf(selection, operand);
  if (repeatable !== undefined) return materialise(selection, operand, repeatable);
  if (isLocal(operand)) return selection.valueOf(operand);
  const value = selection.temporary('ptr');
  selectConstant(selection, value, operand);
  return value;
}

/** Many operands may have one address, but each number is just one. */
function materialise(selection: Selection, operand: SsaOperand, { opcode, source }: Repeatable): ValueId {
  const key = opcode === LEA(8) ? `${source.symbol} ${source.id} ${source.offset}` : operand;
  return selection.sharedConstant(key, selection.ssa.typeOf(operand), (value) =>
    selection.code.emit(opcode, value, source),
  );
}
