import { NONE } from '@placement/contracts';
import { type Instruction, isDebugInstruction, isRegisterOperand, type RegisterOperand } from '../mir/instruction.js';
import type { Register, VirtualClass } from '../targets/register-file.js';
import type { FunctionMachine } from './function-machine.js';

/** A physical register, from the instruction that writes it to the last that reads it. */
interface Life {
  readonly register: Register;
  readonly start: number;
  readonly defs: RegisterOperand[];
  readonly uses: { at: number; operand: RegisterOperand }[];
}

/**
 * LLVM says that an operand is fixed by a copy to or from the physical register. This finds the copies that say no more:
 *
 *     $rdi = COPY %1
 *     CALL @f, implicit $rdi, implicit-def $rax     becomes     %2:rax = CALL %1:rdi
 *     %2 = COPY $rax
 */
export class Forwarding {
  /** The virtual register that a physical operand stands for. */
  readonly virtuals = new Map<RegisterOperand, number>();
  readonly dropped = new Set<Instruction>();
  /** The defs that nothing reads. */
  readonly unread = new Set<RegisterOperand>();
  /** The defs that outlive their stretch. */
  readonly leaving = new Set<RegisterOperand>();

  constructor(
    private readonly registers: FunctionMachine,
    private readonly classOf: (virtual: number) => VirtualClass,
  ) {}

  addStretch(all: readonly Instruction[], liveOut: ReadonlySet<Register>): void {
    const code = all.filter((one) => !isDebugInstruction(one));
    const { lives, last } = this.livesIn(code);
    const local = lives.filter((life) => {
      const leaves = liveOut.has(life.register) && last.get(life.register) === life;
      if (leaves || life.uses.length === 0) for (const def of life.defs) (leaves ? this.leaving : this.unread).add(def);
      return !leaves && life.uses.length > 0;
    });
    // A register that is filled from a virtual one comes first, as its uses then count as that one's.
    for (const life of local.filter((one) => !this.forwardSource(code, one))) this.forwardDestination(code, life);
  }

  private livesIn(code: readonly Instruction[]): { lives: Life[]; last: Map<Register, Life> } {
    const lives: Life[] = [];
    const last = new Map<Register, Life>();
    code.forEach(({ operands }, at) => {
      for (const isDef of [false, true]) {
        for (const operand of operands) {
          if (!isRegisterOperand(operand) || operand.physical === '' || operand.isDef !== isDef) continue;
          const register = this.registers.tracked(operand.physical)?.register;
          if (register === undefined) continue;
          const life = last.get(register);
          if (!isDef) {
            if (!operand.isUndef) life?.uses.push({ at, operand });
          } else if (life?.start === at) life.defs.push(operand);
          else last.set(register, lives[lives.push({ register, start: at, defs: [operand], uses: [] }) - 1]);
        }
      }
    });
    return { lives, last };
  }

  private forwardSource(code: readonly Instruction[], { register, start, defs, uses }: Life): boolean {
    const source = this.virtualEnd(code[start], 1, register);
    if (source === undefined || source.isUndef || !this.isLow(defs[0])) return false;
    const size = this.registers.tracked(defs[0].physical)?.view.size ?? 0;
    if (
      uses.some(
        ({ operand }) => !this.isLow(operand) || (this.registers.tracked(operand.physical)?.view.size ?? 0) > size,
      )
    ) {
      return false;
    }
    const end = uses[uses.length - 1].at;
    for (let at = start + 1; at <= end; at++) {
      const mayOverwrite = at === end && !this.hasEarlyDef(code[at]);
      if (!mayOverwrite && this.mentions(code[at], source.virtual, true)) return false;
    }
    for (const { operand } of uses) this.virtuals.set(operand, source.virtual);
    this.dropped.add(code[start]);
    return true;
  }

  private forwardDestination(code: readonly Instruction[], { register, start, defs, uses }: Life): void {
    const [{ at: end, operand }] = uses;
    const destination = this.virtualEnd(code[end], 0, register);
    if (uses.length > 1 || destination === undefined || !this.isLow(operand) || !defs.some((def) => this.isLow(def)))
      return;
    if (destination.subRegister !== '' && !destination.isUndef) return;
    if (this.hasEarlyDef(code[start]) || this.mentions(code[start], destination.virtual, true)) return;
    for (let at = start + 1; at < end; at++) if (this.mentions(code[at], destination.virtual, false)) return;
    for (const def of defs) this.virtuals.set(def, destination.virtual);
    this.dropped.add(code[end]);
  }

  /** That operand of a plain copy, if it is the low end of a virtual register of the physical one's bank. */
  private virtualEnd(
    { opcode, operands }: Instruction,
    index: number,
    register: Register,
  ): RegisterOperand | undefined {
    const operand = operands.at(index);
    if (opcode !== 'COPY' || operands.length !== 2 || !isRegisterOperand(operand) || operand.virtual === NONE)
      return undefined;
    const whole = this.classOf(operand.virtual);
    if (whole.bank !== register.bank) return undefined;
    return this.registers.file.narrowed(register, whole, operand.subRegister).view.offset ? undefined : operand;
  }

  private isLow({ physical }: RegisterOperand): boolean {
    return !this.registers.tracked(physical)?.view.offset;
  }

  private hasEarlyDef({ operands }: Instruction): boolean {
    return operands.some(
      (one) => isRegisterOperand(one) && one.isEarly && (one.virtual !== NONE || this.registers.tracked(one.physical)),
    );
  }

  private mentions({ operands }: Instruction, virtual: number, onlyDefs: boolean): boolean {
    return operands.some(
      (one) =>
        isRegisterOperand(one) && (one.isDef || !onlyDefs) && (this.virtuals.get(one) ?? one.virtual) === virtual,
    );
  }
}
