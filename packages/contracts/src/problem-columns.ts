import * as z from 'zod/mini';
import { boundsFault, type Fault, INT32_END, lengthFault, magnitudeFault, startsFault } from './columns.js';
import { NONE } from './ids.js';
import { hasRareColumns, type RareColumns, rareColumns, rareShapeFault } from './rare-columns.js';
import { ColumnsCheck, integerColumn, nameList, realColumn, type ShapeOf } from './schema-check.js';

/** When an instruction reads or writes an operand, which decides what may share its place. */
export enum Role {
  /** Read at the early point, so a def or a clobber may take its place. */
  Use,
  /** Read at the late point: it outlives the instruction's defs and clobbers. */
  LateUse,
  /** Written at the late point. */
  Def,
  /** Written at the early point, so it shares its place with no input. */
  EarlyDef,
}

/** Where an operand must be while its instruction runs. */
export enum Constraint {
  /** Any allocatable register of the value's class. */
  Register,
  /** A register of the subset that the operand's detail names. */
  Subset,
  /** A register or a slot. */
  Any,
  Stack,
  /** The register that the detail names. */
  Fixed,
  /** For a `Def`: the place of the `Use` whose position in the instruction is the detail. */
  Tied,
  /** For a use: report where the value is, at no weight and with no reload. */
  State,
}

/** Bits that say what the allocator must know of an instruction beside its operands. */
export enum InstructionTrait {
  None = 0,
  /** A parallel copy. Its operands are pairs of a `Def` and a `Use`, all `Any`. Edits do its work: it has no code. */
  Copy = 1,
  /** It destroys what the Machine's calls do, beside its own clobbers. A def may still arrive in such a register. */
  Call = 2,
  /** It loads argument registers. */
  ArgumentPoint = 4,
  /** A collector may run in it, and move what each live reference points to. */
  Safepoint = 8,
  /** Its operands are defs, all `Any`, whose contents don't matter. It has no code. */
  Undefined = 16,
  /** Its first two `Use` operands may exchange their values. */
  Commutes = 32,
  /** For a safepoint: the collector can also update references in the registers that outlast it. */
  MapsRegisters = 64,
}

/** The traits of an instruction that has no code of its own. */
export const CODELESS = InstructionTrait.Copy | InstructionTrait.Undefined;

/** Bits that say how a value differs from an ordinary one. */
export enum ValueTrait {
  None = 0,
  /** A collector must find it at each safepoint. */
  Reference = 1,
  /** Its one def is the only operand of an instruction that can be repeated anywhere, into any register. */
  Rematerialisable = 2,
  /** It lives in a slot of its own throughout, as one that is live across `setjmp` must. */
  MemoryBound = 4,
  /** It only names a reserved register, to which each of its operands is fixed. Nothing tracks or moves it. */
  Pinned = 8,
}

/** What a binding says that a source variable is: unavailable, a value, a frame object or a constant. */
export enum BindingKind {
  Nothing,
  Value,
  FrameObject,
  /** The target indexes `constants`. */
  Constant,
}

/** The memory limit of an instruction that has none. */
export const UNLIMITED = INT32_END - 1;

/**
 * A Problem as it is stored. A column is indexed by what its name starts with. One that ends in `Start` has an
 * entry more, and says where the run of each begins.
 */
