/**
 * Operands on the x87's stack. The inputs are pushed before the text. By GCC's rules the text pops those whose places
 * an output or a clobber names, and leaves its outputs on top. What is then left is popped after it.
 */
import { NONE } from '@placement/contracts';
import { type AssemblyCode, bytesOf } from '@placement/ir';
import { Line } from '@placement/machine-ir';
import type { ChosenOperand, Selection, Surroundings } from '@placement/select';
import { DISCARD, FLD, FSTP } from '../../opcodes/x87.js';

const DEPTH = 8;

/** Counted from the top, or `NONE` for a code that names no place there. */
export function x87PositionOf(code: string): number {
  if (code === 't' || code === '{st}') return 0;
  return code === 'u' ? 1 : Number(/^\{st\(([0-7])\)\}$/.exec(code)?.[1] ?? NONE);
}

export function carryX87(selection: Selection, code: AssemblyCode, operands: readonly ChosenOperand[]): Surroundings {
  const positions = operands.map((operand) => x87PositionOf(operand.code));
  const isInput = (index: number): boolean => code.operands[index].direction === 'in';
  const indices = [...operands.keys()].filter((index) => positions[index] !== NONE || operands[index].code === 'f');
  const outputs = indices.filter((index) => !isInput(index)).sort((a, b) => positions[a] - positions[b]);
  const fixed = indices
    .filter((index) => isInput(index) && positions[index] !== NONE)
    .sort((a, b) => positions[a] - positions[b]);
  const inputs = [...fixed, ...indices.filter((index) => isInput(index) && positions[index] === NONE)];
  const popped = fixed.filter(
    (index) =>
      positions[index] < outputs.length ||
      code.clobbers.some((name) => x87PositionOf(`{${name}}`) === positions[index]),
  );
  const isOnTop = (group: number[]): boolean => group.every((index, position) => positions[index] === position);
  if (![outputs, fixed, popped].every(isOnTop) || inputs.length > DEPTH) {
    throw selection.refusal(
      "the outputs, the fixed inputs and the popped inputs must each lie on top of the x87's stack",
    );
  }

  const spellings = new Array<string | undefined>(operands.length);
  for (const group of [inputs, outputs]) {
    group.forEach((index, position) => (spellings[index] = position === 0 ? '%st' : `%st(${position})`));
  }
  const moving = (rows: typeof FLD) => (index: number) =>
    new Line(rows(bytesOf(operands[index].type)), [operands[index].argument]);
  const discards = inputs.slice(popped.length).map(() => new Line(DISCARD, []));
  return { before: inputs.map(moving(FLD)).reverse(), after: [...outputs.map(moving(FSTP)), ...discards], spellings };
}
