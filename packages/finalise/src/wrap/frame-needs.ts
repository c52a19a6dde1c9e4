import { type Allocation, type Gap, type InstructionId, InstructionTrait, isSlot } from '@placement/contracts';
import { type Location, type Machine, NONE, NOWHERE, type RegisterId } from '@placement/contracts';
import { Base, Exit, type InstructionSet, Kind, type MachineFunction, Meaning } from '@placement/machine-ir';
import type { Piece, Pieces } from '../pieces.js';

/** Says which pieces cannot run before the prologue. */
export class FrameNeeds {
  constructor(
    private readonly selected: MachineFunction,
    private readonly allocation: Allocation,
    private readonly pieces: Pieces,
    private readonly machine: Machine,
    private readonly set: InstructionSet,
  ) {}

  /** So does one whose successors a table or an unwinder names, since those know just one label for each. */
  needsFrame(piece: Piece): boolean {
    const { selected, allocation, pieces } = this;
    const { problem } = selected;
    if (pieces.edgeOf(piece) !== NONE) return this.editsNeed(allocation.gapOn(pieces.edgeOf(piece)));
    const exit = pieces.exitOf(piece);
    if (!pieces.mayBeRepeated(piece) || exit === Exit.Onward) return true;
    const last = problem.terminatorOf(piece);
    if (exit === Exit.Away && !this.leaves(last)) return true;
    const entering = pieces.edgeAtStartOf(piece);
    if (entering !== NONE && this.editsNeed(allocation.gapOn(entering))) return true;
    for (let at = problem.firstInstruction(piece); at <= last; at++) {
      if (this.editsNeed(allocation.gapBefore(at)) || this.editsNeed(allocation.gapAfter(at))) return true;
      if (pieces.kept[at] === 1 && this.instructionNeeds(at)) return true;
    }
    return exit === Exit.Jump && this.editsNeed(allocation.gapOn(problem.firstEdge(piece)));
  }

  private leaves(terminator: InstructionId): boolean {
    let line = this.selected.lines[terminator];
    while (line?.next !== undefined) line = line.next;
    return line?.opcode.meaning === Meaning.Exit;
  }

  private editsNeed(gap: Gap): boolean {
    const { allocation } = this;
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
      const from = allocation.from(edit);
      if (this.isInFrame(allocation.to(edit)) || this.isInFrame(from)) return true;
      if (from === NOWHERE && this.linesNeed(this.pieces.definitionOf(allocation.valueOf(edit)))) return true;
    }
    return false;
  }

  private instructionNeeds(at: InstructionId): boolean {
    const { problem } = this.selected;
    if (problem.instructionIs(at, InstructionTrait.Safepoint)) return true;
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (this.isInFrame(this.allocation.locationOf(operand))) return true;
    }
    for (let index = 0; index < problem.clobberCount(at); index++) {
      if (this.isKept(problem.clobberOf(at, index))) return true;
    }
    return this.linesNeed(at);
  }

  private linesNeed(at: InstructionId): boolean {
    for (let line = this.selected.lines[at]; line !== undefined; line = line.next) {
      const { opcode, args } = line;
      for (let index = 0; index < args.length; index++) {
        const { kind, base, id } = args[index];
        if (kind === Kind.Memory && base > Base.Value) return true;
        const isNamed = kind === Kind.Register || (kind === Kind.Memory && base === Base.Register);
        if (isNamed && this.isKept(id) && (id !== this.set.link || opcode.meaning !== Meaning.Exit)) return true;
      }
    }
    return false;
  }

  private isInFrame(location: Location): boolean {
    return location !== NOWHERE && (isSlot(location) || this.isKept(location));
  }

  private isKept(register: RegisterId): boolean {
    const { machine, set } = this;
    if (register < machine.registers.length && machine.registers[register].isCalleeSaved) return true;
    return register === set.stackPointer || register === set.link || set.alsoPreserved.includes(register);
  }
}
