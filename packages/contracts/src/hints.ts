import * as z from 'zod/mini';
import { boundsFault, lengthFault, magnitudeFault, requireFit, startsFault } from './columns.js';
import type { ValueId } from './ids.js';
import type { Machine } from './machine.js';
import type { Problem } from './problem.js';
import { ColumnsCheck, integerColumn, realColumn, type ShapeOf } from './schema-check.js';
import { newIntegers } from './slabs.js';

/** What a hint asks for, which decides what its target is. */
export enum HintKind {
  /** The target is a register that the value would like. */
  Register,
  /** The target is a value whose register it would like. */
  Partner,
  /** The target is a subset that it would like to be in. */
  Subset,
  /** It would like a callee-saved register, and best one that is saved already. */
  CalleeSaved,
  /** The target is a register that other values should leave free over this one's range. */
  Claim,
  /** The target is a value whose register it would like to stay out of. */
  Rival,
  /** The target is an operand, in a group or with a part: it would like the register that lines up with that. */
  Beside,
}

/** Hints as they are stored. Those of a value run from its entry in `valueHintStart` up to the next. */
export type HintsColumns = {
  valueHintStart: Int32Array;
  hintKind: Int32Array;
  hintTarget: Int32Array;
  /** How often the move runs that following the hint would save. */
  hintWeight: Float64Array;
};

const columns = z.strictObject({
  valueHintStart: integerColumn,
  hintKind: integerColumn,
  hintTarget: integerColumn,
  hintWeight: realColumn,
} satisfies ShapeOf<HintsColumns>);

export const hintsCheck = new ColumnsCheck(
  columns,
  (data) =>
    lengthFault('hintTarget', data.hintTarget, data.hintKind.length) ??
    lengthFault('hintWeight', data.hintWeight, data.hintKind.length) ??
    startsFault('valueHintStart', data.valueHintStart, data.hintKind.length) ??
    boundsFault('hintKind', data.hintKind, 0, HintKind.Beside + 1) ??
    magnitudeFault('hintWeight', data.hintWeight),
);

/** Each value's preferences, with their weights. An allocator may ignore any of them. */
export class Hints {
  private readonly valueHintStart: Int32Array;
  private readonly hintKind: Int32Array;
  private readonly hintTarget: Int32Array;
  private readonly hintWeight: Float64Array;
  constructor(readonly columns: HintsColumns) {
    this.valueHintStart = columns.valueHintStart;
    this.hintKind = columns.hintKind;
    this.hintTarget = columns.hintTarget;
    this.hintWeight = columns.hintWeight;
  }

  static empty(problem: Problem): Hints {
    return new Hints({
      valueHintStart: newIntegers(problem.valueCount + 1),
      hintKind: new Int32Array(0),
      hintTarget: new Int32Array(0),
      hintWeight: new Float64Array(0),
    });
  }

  /** The value's hints run from this one up to `endHint`. */
  firstHint(value: ValueId): number {
    return this.valueHintStart[value];
  }

  endHint(value: ValueId): number {
    return this.valueHintStart[value + 1];
  }

  kindOf(hint: number): HintKind {
    return this.hintKind[hint];
  }

  /** A register, a value, a subset or an operand, as its kind says. */
  targetOf(hint: number): number {
    return this.hintTarget[hint];
  }

  /** How often the move runs that following the hint would save. */
  weightOf(hint: number): number {
    return this.hintWeight[hint];
  }
}

/** Throws a `ContractError` unless the Hints are well formed, and name only what this Machine and Problem have. */
export function validateHints(machine: Machine, problem: Problem, hints: Hints): void {
  const { valueHintStart, hintKind, hintTarget } = hintsCheck.require('Hints', hints.columns);
  requireFit('Hints', lengthFault('valueHintStart', valueHintStart, problem.valueCount + 1));
  const registers = machine.registers.length;
  const targets = [
    registers,
    problem.valueCount,
    machine.subsets.length,
    1,
    registers,
    problem.valueCount,
    problem.operandCount,
  ];
  for (let hint = 0; hint < hintKind.length; hint++) {
    const target = hintTarget[hint];
    if (target < 0 || target >= targets[hintKind[hint]]) requireFit('Hints', `hint ${hint} has no target ${target}`);
  }
}
