/**
 * A collector updates references, and knows nothing of the pointers that were derived from them. So no such pointer may
 * be live across a safepoint, or be given to one.
 */
import { NONE } from '@placement/contracts';
import { type BlockId, isLocal, type LocalId, type SsaOperand } from '../operands.js';
import { isConversion, Op, StepTrait } from '../ssa/ops.js';
import type { SsaFunction } from '../ssa/ssa-function.js';
import type { StepId } from '../ssa/step-table.js';
import type { FunctionChecker } from './function-checker.js';

/** What a block does to the derived pointers that pass through it. */
interface Passage {
  readonly safepoints: number;
  /** For those that it defines: how many of its safepoints come before the last def. */
  readonly safepointsBeforeDef: ReadonlyMap<LocalId, number>;
}

/** A derived pointer that is live at one end of a block, and the step that uses it. */
interface Need {
  readonly local: LocalId;
  readonly block: BlockId;
  readonly step: StepId;
}

export function checkSafepoints(checker: FunctionChecker): void {
  const { ssa } = checker;
  const steps = ssa.allSteps();
  if (!steps.some((step) => ssa.hasTrait(step, StepTrait.Safepoint))) return;
  const twice = steps.find((step) => ssa.hasTrait(step, StepTrait.ReturnsTwice));
  if (twice !== undefined)
    checker.fail('a call cannot return twice in a function with references and safepoints', twice);

  const derived = findDerived(ssa, steps);
  const liveIn: Need[] = [];
  const passages = ssa.blockNames.map((_, block) => checkBlock(checker, derived, block, liveIn));
  const checkLiveOut = ({ local, block, step }: Need): void => {
    const { safepoints, safepointsBeforeDef } = passages[block];
    if ((safepointsBeforeDef.get(local) ?? 0) < safepoints) refuseStale(checker, local, step);
    if (!safepointsBeforeDef.has(local)) liveIn.push({ local, block, step });
  };
  for (const step of steps.filter((each) => ssa.opOf(each) === Op.Phi)) {
    ssa.argumentsOf(step).forEach((local, index) => {
      if (isLocal(local) && derived.has(local)) checkLiveOut({ local, block: ssa.target(step, index), step });
    });
  }
  const { starts, ends } = checker.flow.predecessors;
  const followed = new Set<number>();
  for (const { local, block, step } of liveIn) {
    const key = local * passages.length + block;
    if (followed.has(key)) continue;
    followed.add(key);
    for (const source of ends.subarray(starts[block], starts[block + 1])) checkLiveOut({ local, block: source, step });
  }
}

/** The pointers that some def makes from a reference, or from another of these. */
function findDerived(ssa: SsaFunction, steps: readonly StepId[]): Set<LocalId> {
  const derived = new Set<LocalId>();
  const heirs = new Map<LocalId, LocalId[]>();
  for (const step of steps) {
    for (const result of ssa.resultsOf(step)) {
      if (ssa.typeOf(result) !== 'ptr') continue;
      for (const source of sourcesOf(ssa, step).filter(isLocal)) {
        if (ssa.typeOf(source) === 'ref') derived.add(result);
        else if (heirs.get(source)?.push(result) === undefined) heirs.set(source, [result]);
      }
    }
  }
  for (const local of derived) for (const heir of heirs.get(local) ?? []) derived.add(heir);
  return derived;
}

/** An index or a condition may stand among them, as neither is ever a pointer. */
function sourcesOf(ssa: SsaFunction, step: StepId): SsaOperand[] {
  const op = ssa.opOf(step);
  const passesOn =
    isConversion(op) ||
    [Op.Address, Op.Copy, Op.Select, Op.Phi, Op.Intrinsic, Op.Assembly, Op.AssemblyJump].includes(op);
  return passesOn ? ssa.argumentsOf(step) : [];
}

/** Checks what the block alone can tell, and adds the uses that reach back to its start to `liveIn`. */
function checkBlock(checker: FunctionChecker, derived: ReadonlySet<LocalId>, block: BlockId, liveIn: Need[]): Passage {
  const { ssa } = checker;
  let safepoints = 0;
  const safepointsBeforeDef = new Map<LocalId, number>();
  for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) {
    for (let index = 0; ssa.opOf(step) !== Op.Phi && index < ssa.operandCount(step); index++) {
      const local = ssa.operand(step, index);
      if (!isLocal(local) || !derived.has(local)) continue;
      if ((safepointsBeforeDef.get(local) ?? 0) < safepoints) refuseStale(checker, local, step);
      if (!safepointsBeforeDef.has(local)) liveIn.push({ local, block, step });
    }
    if (ssa.hasTrait(step, StepTrait.Safepoint)) {
      safepoints++;
      checkArguments(checker, derived, step);
    }
    // Where it unwinds, a mutable result keeps its old value.
    if (ssa.opOf(step) === Op.Invoke) break;
    for (const result of ssa.resultsOf(step)) if (derived.has(result)) safepointsBeforeDef.set(result, safepoints);
  }
  return { safepoints, safepointsBeforeDef };
}

function checkArguments(checker: FunctionChecker, derived: ReadonlySet<LocalId>, call: StepId): void {
  const { parameters } = checker.ssa.signatureOf(call);
  checker.ssa.argumentsOf(call).forEach((argument, index) => {
    const isCopied = ['byValue', 'stackCopy'].includes(parameters[index].passing.kind);
    if (!isLocal(argument) || !derived.has(argument) || isCopied) return;
    const reason = 'points into an object that this safepoint may move; pass the reference';
    checker.fail(`${checker.spell(argument)} ${reason}`, call);
  });
}

function refuseStale(checker: FunctionChecker, local: LocalId, step: StepId): never {
  const reason = 'points into an object that a safepoint may have moved; derive it from the reference again';
  return checker.fail(`${checker.spell(local)} ${reason}`, step);
}
