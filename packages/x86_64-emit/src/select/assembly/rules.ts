/** x86_64's table for inline assembly, and the lines that stand around a text. */
import { NONE } from '@placement/contracts';
import { type AssemblyCode, takesResult } from '@placement/ir';
import { Line, memoryAtValue } from '@placement/machine-ir';
import type { AssemblyRules, ChosenOperand, Selection, Surroundings } from '@placement/select';
import { flagConditionOf } from '../../conditions.js';
import { EXCHANGE_BYTES, SET, ZERO_EXTEND } from '../../opcodes/table.js';
import { RBP, RSP } from '../../registers.js';
import { memoryAt } from '../addresses.js';
import { registerOf } from '../constants.js';
import { clobberOf, constantOf, fixedRegisterOf, placeOf, registerCount } from './constraints.js';
import { hasOperandIn, lendFramePointer, mayNeedFramePointer, namesRegister } from './frame-pointer.js';
import { namesHighByte, spell } from './spelling.js';
import { carryX87 } from './x87-operands.js';

export const ASSEMBLY_RULES: AssemblyRules<Selection> = {
  constantOf,
  placeOf,
  clobberOf,
  registerCount,
  valueOf: registerOf,
  memoryAt(selection, address) {
    return lendsFramePointer(selection, selection.ssa.codeOf(selection.step))
      ? memoryAtValue(registerOf(selection, address))
      : memoryAt(selection, address);
  },
  surround,
  spell,
};

function lendsFramePointer(selection: Selection, code: AssemblyCode): boolean {
  return namesRegister(code, RBP) && mayNeedFramePointer(selection.lowered);
}

function surround(selection: Selection, code: AssemblyCode, operands: readonly ChosenOperand[]): Surroundings {
  noteStackUse(selection, code);
  // From the outside inwards: the x87's slots are reached from the frame pointer.
  const layers: Surroundings[] = [
    carryX87(selection, code, operands),
    lendsFramePointer(selection, code) ? lendFramePointer(code, operands) : {},
    carryHighBytes(selection, code, operands),
    carryFlags(selection, code, operands),
  ];
  return {
    before: layers.flatMap(({ before = [] }) => before),
    after: layers
      .map(({ after = [] }) => after)
      .reverse()
      .flat(),
    brackets: bracketsOf(selection, code),
    spellings: operands.map((_, index) => layers.find(({ spellings }) => spellings?.[index])?.spellings?.[index]),
  };
}

/** C has no way to say that a text calls, so the text itself is asked. */
function noteStackUse(selection: Selection, code: AssemblyCode): void {
  const { frame } = selection;
  const calls = code.pieces.some((piece) => typeof piece === 'string' && /\bcallq?\b/i.test(piece));
  if (calls || namesRegister(code, RSP)) frame.noteCall();
  if (hasOperandIn(code, RSP) || lendsFramePointer(selection, code)) frame.needsFramePointer = true;
}

function bracketsOf(selection: Selection, { dialect }: AssemblyCode): Surroundings['brackets'] {
  if (dialect === undefined) return undefined;
  if (dialect !== 'intel') throw selection.refusal(`x86_64 lacks the dialect \`${dialect}\``);
  return ['.intel_syntax noprefix\n\t', '\n\t.att_syntax'];
}

function carryFlags(selection: Selection, code: AssemblyCode, operands: readonly ChosenOperand[]): Surroundings {
  const after = operands.flatMap(({ code: given, argument }, index) => {
    const condition = flagConditionOf(given);
    if (condition === undefined) return [];
    if (!takesResult(code.operands[index])) throw selection.refusal(`\`${given}\` can only be an output`);
    return [new Line(SET(condition), [argument]), new Line(ZERO_EXTEND(1), [argument, argument])];
  });
  return { after };
}

/** A value lies in the lowest byte of its register, so for `ah` the two bytes change places on each side of the text. */
function carryHighBytes(selection: Selection, code: AssemblyCode, operands: readonly ChosenOperand[]): Surroundings {
  const high = operands.filter((operand) => namesHighByte(operand.code));
  const isResult = (operand: ChosenOperand): boolean => takesResult(code.operands[operands.indexOf(operand)]);
  const inputs = high.filter((operand) => !isResult(operand));
  // It could hold the same value, and so be given the same register.
  const isFree = (operand: ChosenOperand): boolean =>
    !isResult(operand) && operand.place !== undefined && fixedRegisterOf(operand.code) === NONE;
  if (inputs.length > 0 && operands.some(isFree)) {
    throw selection.refusal(`beside \`${inputs[0].code}\`, each input must be a constant or name its register`);
  }
  for (const input of inputs) selection.code.clobber(fixedRegisterOf(input.code));
  const exchange = ({ argument }: ChosenOperand): Line => new Line(EXCHANGE_BYTES, [argument]);
  return { before: inputs.map(exchange), after: high.filter(isResult).map(exchange) };
}
