/**
 * `f80` values live where vectors do, and the x87 reads and writes them in slots. A small tree of operations is one
 * instruction of the Problem, which keeps its inner results on the x87's stack:
 *
 *     store %p, (fadd (fmul %a, %b), (fpext %c))     fldt a; fldt b; fmulp; fldl c; faddp; fstpt (p)
 */
import { Constraint, NONE, Role } from '@placement/contracts';
import { bytesOf, type IntrinsicName, isLocal, type LocalId, Op, type SsaOperand, type StepId } from '@placement/ir';
import { type Argument, Base, displaced, immediate, memoryInFrame, type Opcode, operand } from '@placement/machine-ir';
import type { Input, Selection } from '@placement/select';
import { OR, X87_CONTROL } from '../opcodes/table.js';
import { DISCARD, FABS, FADDP, FCHS, FDIVP, FILD, FISTP, FLD, FLD1, FLDZ } from '../opcodes/x87.js';
import { FMULP, FSQRT, FSTP, FSUBP } from '../opcodes/x87.js';
import { memoryAt } from './addresses.js';
import { pooled, registerOf } from './constants.js';
import { foldablePointerOf, isFoldable } from './sources.js';

export const F80_SIZE = 10;
const ONE = 0x3fff_8000_0000_0000_0000n;
/** Of the control word. */
const ROUND_TO_ZERO = 0xc00;
/** Each further operation may bring an address of two registers. */
const MOST_FOLDED = 2;

const BINARIES: Readonly<Partial<Record<Op, Opcode>>> = {
  [Op.Fadd]: FADDP,
  [Op.Fsub]: FSUBP,
  [Op.Fmul]: FMULP,
  [Op.Fdiv]: FDIVP,
};
const UNARIES: Readonly<Partial<Record<IntrinsicName, Opcode>>> = { fneg: FCHS, fabs: FABS, sqrt: FSQRT };

/** Gathers the lines of one instruction, since getting an input may emit another. */
export class X87Instruction {
  private readonly lines: { readonly opcode: Opcode; readonly inputs: readonly Input[] }[] = [];
  private folded = 0;

  constructor(private readonly selection: Selection) {}

  add(opcode: Opcode, ...inputs: Input[]): this {
    this.lines.push({ opcode, inputs });
    return this;
  }

  /** Pushes a float of any width, or an `i64`. */
  push(given: SsaOperand): this {
    const { selection } = this;
    const { ssa } = selection;
    const type = ssa.typeOf(given);
    const load = type === 'i64' ? FILD : FLD(bytesOf(type));
    if (!isLocal(given)) {
      const constant = ssa.constantOf(given);
      if (constant.kind === 'float' && constant.bits !== 0n) {
        return constant.bits === ONE ? this.add(FLD1) : this.add(load, pooled(selection, constant.bits, 16));
      }
      return type === 'i64' ? this.add(load, registerOf(selection, given)) : this.add(FLDZ);
    }
    if (isFoldable(selection, given, 0))
      return this.add(load, memoryAt(selection, foldablePointerOf(selection, given)));
    const step = type === 'f80' && !selection.isNeeded(given) ? selection.soleDefinitionOf(given) : NONE;
    return step !== NONE && this.fold(step) ? this : this.add(load, selection.valueOf(given));
  }

  private fold(step: StepId): boolean {
    const op = this.selection.ssa.opOf(step);
    const isConversion = op === Op.Fpext || op === Op.Sitofp;
    if (!isConversion && (this.rowOf(step) === undefined || this.folded++ >= MOST_FOLDED)) return false;
    this.compute(step);
    return true;
  }

  /** Pushes the result of an operation that gives an `f80`. */
  compute(step: StepId): this {
    const { ssa } = this.selection;
    for (let index = 0; index < ssa.operandCount(step); index++) this.push(ssa.operand(step, index));
    const row = this.rowOf(step);
    return row === undefined ? this : this.add(row);
  }

  private rowOf(step: StepId): Opcode | undefined {
    const { ssa } = this.selection;
    return ssa.opOf(step) === Op.Intrinsic ? UNARIES[ssa.intrinsicOf(step)] : BINARIES[ssa.opOf(step)];
  }

  popInto(result: LocalId): this {
    const type = this.selection.ssa.typeOf(result);
    return this.add(type === 'i64' ? FISTP : FSTP(bytesOf(type)), this.selection.valueOf(result));
  }

  emit(name: string): void {
    const code = this.selection.code.begin(name);
    let count = 0;
    for (const { opcode, inputs } of this.lines) {
      const args = inputs.map((input, index): Argument => {
        if (typeof input !== 'number') {
          count += Number(input.base === Base.Value) + Number(input.index !== NONE);
          return code.address(input);
        }
        if (opcode.parameters[index].role === Role.Def) code.def(input, Constraint.Stack);
        else code.use(input, Constraint.Stack);
        return operand(count++);
      });
      code.line(opcode, ...args);
    }
  }
}

/** Arithmetic, or a conversion to `f80`. */
export function selectX87Operation(selection: Selection): void {
  const { ssa, step } = selection;
  new X87Instruction(selection).compute(step).popInto(ssa.result(step)).emit('x87');
}

/** To a narrower float or an `i64`, in the current rounding mode. */
export function selectX87Rounding(selection: Selection, result: LocalId, input: SsaOperand): void {
  new X87Instruction(selection).push(input).popInto(result).emit('x87_round');
}

/** Before SSE3, only a change of the rounding mode makes the x87 truncate. */
export function selectX87Truncation(selection: Selection, result: LocalId, input: SsaOperand): void {
  const usual = memoryInFrame(selection.frame.addLocal(4, 2));
  const truncating = displaced(usual, 2);
  const instruction = new X87Instruction(selection).push(input);
  instruction.add(X87_CONTROL.store, usual).add(X87_CONTROL.store, truncating);
  instruction.add(OR.inMemory(2), immediate(ROUND_TO_ZERO), truncating).add(X87_CONTROL.load, truncating);
  instruction.popInto(result).add(X87_CONTROL.load, usual).emit('x87_truncate');
}

/** Leaves the flags as `ucomisd` or `comisd` would. */
export function emitX87Compare(selection: Selection, row: Opcode, left: SsaOperand, right: SsaOperand): void {
  new X87Instruction(selection).push(right).push(left).add(row).add(DISCARD).emit('x87_compare');
}
