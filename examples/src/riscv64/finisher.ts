/** The frame, from the top: `ra` and the other saved registers, then the layout. All is reached from `sp`. */
import type { RegisterId } from '@placement/contracts';
import type { Finisher } from '@placement/finalise';
import { alignUp, type Argument, type Frame, immediate, Kind, Line, type Opcode } from '@placement/machine-ir';
import { memoryAtRegister, register } from '@placement/machine-ir';
import type { AllocatedFunction } from '@placement/target';
import { FAR, machine, RA, SP } from './machine.js';
import { ADD, ADDI, ADDRESS, CALL_FRAME, JUMP, LI, LOAD, MV, PROBE_DOWN, STORE } from './opcodes.js';

/** A call touches no memory, so what a caller and its callee leave untouched must add up to less than a page. */
const UNPROBED = 1024;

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
      this.lines.push(CALL_FRAME.savedAt(id, index * 8 - this.savedSize));
    });
    const { depth } = this.frame;
    if (depth - this.savedSize <= UNPROBED) return this.moveStack(this.savedSize, depth);
    for (const [row, parts] of sum(FAR, SP, this.savedSize - depth)) this.push(row, ...parts);
    this.lines.push(CALL_FRAME.cfa(FAR, depth));
    this.push(PROBE_DOWN, register(SP), register(FAR));
    this.lines.push(CALL_FRAME.cfaRegister(SP));
  }

  appendExit(line: Line): void {
    this.lines.push(CALL_FRAME.remembered());
    this.moveStack(this.frame.depth, this.savedSize);
    this.saved.forEach((id, index) => this.push(LOAD(8), register(id), memoryAtRegister(SP, index * 8)));
    this.moveStack(this.savedSize, 0);
    this.lines.push(line, CALL_FRAME.recalled());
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
    this.lines.push(CALL_FRAME.cfaOffset(newDepth));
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
