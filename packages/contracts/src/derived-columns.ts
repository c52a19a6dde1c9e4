/** Columns that a Problem derives when it is first asked about something rare. */
import { NONE } from './ids.js';
import { Constraint, type ProblemColumns, Role } from './problem-columns.js';

/** By operand: its group, or `NONE`. */
export function findGroups({ operandValue, groupFirstOperand, groupEndOperand }: ProblemColumns): Int32Array {
  const groups = new Int32Array(operandValue.length).fill(NONE);
  groupFirstOperand?.forEach((first, group) => groups.fill(group, first, groupEndOperand?.[group]));
  return groups;
}

/** By operand: the def that is tied to it, or `NONE`. */
export function findTiedDefs(columns: ProblemColumns, operandInstruction: Int32Array): Int32Array {
  const { operandConstraint, operandDetail, instructionOperandStart } = columns;
  const defs = new Int32Array(operandConstraint.length).fill(NONE);
  for (let def = 0; def < defs.length; def++) {
    if (operandConstraint[def] !== Constraint.Tied) continue;
    defs[instructionOperandStart[operandInstruction[def]] + operandDetail[def]] = def;
  }
  return defs;
}

/** By value: 1 if an operand reads it, or it is an argument or a parameter. */
export function findReadValues(columns: ProblemColumns): Uint8Array {
  const { operandValue, operandRole, argumentValue, parameterValue } = columns;
  const isRead = new Uint8Array(columns.valueClass.length);
  for (let operand = 0; operand < operandValue.length; operand++) {
    if (operandRole[operand] < Role.Def) isRead[operandValue[operand]] = 1;
  }
  for (let index = 0; index < argumentValue.length; index++) isRead[argumentValue[index]] = 1;
  for (let index = 0; index < parameterValue.length; index++) isRead[parameterValue[index]] = 1;
  return isRead;
}

export function definesEachValueOnce({
  valueClass,
  operandValue,
  operandRole,
  parameterValue,
}: ProblemColumns): boolean {
  const isDefined = new Uint8Array(valueClass.length);
  const isFirst = (value: number): boolean => isDefined[value]++ === 0;
  return (
    parameterValue.every(isFirst) &&
    operandValue.every((value, operand) => operandRole[operand] < Role.Def || isFirst(value))
  );
}
