/**
 * Has an access also add to its base, where an addition in place is the next line to name that register:
 *
 *     ldrb w8, [x0]         ldrb w8, [x0], #1
 *     strb w8, [x1]         strb w8, [x1]
 *     add x0, x0, #1
 */
import { NONE, type RegisterId } from '@placement/contracts';
import { DROPPED, type EarlyWrite, Kind, type Line, Meaning, memoryAtRegister, Stepping } from '@placement/machine-ir';
import type { Opcode } from '@placement/machine-ir';
import { isPairOffset } from '../immediates.js';
import { STACK_POINTER } from '../registers.js';
import { X } from '../opcodes/operands.js';
import { ADD, PLAIN_ACCESSES, SUB } from '../opcodes/table.js';
import { STRUCTURED_ACCESSES } from '../opcodes/vector/lists.js';
import { isOffset } from './pair-accesses.js';

const LONGEST_STEP = 255;

export function stepBases(lines: readonly Line[], earlyWrites: EarlyWrite[]): void {
  const add = ADD(X);
  const subtract = SUB(X);
  for (let index = 0; index < lines.length; index++) {
    const step = lines[index];
    if (step.opcode !== add && step.opcode !== subtract) continue;
    const base = step.args[0].id;
    const { kind, offset: length } = step.args[2];
    if (base !== step.args[1].id || base === STACK_POINTER || kind !== Kind.Immediate || length > LONGEST_STEP)
      continue;
    const line = lastToName(lines, base, index);
    if (line === NONE || !stepWith(lines[line], base, step.opcode === add ? length : -length)) continue;
    step.opcode = DROPPED;
    earlyWrites.push({ register: base, line, until: index });
  }
}

/** Within straight code, or else `NONE`. A step names its register, so no line is searched twice for the same one. */
function lastToName(lines: readonly Line[], register: RegisterId, before: number): number {
  for (let at = before - 1; at >= 0; at--) {
    const { opcode, args } = lines[at];
    const { meaning } = opcode;
    if (meaning === Meaning.Label || meaning === Meaning.Branch || meaning === Meaning.Call) break;
    if (meaning === Meaning.Assembly) break;
    for (let position = 0; position < args.length; position++) {
      const { kind, id, index } = args[position];
      if ((kind === Kind.Register || kind === Kind.Memory) && (id === register || index === register)) return at;
    }
  }
  return NONE;
}

function stepWith(access: Line, base: RegisterId, amount: number): boolean {
  const { opcode, args } = access;
  const position = args.findIndex(({ kind }) => kind === Kind.Memory);
  if (position < 0 || !isOffset(args[position])) return false;
  const { offset } = args[position];
  if ((offset !== 0 && offset !== amount) || !canStep(opcode, position, amount, offset !== 0)) return false;
  // The line names the base, and so does in its memory, unless it also transfers it.
  if (args.some(({ kind, id }) => kind === Kind.Register && id === base)) return false;
  access.args = args.with(position, memoryAtRegister(base, amount, offset === 0 ? Stepping.After : Stepping.Before));
  return true;
}

function canStep(row: Opcode, position: number, amount: number, isBefore: boolean): boolean {
  const isPair = row.meaning === Meaning.LoadPair || row.meaning === Meaning.StorePair;
  if (!isPair && !STRUCTURED_ACCESSES.has(row)) return PLAIN_ACCESSES.has(row);
  const { size } = row.parameters[position].view;
  return isPair ? isPairOffset(amount, size / 2) : amount === size && !isBefore;
}
