/**
 * Joins two neighbouring accesses to neighbouring memory, spills and reloads among them:
 *
 *     ldr x2, [x1, #8]
 *     ldr x3, [x1]          ldp x3, x2, [x1]
 */
import { NONE } from '@placement/contracts';
import { type Argument, DROPPED, Kind, type Line, Meaning, Stepping } from '@placement/machine-ir';
import { isPairOffset } from '../immediates.js';
import { PLAIN_ACCESSES } from '../opcodes/table.js';
import { memoryPosition } from './far-offsets.js';

export function pairAccesses(lines: readonly Line[]): void {
  for (let index = 1; index < lines.length; index++) {
    const { opcode } = lines[index];
    if (opcode.meaning === Meaning.Move && opcode === lines[index - 1].opcode) pair(lines[index - 1], lines[index]);
  }
}

function pair(first: Line, second: Line): void {
  const row = PLAIN_ACCESSES.get(first.opcode);
  if (row === undefined || first.isVolatile || second.isVolatile) return;
  const position = memoryPosition(first);
  const one = first.args[position];
  const other = second.args[position];
  const { size } = first.opcode.parameters[position].view;
  if (one.id !== other.id || Math.abs(one.offset - other.offset) !== size || !isOffset(one) || !isOffset(other)) return;
  const low = one.offset < other.offset ? first.args : second.args;
  const high = one.offset < other.offset ? second.args : first.args;
  if (!isPairOffset(low[position].offset, size)) return;
  const isLoad = position === 1;
  if (isLoad && (first.args[0].id === second.args[0].id || first.args[0].id === one.id)) return;
  first.args = isLoad ? [low[0], high[0], low[1]] : [low[0], low[1], high[1]];
  first.opcode = row;
  second.opcode = DROPPED;
  second.args = [];
}

/** Whether the argument is memory at a register plus a number, and no more. */
export function isOffset({ kind, index, symbol, stepping }: Argument): boolean {
  return kind === Kind.Memory && index === NONE && symbol === '' && stepping === Stepping.Never;
}
