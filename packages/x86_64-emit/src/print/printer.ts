import { type Allocation, type InstructionId, isSlot, type Location, NONE } from '@placement/contracts';
import type { Problem, RegisterId, ValueId } from '@placement/contracts';
import { type CodePrinter, type SelectedCode, stackMapEntry } from '@placement/lowering';
import type { Code, FlagsKey, Plain, Repeatable, Sequence, Sum, Transfer } from '../code.js';
import { byCondition, negate } from '../conditions.js';
import { XMM0 } from '../machine.js';
import { ADD, CMP, Flags, LEA, MOV, TEST, XOR } from '../operations.js';
import type { Frame } from './frame.js';
import { Operands } from './operands.js';

/** How far ahead the printer looks to learn that nothing will read the flags. */
const LOOKAHEAD = 8;
const JUMPS = byCondition((condition) => `\tj${condition} `);
const FLOAT_MOVES: Readonly<Record<number, string>> = { 4: 'movss', 8: 'movsd', 16: 'movups' };

/** Makes the last choices, those that depend on the registers: `add` or `lea`, `xor` or `mov`, a test or none. */
export class Printer implements CodePrinter<Code> {
  readonly lines: string[];
  private readonly problem: Problem;
  private readonly operands: Operands;
  /** What the flags hold after the latest instruction, which is `NONE` at the start of a block. */
  private flagsKey: FlagsKey = NONE;
  private latest: InstructionId = NONE;

  constructor(
    private readonly selected: SelectedCode<Code>,
    private readonly allocation: Allocation,
    private readonly frame: Frame,
  ) {
    this.problem = selected.problem;
    this.operands = new Operands(allocation, frame);
    this.lines = frame.prologue();
  }

  get lineCount(): number {
    return this.lines.length;
  }

  printLabel(label: string): void {
    this.lines.push(`${label}:`);
  }

  printJump(label: string): void {
    this.lines.push(`\tjmp ${label}`);
  }

  printBranch(code: Code, _instruction: InstructionId, when: boolean, label: string): void {
    if (code.form !== 'branch') return;
    const condition = when ? code.condition : negate(code.condition);
    if (condition === 'equalAndOrdered') this.lines.push('\tjp 1f', `\tje ${label}`, '1:');
    else if (condition === 'unequalOrUnordered') this.lines.push(`\tjne ${label}`, `\tjp ${label}`);
    else this.lines.push(JUMPS[condition] + label);
  }

  printMove(to: Location, from: Location, value: ValueId): void {
    let { head } = MOV[8];
    if (to >= XMM0 || from >= XMM0) {
      head = `\t${isSlot(to) || isSlot(from) ? FLOAT_MOVES[this.problem.sizeOf(value)] : 'movaps'} `;
    }
    this.printLine(head, this.operands.nameOf(from), this.operands.nameOf(to));
  }

  printRemat(code: Code, to: RegisterId): void {
    if (code.form === 'plain' || code.form === 'constant') this.printInto(code, to, false);
  }

  printStackMap(slots: readonly Location[]): void {
    this.lines.push(stackMapEntry(slots.map((slot) => this.frame.offsetOfSlot(slot))));
  }

  printInstruction(code: Code, instruction: InstructionId): void {
    const { flow } = this.problem;
    if (instruction <= this.latest || flow.blockOf(instruction) !== flow.blockOf(this.latest)) this.flagsKey = NONE;
    this.latest = instruction;
    this.operands.startAt(this.problem.firstOperand(instruction));
    switch (code.form) {
      case 'plain':
        return this.printPlain(code, this.allocation.isSwapped(instruction));
      case 'sum':
        return this.printSum(code);
      case 'constant':
        return this.printConstant(code.bits, code.bits === 0n && this.areFlagsDeadAfter(instruction));
      case 'transfer':
        return this.printTransfer(code);
      case 'sequence':
        return this.printSequence(code);
    }
  }

  private printSequence({ flags, expand }: Sequence): void {
    if (flags === Flags.Written) this.flagsKey = NONE;
    for (const line of expand(this.operands)) this.lines.push(`\t${line}`);
  }

  private printLine(head: string, source: string, target: string): void {
    this.lines.push(head + source + ',' + target);
  }

