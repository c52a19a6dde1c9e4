import { type Allocated, variableLocations } from '@placement/allocate';
import { type Allocation, isSlot, type Location, NOWHERE, type Step as StepNumber } from '@placement/contracts';
import { type Instruction, isRegisterOperand } from '../mir/instruction.js';
import { isDebugValue, variablePosition } from '../read/bindings.js';
import type { Plan } from '../read/plan.js';
import { spell } from '../targets/register-file.js';
import type { LineWriter } from './line-writer.js';
import type { Line } from './lines.js';

/**
 * Writes a debug value wherever a variable comes to a new place. llc sees for itself when a register is overwritten,
 * but not a slot, so a range in a slot is also closed.
 */
export class DebugValues {
  private readonly starts = new Map<StepNumber, Line[]>();
  private readonly classNames: readonly string[];
  private readonly ends = new Map<StepNumber, Line[]>();

  constructor(
    private readonly plan: Plan,
    private readonly writer: LineWriter,
    allocated: Allocated,
  ) {
    this.classNames = plan.text.virtualClasses();
    if (plan.bindings.length === 0) return;
    const locations = variableLocations(plan.registers.machine, plan.problem, allocated);
    const lastSteps = lastStepsOf(plan, allocated.allocation);
    let block = 0;
    for (let range = 0; range < locations.rangeCount; range++) {
      const [binding, location, from] = [
        locations.bindingOf(range),
        locations.locationOf(range),
        locations.from(range),
      ];
      while (lastSteps[block] < from) block++;
      const to = Math.min(locations.to(range), lastSteps[block]);
      if (location === NOWHERE || (isSlot(location) && to === from)) continue;
      append(this.starts, from, this.located(plan.bindings[binding], location));
      if (isSlot(location)) append(this.ends, to, this.located(plan.bindings[binding], NOWHERE));
    }
  }

  /** The lines to put before a step, given the debug instructions that stood there. */
  before(step: StepNumber, stated: readonly Instruction[]): Line[] {
    const restated = stated.map((instruction) => this.located(instruction, NOWHERE));
    return [...(this.ends.get(step) ?? []), ...restated, ...(this.starts.get(step) ?? [])];
  }

  private located(form: Instruction, location: Location): Line {
    const { registers } = this.plan;
    const operands = form.operands.map((operand) => {
      if (!isRegisterOperand(operand)) return operand;
      if (operand.physical !== '') return registers.tracked(operand.physical) ? '$noreg' : operand;
      if (location === NOWHERE) return '$noreg';
      const whole = registers.file.virtualClass(this.classNames[operand.virtual]);
      const register = isSlot(location) ? whole.registers[0] : registers.registerOf(location);
      const part = registers.file.narrowed(register, whole, operand.subRegister);
      if (!isSlot(location))
        return whole.bank.members && !operand.subRegister ? '$noreg' : `$${spell(part) || 'noreg'}`;
      return whole.bank.members || part.view.offset ? '$noreg' : this.writer.slot(location);
    });
    if (isDebugValue(form) && isSlot(location)) readThroughSlot(form, operands);
    return { form, operands, isRepeat: false };
  }
}

function readThroughSlot(form: Instruction, operands: Line['operands']): void {
  const at = variablePosition(form) + 1;
  const expression = operands[at];
  if (typeof expression !== 'string') return;
  if (form.opcode === 'DBG_VALUE_LIST') {
    const argument = form.operands.findIndex(isRegisterOperand) - at - 1;
    operands[at] = expression.replace(new RegExp(`DW_OP_LLVM_arg, ${argument}\\b`, 'g'), '$&, DW_OP_deref');
  } else if (operands[1] === '0') operands[at] = expression.replace('(', '(DW_OP_deref, ').replace(', )', ')');
  else operands[1] = '0';
}

function lastStepsOf({ problem }: Plan, allocation: Allocation): StepNumber[] {
  return Array.from({ length: problem.blockCount }, (_, block) => allocation.stepOf(problem.terminatorOf(block)));
}

function append(lists: Map<StepNumber, Line[]>, step: StepNumber, line: Line): void {
  const list = lists.get(step);
  if (list === undefined) lists.set(step, [line]);
  else list.push(line);
}