export type ProblemColumns = RareColumns & {
  name: string;

  valueClass: Int32Array;
  /** In bytes: a power of two. */
  valueSize: Int32Array;
  valueTraits: Int32Array;
  /** The frame object that serves as the value's slot, or `NONE`. */
  valueFrameObject: Int32Array;

  /** The first block is the entry. The last instruction of each is its terminator. */
  blockInstructionStart: Int32Array;
  blockEdgeStart: Int32Array;
  blockParameterStart: Int32Array;
  /** One for each block, or empty. */
  blockFrequency: Float64Array;
  parameterValue: Int32Array;
  edgeTarget: Int32Array;
  edgeArgumentStart: Int32Array;
  argumentValue: Int32Array;

  instructionOpcode: Int32Array;
  instructionTraits: Int32Array;
  /** How many `Any` and `Stack` operands may be in memory. A tied pair counts once. */
  instructionMemoryLimit: Int32Array;
  instructionOperandStart: Int32Array;
  instructionClobberStart: Int32Array;
  /** Destroyed between the early and the late point. Only a fixed def or a temporary may overlap one. */
  clobberRegister: Int32Array;
  operandValue: Int32Array;
  operandRole: Int32Array;
  operandConstraint: Int32Array;
  operandDetail: Int32Array;

  frameObjectSize: Float64Array;
  frameObjectAlign: Int32Array;

  /** Sorted. A binding takes effect before its instruction. */
  bindingInstruction: Int32Array;
  bindingVariable: Int32Array;
  bindingKind: Int32Array;
  bindingTarget: Int32Array;
  /** In bits. A size of 0 means the whole variable. */
  bindingPieceOffset: Int32Array;
  bindingPieceSize: Int32Array;
  /** Integers in decimal. */
  constants: string[];

  // Names serve messages and the text form alone. A list may stop short, and a name may be empty or repeated.
  valueNames: readonly string[];
  blockNames: readonly string[];
  opcodeNames: readonly string[];
  variableNames: readonly string[];
};

const columns = z.strictObject({
  name: z.string(),
  valueClass: integerColumn,
  valueSize: integerColumn,
  valueTraits: integerColumn,
  valueFrameObject: integerColumn,
  blockInstructionStart: integerColumn,
  blockEdgeStart: integerColumn,
  blockParameterStart: integerColumn,
  blockFrequency: realColumn,
  parameterValue: integerColumn,
  edgeTarget: integerColumn,
  edgeArgumentStart: integerColumn,
  argumentValue: integerColumn,
  instructionOpcode: integerColumn,
  instructionTraits: integerColumn,
  instructionMemoryLimit: integerColumn,
  instructionOperandStart: integerColumn,
  instructionClobberStart: integerColumn,
  clobberRegister: integerColumn,
  operandValue: integerColumn,
  operandRole: integerColumn,
  operandConstraint: integerColumn,
  operandDetail: integerColumn,
  frameObjectSize: realColumn,
  frameObjectAlign: integerColumn,
  bindingInstruction: integerColumn,
  bindingVariable: integerColumn,
  bindingKind: integerColumn,
  bindingTarget: integerColumn,
  bindingPieceOffset: integerColumn,
  bindingPieceSize: integerColumn,
  constants: z.array(z.string().check(z.regex(/^-?\d+$/))),
  valueNames: nameList,
  blockNames: nameList,
  opcodeNames: nameList,
  variableNames: nameList,
  ...rareColumns,
} satisfies ShapeOf<ProblemColumns>);

export const problemCheck = new ColumnsCheck(columns, (data) => shapeFault(data) ?? idFault(data));

