import { type AllocatorInput, earlyPoint, HintKind, latePoint, NONE } from '@placement/contracts';
import { type ValueId, ValueTrait } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { loopWeights } from '@placement/loop-weights';
import { score } from '../compare/score.js';
import type { Attempt } from './attempt.js';
import { describeValues } from './describe-values.js';
import { holdingsOfBars, traceHoldings } from './holdings.js';
import { packLanes } from './lanes.js';
import { Listing } from './listing.js';
import { figure, incomingEdges } from './lists.js';
import type { Line, Pane, Picture, Rejection, Verdict } from './picture.js';
import { blockName, BLOCKS_ON_A_SHEET, layOutSheets } from './sheets.js';

/** The attempts are of one function, so they agree on its instructions and ids. `leave-ssa` may have merged values. */
export function drawPicture(attempts: readonly Attempt[]): Picture {
  const { input } = attempts.find(({ keepsSsa }) => keepsSsa) ?? attempts[0];
  const { machine, problem } = input;
  // As `score` has them: no plug-in's weights change what an edit costs.
  const frequencies = loopWeights({ problem });
  const listing = new Listing(attempts, frequencies);
  const ids = between(0, problem.valueCount);
  return {
    name: problem.name,
    registers: machine.registers.map(({ name, aliases }) => ({ name, aliases })),
    classes: machine.classes.map(({ name, order, bank }) => ({ name, registers: order.length, bank })),
    blocks: listing.rowOfBlock.map((row, block) => {
      return {
        name: blockName(problem, block),
        row,
        sheet: Math.floor(block / BLOCKS_ON_A_SHEET),
        frequency: frequencies.frequencyOf(block),
        incoming: incomingEdges(problem, frequencies, block),
      };
    }),
    edges: listing.rowOfEdge.map((row, edge) => {
      const [source, target] = [problem.flow.sourceOf(edge), problem.targetOf(edge)];
      return { source, target, row, frequency: frequencies.edgeFrequency(problem, edge) };
    }),
    pressure: machine.classes.map(({ id }) =>
      pressureOf(
        ids.filter((value) => problem.classOf(value) === id && !problem.valueIs(value, ValueTrait.Pinned)),
        input,
      ),
    ),
    rows: listing.rows,
    rowOfInstruction: listing.rowOfInstruction,
    values: describeValues(input, attempts, listing),
    panes: attempts.map((attempt, which) => paneOf(attempt, which, listing)),
    sheets: layOutSheets(input),
  };
}

function paneOf(attempt: Attempt, which: number, listing: Listing): Pane {
  const { name, input, allocated, standsFor } = attempt;
  const ranges = attempt.transcript ? { lanes: [], bars: [] } : packLanes(attempt, listing);
  return {
    name,
    summary: summaryOf(attempt),
    isTranscript: attempt.transcript !== undefined,
    rejection: rejectionOf(attempt, listing),
    lines: listing.lines[which],
    marks: listing.marks[which].join(''),
    edits: listing.edits[which],
    holdings: allocated ? traceHoldings(input, allocated.allocation, listing) : holdingsOfBars(ranges),
    standsFor,
    ...ranges,
    verdicts: between(0, input.problem.valueCount).map((value) => verdictOn(attempt, value)),
  };
}

function pressureOf(values: readonly ValueId[], { problem, liveness }: AllocatorInput): number[] {
  const live = new Int32Array(earlyPoint(problem.instructionCount) + 1);
  for (const range of values.flatMap((value) => between(liveness.firstRange(value), liveness.endRange(value)))) {
    live[liveness.from(range)]++;
    live[liveness.to(range)]--;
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
