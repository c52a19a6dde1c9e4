/** Gives a Problem its bindings: before each instruction, just the facts of that instruction's anchor hold. */
import { BindingKind, type InstructionId, type Problem, type ValueId } from '@placement/contracts';
import type { VariableTracker } from '@placement/lowering';
import type { SelectedCode, Selection } from '@placement/select';
import { flowFacts, NO_FACTS, type State } from './fact-flow.js';
import { type Fact, Facts } from './facts.js';

/** What is known of a function's source once it is selected. */
export interface BoundVariables {
  readonly tracker: VariableTracker;
  /** By instruction of the Problem. */
  readonly anchors: Int32Array;
  /** The selected one, with the bindings. */
  readonly problem: Problem;
  /** @internal */
  readonly instances: Facts['instances'];
  /** They hold throughout the function. @internal */
  readonly homes: readonly Fact[];
  /** By binding of the Problem. @internal */
  readonly facts: readonly Fact[];
}

/**
 * Adds to the selected Problem a binding wherever a source variable changes. Undefined where no debug information is
 * wanted.
 */
export function bindVariables(
  selection: Selection,
  { problem, anchors, lateCopy }: SelectedCode,
): BoundVariables | undefined {
  const { tracker } = selection.lowered;
  const info = selection.assembly.module.debug;
  if (tracker === undefined || info === undefined) return undefined;
  const facts = new Facts(info, selection);
  const homes = tracker.homes.map((home) => facts.factOf(home, home.place));
  const states = flowFacts(tracker, facts);
  const stateAt = (at: InstructionId): State => (anchors[at] < 0 ? NO_FACTS : states[anchors[at]]);
  const bindings = new Bindings(problem, lateCopy);
  const { flow } = problem;
  for (let block = 0; block < problem.blockCount; block++) {
    const first = problem.firstInstruction(block);
    const ways = flow.incomingCount(block);
    const arriving = ways === 0 ? NO_FACTS : stateAt(problem.terminatorOf(flow.sourceOf(flow.incomingEdge(block, 0))));
    bindings.change(first, arriving, stateAt(first), ways === 1 ? arriving : NO_FACTS);
    for (let at = first + 1; at < problem.endInstruction(block); at++) {
      if (at - 1 === lateCopy?.instruction)
        bindings.change(at, stateAt(at - 1), stateAt(at), bindings.notCopied(stateAt(at - 1)));
      else if (stateAt(at) !== stateAt(at - 1)) bindings.change(at, stateAt(at - 1), stateAt(at), stateAt(at - 1));
    }
  }
  return {
    tracker,
    anchors,
    problem: bindings.boundProblem(facts.instances.map(({ variable }) => info.variables[variable].name)),
    instances: facts.instances,
    homes,
    facts: bindings.facts,
  };
}

class Bindings {
  readonly facts: Fact[] = [];
  private readonly instructions: InstructionId[] = [];
  private readonly kinds: BindingKind[] = [];
  private readonly targets: number[] = [];
  /** By parameter: the copy that takes its place once the function's early exits are passed. */
  private readonly copies = new Map<ValueId, ValueId>();

  constructor(
    private readonly problem: Problem,
    private readonly lateCopy: SelectedCode['lateCopy'],
  ) {
    if (lateCopy === undefined) return;
    const { instruction } = lateCopy;
    for (let def = problem.firstOperand(instruction); def < problem.endOperand(instruction); def += 2) {
      this.copies.set(problem.valueOf(def + 1), problem.valueOf(def));
    }
  }

  notCopied(state: State): State {
    return state.filter(({ kind, target }) => kind !== BindingKind.Value || !this.copies.has(target));
  }

  /** `possible` has each fact that may be in force, and `certain` only those that are. */
  change(at: InstructionId, possible: State, wanted: State, certain: State): void {
    for (const fact of possible) if (!wanted.includes(fact)) this.add(at, fact, BindingKind.Nothing);
    for (const fact of wanted) if (!certain.includes(fact)) this.add(at, fact, fact.kind);
  }

  boundProblem(variableNames: string[]): Problem {
    const { facts, problem } = this;
    const column = (field: (fact: Fact) => number): Int32Array => new Int32Array(facts.map(field));
    return problem.with({
      bindingInstruction: new Int32Array(this.instructions),
      bindingVariable: column(({ instance }) => instance),
      bindingKind: new Int32Array(this.kinds),
      bindingTarget: new Int32Array(this.targets),
      bindingPieceOffset: column(({ piece }) => piece?.bitOffset ?? 0),
      bindingPieceSize: column(({ piece }) => piece?.bits ?? 0),
      // A constant may be an address, so it stays in its fact. Each merge binds anew, so none is taken for another.
      constants: ['0'],
      variableNames,
    });
  }

  private add(at: InstructionId, fact: Fact, kind: BindingKind): void {
    this.instructions.push(at);
    this.facts.push(fact);
    this.kinds.push(kind);
    const copy = kind === BindingKind.Value && this.isLate(at) ? this.copies.get(fact.target) : undefined;
    this.targets.push(kind === BindingKind.Nothing ? 0 : (copy ?? fact.target));
  }

  private isLate(at: InstructionId): boolean {
    const { lateCopy } = this;
    if (lateCopy === undefined || at === lateCopy.instruction) return false;
    return !lateCopy.earlyBlocks.includes(this.problem.flow.blockOf(at));
  }
}