function shapeFault(data: ProblemColumns): Fault {
  const blocks = data.blockInstructionStart.length - 1;
  const values = data.valueClass.length;
  const instructions = data.instructionOpcode.length;
  const operands = data.operandValue.length;
  const bindings = data.bindingInstruction.length;
  if (blocks < 1) return 'a function needs a block';
  return (
    lengthFault('valueSize', data.valueSize, values) ??
    lengthFault('valueTraits', data.valueTraits, values) ??
    lengthFault('valueFrameObject', data.valueFrameObject, values) ??
    lengthFault('blockEdgeStart', data.blockEdgeStart, blocks + 1) ??
    lengthFault('blockParameterStart', data.blockParameterStart, blocks + 1) ??
    lengthFault('blockFrequency', data.blockFrequency, data.blockFrequency.length === 0 ? 0 : blocks) ??
    lengthFault('edgeArgumentStart', data.edgeArgumentStart, data.edgeTarget.length + 1) ??
    lengthFault('instructionTraits', data.instructionTraits, instructions) ??
    lengthFault('instructionMemoryLimit', data.instructionMemoryLimit, instructions) ??
    lengthFault('instructionOperandStart', data.instructionOperandStart, instructions + 1) ??
    lengthFault('instructionClobberStart', data.instructionClobberStart, instructions + 1) ??
    lengthFault('operandRole', data.operandRole, operands) ??
    lengthFault('operandConstraint', data.operandConstraint, operands) ??
    lengthFault('operandDetail', data.operandDetail, operands) ??
    lengthFault('frameObjectAlign', data.frameObjectAlign, data.frameObjectSize.length) ??
    lengthFault('bindingVariable', data.bindingVariable, bindings) ??
    lengthFault('bindingKind', data.bindingKind, bindings) ??
    lengthFault('bindingTarget', data.bindingTarget, bindings) ??
    lengthFault('bindingPieceOffset', data.bindingPieceOffset, bindings) ??
    lengthFault('bindingPieceSize', data.bindingPieceSize, bindings) ??
    startsFault('blockInstructionStart', data.blockInstructionStart, instructions) ??
    startsFault('blockEdgeStart', data.blockEdgeStart, data.edgeTarget.length) ??
    startsFault('blockParameterStart', data.blockParameterStart, data.parameterValue.length) ??
    startsFault('edgeArgumentStart', data.edgeArgumentStart, data.argumentValue.length) ??
    startsFault('instructionOperandStart', data.instructionOperandStart, operands) ??
    startsFault('instructionClobberStart', data.instructionClobberStart, data.clobberRegister.length) ??
    (hasRareColumns(data) ? rareShapeFault(data, operands, data.edgeTarget.length) : undefined)
  );
}

function idFault(data: ProblemColumns): Fault {
  const values = data.valueClass.length;
  return (
    boundsFault('valueTraits', data.valueTraits, 0, ValueTrait.Pinned * 2) ??
    boundsFault('valueFrameObject', data.valueFrameObject, NONE, data.frameObjectSize.length) ??
    boundsFault('parameterValue', data.parameterValue, 0, values) ??
    boundsFault('argumentValue', data.argumentValue, 0, values) ??
    boundsFault('edgeTarget', data.edgeTarget, 0, data.blockEdgeStart.length - 1) ??
    boundsFault('instructionTraits', data.instructionTraits, 0, InstructionTrait.MapsRegisters * 2) ??
    boundsFault('instructionMemoryLimit', data.instructionMemoryLimit, 0, INT32_END) ??
    boundsFault('operandValue', data.operandValue, 0, values) ??
    boundsFault('operandRole', data.operandRole, 0, Role.EarlyDef + 1) ??
    boundsFault('operandConstraint', data.operandConstraint, 0, Constraint.State + 1) ??
    boundsFault('frameObjectAlign', data.frameObjectAlign, 1, INT32_END) ??
    boundsFault('bindingInstruction', data.bindingInstruction, 0, data.instructionOpcode.length) ??
    boundsFault('bindingVariable', data.bindingVariable, 0, INT32_END) ??
    boundsFault('bindingKind', data.bindingKind, 0, BindingKind.Constant + 1) ??
    boundsFault('bindingPieceOffset', data.bindingPieceOffset, 0, INT32_END) ??
    boundsFault('bindingPieceSize', data.bindingPieceSize, 0, INT32_END) ??
    magnitudeFault('blockFrequency', data.blockFrequency) ??
    magnitudeFault('frameObjectSize', data.frameObjectSize) ??
    bindingFault(data)
  );
}

function bindingFault(data: ProblemColumns): Fault {
  const targets = [1, data.valueClass.length, data.frameObjectSize.length, data.constants.length];
  for (let binding = 0; binding < data.bindingInstruction.length; binding++) {
    const target = data.bindingTarget[binding];
    if (target < 0 || target >= targets[data.bindingKind[binding]]) return `binding ${binding} has no target ${target}`;
    if (binding > 0 && data.bindingInstruction[binding] < data.bindingInstruction[binding - 1]) {
      return 'bindingInstruction must be sorted';
    }
  }
  return undefined;
}
