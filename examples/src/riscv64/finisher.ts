/** The frame, from the top: `ra` and the other saved registers, then the layout. All is reached from `sp`. */
import type { RegisterId } from '@placement/contracts';
import type { Finisher } from '@placement/finalise';
import { alignUp, type Argument, type Frame, immediate, Kind, Line, type Opcode } from '@placement/machine-ir';
import { memoryAtRegister, register } from '@placement/machine-ir';
import type { AllocatedFunction } from '@placement/target';
import { FAR, machine, RA, SP } from './machine.js';
import { ADD, ADDI, ADDRESS, CFI_DEPTH, CFI_OFFSET, CFI_REMEMBER, CFI_RESTORE } from './opcodes.js';
import { JUMP, LI, LOAD, MV, STORE } from './opcodes.js';

const fitsInstruction = (offset: number): boolean => offset >= -2048 && offset < 2048;

export class RiscvFinisher implements Finisher {
  readonly lines: Line[] = [];
  readonly frame: Frame;
  private readonly saved: RegisterId[];
  private readonly savedSize: number;

  constructor({ selected, allocation, layout }: AllocatedFunction) {
    this.saved = Array.from(allocation.clobbered).filter((id) => machine.registers[id].savedSize > 0);
    if (selected.frame.makesCalls) this.saved.push(RA);
    this.savedSize = alignUp(this.saved.length * 8, 16);
    const depth = this.savedSize + alignUp(layout.size, 16);
    this.frame = layout.placed(SP, depth, depth);
  }

  appendPrologue(): void {
    this.moveStack(0, this.savedSize);
    this.saved.forEach((id, index) => {
      this.push(STORE(8), memoryAtRegister(SP, index * 8), register(id));
      this.push(CFI_OFFSET, immediate(id), immediate(index * 8 - this.savedSize));
    });
    this.moveStack(this.savedSize, this.frame.depth);
  }

  appendExit(line: Line): void {
    this.push(CFI_REMEMBER);
    this.moveStack(this.frame.depth, this.savedSize);
    this.saved.forEach((id, index) => this.push(LOAD(8), register(id), memoryAtRegister(SP, index * 8)));
    this.moveStack(this.savedSize, 0);
    this.lines.push(line);
    this.push(CFI_RESTORE);
  }

  append(line: Line): void {
    const { opcode, args } = line;
    if (opcode === ADDRESS) {
      for (const [row, parts] of sum(args[0].id, args[1].id, args[1].offset))
        this.lines.push(line.restated(row, parts));
      return;
    }
    const far = args.find(({ kind, offset }) => kind === Kind.Memory && !fitsInstruction(offset));
    if (far === undefined) return void this.lines.push(line);
    for (const [row, parts] of sum(FAR, far.id, far.offset)) this.lines.push(line.restated(row, parts));
    const near = args.map((argument) => (argument === far ? memoryAtRegister(FAR) : argument));
    this.lines.push(line.restated(opcode, near));
  }

  appendMove(to: Argument, from: Argument): void {
    const row = to.kind === Kind.Memory ? STORE(8) : from.kind === Kind.Memory ? LOAD(8) : MV;
    this.append(new Line(row, [to, from]));
  }

  appendJump(label: Argument): void {
    this.push(JUMP, label);
  }

  runPasses(): void {
    // It has no peepholes.
  }

  private moveStack(depth: number, newDepth: number): void {
    if (newDepth === depth) return;
    for (const [row, parts] of sum(SP, SP, depth - newDepth)) this.push(row, ...parts);
    this.push(CFI_DEPTH, immediate(newDepth));
  }

  private push(row: Opcode, ...args: Argument[]): void {
    this.lines.push(new Line(row, args));
  }
}

function sum(to: RegisterId, from: RegisterId, offset: number): [Opcode, Argument[]][] {
  if (fitsInstruction(offset)) return [[ADDI, [register(to), register(from), immediate(offset)]]];
  return [
    [LI, [register(FAR), immediate(offset)]],
    [ADD, [register(to), register(from), register(FAR)]],
  ];
}
