/** AArch64's side of inline assembly. */
import type { AssemblyCode } from '@placement/ir';
import { Line, memoryInFrame } from '@placement/machine-ir';
import type { AssemblyRules, ChosenOperand, Selection, Surroundings } from '@placement/select';
import { W, X, X29 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { FRAME_POINTER, registerNamed } from '../registers.js';
import { valueFor } from '../select/values.js';
import { constantOf } from './constants.js';
import { extensionLines } from './extensions.js';
import { spell } from './modifiers.js';
import { clobberOf, conditionOf, placeOf } from './places.js';

function surround(selection: Selection, code: AssemblyCode, operands: readonly ChosenOperand[]): Surroundings {
  const before = extensionLines(selection.ssa.header.features ?? []);
  const after: Line[] = [];
  for (const { code: constraint, argument } of operands) {
    const condition = conditionOf(constraint);
    if (condition !== undefined) after.push(new Line(rows.CSET(W, condition), [argument]));
  }
  const takesFramePointer =
    code.clobbers.some((name) => registerNamed(name) === FRAME_POINTER) ||
    operands.some(({ place }) => place?.kind === 'reserved' && place.register === FRAME_POINTER);
  if (takesFramePointer) {
    // Such a frame is reached from `sp`, but whatever walks the frame records needs x29 back.
    const kept = memoryInFrame(selection.frame.addLocal(8, 8));
    before.push(new Line(rows.STR(X, 8), [kept, X29]));
    after.push(new Line(rows.LDR(X, 8), [X29, kept]));
  }
  return { before, after };
}

export const inlineAssembly: AssemblyRules<Selection> = {
  constantOf,
  placeOf,
  clobberOf,
  valueOf: valueFor,
  surround,
  spell,
};
