import { Constraint, type InstructionId, InstructionTrait, isRegister, newBytes, NONE } from '@placement/contracts';
import { type EdgeId, STACK, type ValueId, ValueTrait } from '@placement/contracts';
import { Rates, type RateSettings } from '@placement/costs';
import type { RewriteInput } from './input.js';
import { StoreCut } from './store-cut.js';
import type { Transitions } from './transitions.js';

/** Size counts for little, or a store would leave many cold blocks for one that is far hotter than it seems. */
const STORE_RATES: RateSettings = { sizeCost: 0.05, ownBlockFactor: 1.5 };

/**
 * Decides where each value that is sometimes in a register and sometimes in its slot is stored. Marks with 1 those that
 * are best stored after each def, which keeps the slot current for good. The transitions carry the others' stores.
 */
export function planStores(input: RewriteInput, transitions: Transitions): Uint8Array {
  const { problem, placement } = input;
  const { valueSlot } = placement.columns;
  const storesAtDefs = newBytes(valueSlot.length);
  let planner: StorePlanner | undefined;
  for (let value = 0; value < valueSlot.length; value++) {
    // A rematerialisable value's def may be dropped.
    if (valueSlot[value] === NONE || problem.valueIs(value, ValueTrait.Rematerialisable)) continue;
    const staysInSlot = !placement.isSplit(value) && placement.homeOf(value) === STACK;
    if (staysInSlot || (planner ??= new StorePlanner(input, transitions)).prefersDefs(value)) storesAtDefs[value] = 1;
  }
  return storesAtDefs;
}

class StorePlanner {
  private readonly rates: Rates;
  /** By value that has a slot: the edges that give it another's contents, in rising order. */
  private readonly redefinitions: (EdgeId[] | undefined)[];
  private cut: StoreCut | undefined = undefined;

  constructor(
    private readonly input: RewriteInput,
    private readonly transitions: Transitions,
  ) {
    this.rates = new Rates(input.problem, input.weights, STORE_RATES);
    const { problem, placement } = input;
    this.redefinitions = new Array<EdgeId[] | undefined>(problem.valueCount);
    for (let edge = 0; edge < problem.edgeCount; edge++) {
      const target = problem.targetOf(edge);
      for (let index = problem.parameterCount(target) - 1; index >= 0; index--) {
        const value = problem.parameterOf(target, index);
        if (placement.slotOf(value) !== NONE && problem.argumentOf(edge, index) !== value)
          (this.redefinitions[value] ??= []).push(edge);
      }
    }
  }

  prefersDefs(value: ValueId): boolean {
    const { input, transitions } = this;
    const { problem, placement } = input;
    const { occurrences, flow, instructionCount } = problem;
    const { blockRate, edgeRate } = this.rates;
    const defs: InstructionId[] = [];
    let atDefs = 0;
    let whereWanted = 0;
    for (let index = 0, count = occurrences.count(value); index < count; index++) {
      const operand = occurrences.operandOf(value, index);
      const at = flow.instructionOf(operand);
      const wantsSlot = problem.constraintOf(operand) === Constraint.Stack;
      if (problem.isDef(operand)) defs.push(at);
      if (wantsSlot === problem.isDef(operand) || !isRegister(placement.placeAt(value, at))) continue;
      // A def with no code leaves nothing to store, and so no slot current.
      const rate = problem.instructionIs(at, InstructionTrait.Undefined) ? Infinity : blockRate[flow.blockOf(at)];
      if (wantsSlot) whereWanted += rate;
      else atDefs += rate;
    }
    const edges = this.redefinitions[value] ?? [];
    for (let index = 0; index < edges.length; index++) {
      const start = problem.firstInstruction(problem.targetOf(edges[index]));
      if (isRegister(placement.placeAt(value, start))) atDefs += edgeRate[edges[index]];
    }
    // A collector may leave a reference's slot out of date, and the cut knows nothing of `stack` operands.
    const mayCut = whereWanted === 0 && !problem.valueIs(value, ValueTrait.Reference);
    for (let exit = transitions.firstExit(value); exit !== undefined; exit = exit.nextExit)
      whereWanted +=
        exit.site < instructionCount ? blockRate[flow.blockOf(exit.site)] : edgeRate[exit.site - instructionCount];
    if (mayCut && (this.cut ??= new StoreCut(input, transitions, this.rates)).improve(value, defs, edges, atDefs))
      return false;
    return atDefs <= whereWanted;
  }
}
