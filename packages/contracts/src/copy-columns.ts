import type { ProblemColumns } from './problem-columns.js';
import { hasRareColumns, rareColumnsOf } from './rare-columns.js';

/**
 * A shallow copy. A spread would give each copy of a copy another of V8's shapes, and then each phase's look-up of a
 * column would be slow.
 */
export function copyOfColumns(columns: ProblemColumns): ProblemColumns {
  const copy = {
    name: columns.name,
    valueClass: columns.valueClass,
    valueSize: columns.valueSize,
    valueTraits: columns.valueTraits,
    valueFrameObject: columns.valueFrameObject,
    blockInstructionStart: columns.blockInstructionStart,
    blockEdgeStart: columns.blockEdgeStart,
    blockParameterStart: columns.blockParameterStart,
    blockFrequency: columns.blockFrequency,
    parameterValue: columns.parameterValue,
    edgeTarget: columns.edgeTarget,
    edgeArgumentStart: columns.edgeArgumentStart,
    argumentValue: columns.argumentValue,
    instructionOpcode: columns.instructionOpcode,
    instructionTraits: columns.instructionTraits,
    instructionMemoryLimit: columns.instructionMemoryLimit,
    instructionOperandStart: columns.instructionOperandStart,
    instructionClobberStart: columns.instructionClobberStart,
    clobberRegister: columns.clobberRegister,
    operandValue: columns.operandValue,
    operandRole: columns.operandRole,
    operandConstraint: columns.operandConstraint,
    operandDetail: columns.operandDetail,
    frameObjectSize: columns.frameObjectSize,
    frameObjectAlign: columns.frameObjectAlign,
    bindingInstruction: columns.bindingInstruction,
    bindingVariable: columns.bindingVariable,
    bindingKind: columns.bindingKind,
    bindingTarget: columns.bindingTarget,
    bindingPieceOffset: columns.bindingPieceOffset,
    bindingPieceSize: columns.bindingPieceSize,
    constants: columns.constants,
    valueNames: columns.valueNames,
    blockNames: columns.blockNames,
    opcodeNames: columns.opcodeNames,
    variableNames: columns.variableNames,
  };
  // Only where they stand, or a copy would differ in shape from the columns that a back end writes.
  return hasRareColumns(columns) ? Object.assign(copy, rareColumnsOf(columns)) : copy;
}
