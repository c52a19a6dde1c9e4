/** Reaches the offsets that an instruction can't hold. It leaves the flags alone, and may overwrite x16. */
import type { RegisterId } from '@placement/contracts';
import { type Argument, immediate, Kind, Line, memoryAtRegister, type Opcode, register } from '@placement/machine-ir';
import { isAccessOffset, isArithmeticImmediate, moveWide } from '../immediates.js';
import { SCRATCH, STACK_POINTER } from '../registers.js';
import { X, X16 } from '../opcodes/operands.js';
import { ADD, MOV, SUB } from '../opcodes/table.js';

/** Sets a register to another plus an offset, as the work of the line `whole` or a part of it. */
export function appendSum(lines: Line[], to: RegisterId, base: RegisterId, offset: number, whole?: Line): void {
  const target = register(to);
  const row = offset < 0 ? SUB(X) : ADD(X);
  const magnitude = Math.abs(offset);
  const low = magnitude % 0x1000;
  if (offset === 0) {
    if (to !== base) lines.push(partOf(whole, MOV(X), [target, register(base)]));
  } else if (isArithmeticImmediate(magnitude)) {
    lines.push(partOf(whole, row, [target, register(base), immediate(magnitude)]));
  } else if (isArithmeticImmediate(magnitude - low) && to !== STACK_POINTER) {
    lines.push(partOf(whole, row, [target, register(base), immediate(magnitude - low)]));
    lines.push(partOf(whole, row, [target, target, immediate(low)]));
  } else {
    for (const { opcode, args } of moveWide(X16, BigInt(magnitude), X)) lines.push(partOf(whole, opcode, args));
    lines.push(partOf(whole, row, [target, register(base), X16]));
  }
}

function partOf(whole: Line | undefined, opcode: Opcode, args: readonly Argument[]): Line {
  return whole === undefined ? new Line(opcode, args) : whole.restated(opcode, args);
}

/** Which argument of a plain access is its memory. */
export function memoryPosition({ args }: Line): number {
  return args[0].kind === Kind.Memory ? 0 : 1;
}

/** Appends a load or a store of one register, or any other line whose meaning is `Move`. */
export function appendTransfer(lines: Line[], line: Line): void {
  const position = memoryPosition(line);
  const { kind, id, offset, symbol } = line.args[position];
  const { size } = line.opcode.parameters[position].view;
  if (kind === Kind.Memory && !isAccessOffset(offset, size) && symbol === '') {
    const low = offset - Math.floor(offset / 0x1000) * 0x1000;
    const kept = isAccessOffset(low, size) ? low : 0;
    appendSum(lines, SCRATCH, id, offset - kept, line);
    line.args = line.args.with(position, memoryAtRegister(SCRATCH, kept));
  }
  lines.push(line);
}
