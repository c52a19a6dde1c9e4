/** Assembly may name `rbp`. Where that is the frame pointer, it is lent to the text and taken back afterwards. */
import type { RegisterId } from '@placement/contracts';
import { type AssemblyCode, bytesOf, isCall, Op, type SsaFunction, type StepId, StepTrait } from '@placement/ir';
import type { LoweredFunction } from '@placement/lowering';
import { directive, Line, type Opcode, opcode, reads, writes } from '@placement/machine-ir';
import type { ChosenOperand, Surroundings } from '@placement/select';
import { planParameters } from '../../conventions.js';
import { nameAt, RBP, registerInBraces, registerNamed, RSP } from '../../registers.js';
import { bytes } from '../../syntax.js';

const FRAMING_INTRINSICS = ['stack_save', 'stack_restore', 'frame_address', 'save_registers'];
const answers = new WeakMap<SsaFunction, boolean>();

/** Only the end of selection settles it, so this errs towards yes. */
export function mayNeedFramePointer({ ssa, isOptimised }: LoweredFunction): boolean {
  const { framePointer, realignStack } = ssa.header;
  if (!isOptimised || framePointer !== undefined || realignStack !== undefined) return true;
  const answer = answers.get(ssa) ?? [...ssa.allSteps()].some((step) => asksForFramePointer(ssa, step));
  answers.set(ssa, answer);
  return answer;
}

function asksForFramePointer(ssa: SsaFunction, step: StepId): boolean {
  const op = ssa.opOf(step);
  if (isCall(op))
    return ssa.hasTrait(step, StepTrait.Safepoint) || planParameters(ssa.signatureOf(step)).stackAlign > 16;
  if (op === Op.Intrinsic) return FRAMING_INTRINSICS.includes(ssa.intrinsicOf(step));
  if (op === Op.Assembly || op === Op.AssemblyJump) return hasOperandIn(ssa.codeOf(step), RSP);
  return op === Op.Alloca || op === Op.ReadRegister || op === Op.WriteRegister;
}

export function hasOperandIn({ operands }: AssemblyCode, register: RegisterId): boolean {
  return operands.some(({ codes }) => codes.some((code) => registerInBraces(code) === register));
}

export function namesRegister(code: AssemblyCode, register: RegisterId): boolean {
  return hasOperandIn(code, register) || code.clobbers.some((name) => registerNamed(name) === register);
}

/** DW_CFA_def_cfa_expression: the frame's address is 16 more than the word on top of the stack. */
const FRAME_FROM_TOP = '.cfi_escape 0x0f,5,0x77,0,0x06,0x23,16';

/** As a whole these lines keep `rbp` and `rsp`, so their rows declare neither. The second push keeps the alignment. */
export function lendFramePointer(code: AssemblyCode, operands: readonly ChosenOperand[]): Surroundings {
  const isLent = (operand: ChosenOperand): boolean => registerInBraces(operand.code) === RBP;
  const moves = (direction: 'in' | 'out', row: Opcode): Line[] =>
    operands
      .filter((operand, index) => isLent(operand) && code.operands[index].direction === direction)
      .map(({ argument }) => new Line(row, [argument]));
  const bare = (row: Opcode): Line => new Line(row, []);
  const [push, pop] = [opcode('pushq %rbp'), opcode('popq %rbp')];
  const prefix = code.dialect === 'intel' ? '' : '%';
  return {
    before: [
      ...[push, push, directive(FRAME_FROM_TOP)].map(bare),
      ...moves('in', opcode('movq {0},%rbp', [reads(bytes(8))])),
    ],
    after: [
      ...moves('out', opcode('movq %rbp,{0}', [writes(bytes(8))])),
      ...[pop, directive('.cfi_def_cfa %rbp,16'), pop].map(bare),
    ],
    spellings: operands.map((operand) => (isLent(operand) ? prefix + nameAt(bytesOf(operand.type), RBP) : undefined)),
  };
}
