/** The top of the frame, where registers are saved: in pairs where they can be, each at the alignment of its size. */
import type { RegisterId } from '@placement/contracts';
import { alignUp, type Argument, Line, memoryAtRegister, register, Stepping, type View } from '@placement/machine-ir';
import type { AllocatedFunction } from '@placement/target';
import { STACK_ALIGN } from '../conventions.js';
import { CALL_FRAME } from '../opcodes/instruction-set.js';
import { D, Q, X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { FRAME_POINTER, LINK, STACK_POINTER, V0 } from '../registers.js';
import { appendSum } from './far-offsets.js';

/** An access that also steps `sp` reaches less far than this: alone, or as a pair. */
const [SINGLE_STEP, PAIR_STEP] = [256, 512];

/** One register, or two neighbours. The offset counts from the lowest. */
interface Group {
  readonly ids: RegisterId[];
  readonly view: View;
  readonly offset: number;
}

export class SavedRegisters {
  readonly size: number;
  /** Whether its highest 8 bytes are only padding. */
  readonly hasSpareWord: boolean;
  private readonly groups: Group[] = [];
  /** Whether the first group's access also moves the stack pointer over them all. */
  private readonly isStepped: boolean;

  constructor({ machine, allocation: { clobbered } }: AllocatedFunction, hasRecord: boolean) {
    const { groups } = this;
    if (hasRecord) groups.push({ ids: [FRAME_POINTER, LINK], view: X, offset: 0 });
    let end = hasRecord ? 16 : 0;
    for (let index = 0; index < clobbered.length; index++) {
      const id = clobbered[index];
      const { savedSize, isCalleeSaved } = machine.registers[id];
      if (!isCalleeSaved) continue;
      const view = id < V0 ? X : savedSize === 8 ? D : Q;
      const last = groups.at(-1);
      end = alignUp(end, savedSize);
      if (last?.view === view && last.ids.length === 1) last.ids.push(id);
      else groups.push({ ids: [id], view, offset: end });
      end += savedSize;
    }
    this.size = alignUp(end, STACK_ALIGN);
    this.hasSpareWord = end < this.size;
    this.isStepped = end > 0 && this.size < (groups[0].ids.length === 1 ? SINGLE_STEP : PAIR_STEP);
  }

  appendSaves(lines: Line[]): void {
    const { groups, size, isStepped } = this;
    if (size === 0) return;
    if (isStepped) lines.push(store(groups[0], memoryAtRegister(STACK_POINTER, -size, Stepping.Before)));
    else appendSum(lines, STACK_POINTER, STACK_POINTER, -size);
    lines.push(CALL_FRAME.cfaOffset(size));
    for (let at = isStepped ? 1 : 0; at < groups.length; at++) {
      lines.push(store(groups[at], memoryAtRegister(STACK_POINTER, groups[at].offset)));
    }
    for (let at = 0; at < groups.length; at++) {
      const { ids, view, offset } = groups[at];
      for (let half = 0; half < ids.length; half++) {
        lines.push(CALL_FRAME.savedAt(ids[half], offset + half * view.size - size));
      }
    }
  }

  appendRestores(lines: Line[]): void {
    const { groups, size, isStepped } = this;
    if (size === 0) return;
    for (let at = groups.length - 1; at >= (isStepped ? 1 : 0); at--) {
      lines.push(load(groups[at], memoryAtRegister(STACK_POINTER, groups[at].offset)));
    }
    if (isStepped) lines.push(load(groups[0], memoryAtRegister(STACK_POINTER, size, Stepping.After)));
    else appendSum(lines, STACK_POINTER, STACK_POINTER, size);
    lines.push(CALL_FRAME.cfaOffset(0));
    for (let at = 0; at < groups.length; at++) {
      const { ids } = groups[at];
      for (let half = 0; half < ids.length; half++) lines.push(CALL_FRAME.restored(ids[half]));
    }
  }
}

function store({ ids, view }: Group, memory: Argument): Line {
  if (ids.length === 1) return new Line(rows.STR(view, view.size), [memory, register(ids[0])]);
  return new Line(rows.STP(view), [memory, register(ids[0]), register(ids[1])]);
}

function load({ ids, view }: Group, memory: Argument): Line {
  if (ids.length === 1) return new Line(rows.LDR(view, view.size), [register(ids[0]), memory]);
  return new Line(rows.LDP(view), [register(ids[0]), register(ids[1]), memory]);
}