  private printInto(code: Repeatable, register: RegisterId, areFlagsDead: boolean): void {
    this.operands.standFor(register);
    if (code.form === 'constant') this.printConstant(code.bits, areFlagsDead);
    else this.printPlain(code, false);
  }

  private printPlain(code: Plain, isSwapped: boolean): void {
    const { operation, source, flagsKey } = code;
    const { operands } = this;
    if (operation.flags === Flags.Written) {
      // Arithmetic defines what its key names, so only a test can find its own key there.
      if (flagsKey !== NONE && flagsKey === this.flagsKey) return;
      this.flagsKey = flagsKey;
    }
    const head = isSwapped && operation.commuted !== undefined ? `\t${operation.commuted} ` : operation.head;
    const target = operands.argument(code.target, code.targetAt, operation.targetWidth);
    if (source === undefined) this.lines.push(head + target);
    else if (this.comparesRegisterWithZero(code)) this.printLine(TEST[operation.targetWidth].head, target, target);
    else this.printLine(head, operands.argument(source, code.sourceAt, operation.sourceWidth), target);
  }

  private comparesRegisterWithZero({ operation, source, target, targetAt }: Plain): boolean {
    if (typeof target !== 'number' || operation !== CMP[operation.targetWidth]) return false;
    const isZero = typeof source === 'object' && source.kind === 'immediate' && source.value === 0;
    return isZero && !isSlot(this.operands.locationAt(targetAt));
  }

  private printSum({ width, addend, flagsKey }: Sum): void {
    const { operands } = this;
    const result = operands.locationAt(0);
    const target = operands.at(0, width);
    let source: string;
    if (result === operands.locationAt(1)) {
      source = addend === undefined ? operands.at(2, width) : `$${addend}`;
    } else if (addend === undefined && (result === operands.locationAt(2) || isSlot(operands.locationAt(2)))) {
      if (result !== operands.locationAt(2)) this.printLine(MOV[width].head, operands.at(2), target);
      source = operands.at(1, width);
    } else {
      const sum = addend === undefined ? `(${operands.at(1)},${operands.at(2)})` : `${addend}(${operands.at(1)})`;
      return this.printLine(LEA[width].head, sum, target);
    }
    this.printLine(ADD[width].head, source, target);
    this.flagsKey = flagsKey;
  }

  private printConstant(bits: bigint, areFlagsDead: boolean): void {
    const { operands } = this;
    const isShort = bits >= 0n && bits <= 0xffff_ffffn && !isSlot(operands.locationAt(0));
    const target = operands.at(0, isShort ? 4 : 8);
    if (isShort && bits === 0n && areFlagsDead) {
      this.printLine(XOR[4].head, target, target);
      this.flagsKey = NONE;
    } else {
      // The assembler picks `movabsq` where it must.
      this.printLine(MOV[isShort ? 4 : 8].head, `$${bits}`, target);
    }
  }

  private areFlagsDeadAfter(instruction: InstructionId): boolean {
    const last = this.problem.terminatorOf(this.problem.flow.blockOf(instruction));
    for (let at = instruction + 1; at <= last; at++) {
      const code = this.selected.codes[at];
      if (at - instruction > LOOKAHEAD || code?.form === 'branch') return false;
      if (code?.form === 'transfer') return true;
      const flags = code?.form === 'plain' ? code.operation.flags : code?.form === 'sequence' ? code.flags : Flags.Kept;
      if (flags === Flags.Read) return false;
      // A test that would be dropped counts as a reader.
      if (flags === Flags.Written)
        return code?.form !== 'plain' || code.flagsKey === NONE || code.flagsKey !== this.flagsKey;
    }
    return true;
  }

  private printTransfer({ mnemonic, callee, constants }: Transfer): void {
    let exit = `\t${mnemonic}`;
    if (callee !== undefined)
      exit += typeof callee === 'string' ? ` ${callee}` : ` *${this.operands.argument(callee, 0)}`;
    for (let at = 0; at < constants.length; at++) this.printInto(constants[at].code, constants[at].register, true);
    this.lines.push(mnemonic === 'call' ? exit : this.frame.epilogue(exit));
    this.flagsKey = NONE;
  }
}
