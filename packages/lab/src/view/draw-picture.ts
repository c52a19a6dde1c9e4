import { type AllocatorInput, earlyPoint, HintKind, latePoint, NONE } from '@placement/contracts';
import { type ValueId, ValueTrait } from '@placement/contracts';
import { score } from '../compare/score.js';
import type { Attempt } from './attempt.js';
import { packLanes } from './lanes.js';
import { Listing } from './listing.js';
import { between, figure } from './lists.js';
import type { Line, Picture, Rejection, ValueFacts, Verdict } from './picture.js';
import { blockName, BLOCKS_ON_A_SHEET, layOutSheets } from './sheets.js';

const TRAITS = [
  [ValueTrait.Reference, 'a reference'],
  [ValueTrait.Rematerialisable, 'rematerialisable'],
  [ValueTrait.MemoryBound, 'bound to memory'],
  [ValueTrait.Pinned, 'pinned to a reserved register'],
] as const;

/** The attempts are of one function, so they agree on its instructions and ids. `leave-ssa` may have merged values. */
export function drawPicture(attempts: readonly Attempt[]): Picture {
  const { input } = attempts.find(({ keepsSsa }) => keepsSsa) ?? attempts[0];
  const { machine, problem } = input;
  const listing = new Listing(attempts);
  const ids = between(0, problem.valueCount);
  const values = ids.map((value) => factsOf(input, value));
  return {
    name: problem.name,
    registers: machine.registers.map(({ name, aliases }) => ({ name, aliases })),
    classes: machine.classes.map(({ name, order, bank }) => ({ name, registers: order.length, bank })),
    blocks: listing.rowOfBlock.map((row, block) => {
      return { name: blockName(problem, block), row, sheet: Math.floor(block / BLOCKS_ON_A_SHEET) };
    }),
    pressure: machine.classes.map(({ id }) =>
      pressureOf(
        values.filter(({ classId }, value) => classId === id && !problem.valueIs(value, ValueTrait.Pinned)),
        input,
      ),
    ),
    rows: listing.rows,
    rowOfInstruction: listing.rowOfInstruction,
    values,
    panes: attempts.map((attempt, which) => ({
      name: attempt.name,
      summary: summaryOf(attempt),
      rejection: rejectionOf(attempt, listing),
      lines: listing.lines[which],
      ...(attempt.transcript ? { lanes: [], bars: [] } : packLanes(attempt, listing)),
      verdicts: ids.map((value) => verdictOn(attempt, value)),
    })),
    sheets: layOutSheets(input),
  };
}

function factsOf({ problem, liveness, masks }: AllocatorInput, value: ValueId): ValueFacts {
  const traits = TRAITS.filter(([trait]) => problem.valueIs(value, trait)).map(([, words]) => words);
  const ranges = between(liveness.firstRange(value), liveness.endRange(value));
  return {
    name: problem.describeValue(value),
    classId: problem.classOf(value),
    traits: [`${problem.sizeOf(value)} bytes`, ...traits, ...(masks.crossesCall(value) ? ['crosses a call'] : [])],
    ranges: ranges.map((range) => [liveness.from(range), liveness.to(range)]),
  };
}

function pressureOf(values: readonly ValueFacts[], { problem }: AllocatorInput): number[] {
  const live = new Int32Array(earlyPoint(problem.instructionCount) + 1);
  for (const [from, to] of values.flatMap(({ ranges }) => ranges)) {
    live[from]++;
    live[to]--;
  }
  for (let point = 1; point < live.length; point++) live[point] += live[point - 1];
  return between(0, problem.instructionCount).map((at) => Math.max(live[earlyPoint(at)], live[latePoint(at)]));
}

function summaryOf({ input, allocated, transcript }: Attempt): string {
  if (transcript !== undefined) return transcript.summary;
  if (allocated === undefined) return 'failed';
  const { cost, spills, reloads, moves, remats, slots } = score(input.machine, allocated);
  const figures = Object.entries({ cost, spills, reloads, moves, remats, slots });
  return figures.map(([name, count]) => `${name} ${figure(count)}`).join(' · ');
}

function rejectionOf({ input: { problem }, error }: Attempt, listing: Listing): Rejection | undefined {
  if (error === undefined) return undefined;
  const isNamed = (value: ValueId): boolean =>
    error.reason.split(problem.describeValue(value)).some((after, index) => index > 0 && /^(?:[ ,)]|$)/.test(after));
  return {
    message: error.message,
    row: error.instruction === undefined ? undefined : listing.rowOfInstruction[error.instruction],
    values: between(0, problem.valueCount).filter(isNamed),
  };
}

function verdictOn({ input, placement }: Attempt, value: ValueId): Verdict {
  const { machine, problem, weights, masks, hints } = input;
  const slot = placement?.slotOf(value) ?? NONE;
  return {
    weight: weights.of(value),
    allowed: machine.membersOf(problem.classOf(value), masks.of(value)),
    hints: between(hints.firstHint(value), hints.endHint(value)).map((hint) => [
      ...describeHint(input, hint),
      ` (${figure(hints.weightOf(hint))})`,
    ]),
    slot: slot === NONE ? undefined : slot,
  };
}

function describeHint({ machine, problem, hints }: AllocatorInput, hint: number): Line {
  const target = hints.targetOf(hint);
  switch (hints.kindOf(hint)) {
    case HintKind.Register:
      return [`take ${machine.registers[target].name}`];
    case HintKind.Beside:
      return [`suit its operand of ${problem.describeInstruction(problem.flow.instructionOf(target))}`];
    case HintKind.Partner:
      return ['join ', { value: target, isDef: false }];
    case HintKind.Subset:
      return [`take one of ${machine.subsets[target].name}`];
    case HintKind.CalleeSaved:
      return ['take a callee-saved register'];
    case HintKind.Claim:
      return [`keep others out of ${machine.registers[target].name}`];
    case HintKind.Rival:
      return ['avoid ', { value: target, isDef: false }];
  }
}
