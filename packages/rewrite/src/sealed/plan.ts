/**
 * No edit can stand on a sealed edge, so all the edges into its target, a *landing*, must leave each value in one
 * location: mostly its place, but else a free register or a slot, from which the landing's first edits fetch it.
 *
 *     %a in r1                                        r2 <- r1
 *     call -> next, pad(%a):unsplittable      ==>     call -> next, pad
 *     pad(%p):  %p in r0, which calls destroy         pad: r0 <- r2
 */
import { type BlockId, earlyPoint, type EdgeId, type InstructionId, isRegister, NONE } from '@placement/contracts';
import { NOWHERE, toIntegers, type ValueId, ValueTrait } from '@placement/contracts';
import { crossedAmong } from '../crossings.js';
import type { RewriteInput } from '../input.js';
import type { Rewriting } from '../rewriting.js';
import { ArrivalChooser } from './arrivals.js';
import { planDepartures } from './departures.js';
import { type Departure, type Landing, terminatorBefore } from './landing.js';

export interface SealedPlan {
  readonly landings: ReadonlyMap<BlockId, Landing>;
  readonly departures: ReadonlyMap<InstructionId, Departure>;
}

/** It must come before the walk, and gives nothing where each edge can be split. */
export function planSealedEdges(rewriting: Rewriting): SealedPlan | undefined {
  const { problem } = rewriting.input;
  if (problem.columns.edgeUnsplittable === undefined) return undefined;
  const landings = findLandings(rewriting);
  const departures = planDepartures(rewriting, [...landings.values()]);
  addDisplaced(rewriting.input, landings, departures);
  for (const landing of landings.values()) {
    const ways = landing.sealed.flatMap((edge) => {
      const terminator = terminatorBefore(problem, edge);
      const departure = departures.get(terminator);
      return departure === undefined ? [] : [{ edge, terminator, departure }];
    });
    new ArrivalChooser(rewriting, landing, ways).chooseAll();
  }
  return { landings, departures };
}

/** Each has an arrival for each parameter, and for each value that a sealed edge moves or that its terminator defines. */
function findLandings({ input, transitions }: Rewriting): Map<BlockId, Landing> {
  const { problem } = input;
  const landings = new Map<BlockId, Landing & { readonly sealed: EdgeId[] }>();
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    if (!problem.flow.isSealed(edge)) continue;
    const block = problem.targetOf(edge);
    const landing = landings.get(block) ?? { block, sealed: new Array<EdgeId>(), arrivals: new Map() };
    landings.set(block, landing);
    if (landing.sealed.push(edge) === 1) {
      for (let index = 0; index < problem.parameterCount(block); index++) {
        const value = problem.parameterOf(block, index);
        landing.arrivals.set(value, { value, index, location: NOWHERE, isNew: true });
      }
    }
    for (const { value } of transitions.on(edge) ?? []) addIfLive(input, landing, value);
    const terminator = terminatorBefore(problem, edge);
    for (let def = problem.firstOperand(terminator); def < problem.endOperand(terminator); def++) {
      if (problem.isDef(def)) addIfLive(input, landing, problem.valueOf(def));
    }
  }
  return landings;
}

/** Nothing can restore a borrowed register on a sealed edge, so its value has to arrive elsewhere. */
function addDisplaced(
  input: RewriteInput,
  landings: SealedPlan['landings'],
  departures: SealedPlan['departures'],
): void {
  const { machine, problem, placement } = input;
  const borrowers = toIntegers([...departures.keys()].filter((at) => departures.get(at)?.borrowed.length)).sort();
  for (let value = 0; borrowers.length > 0 && value < problem.valueCount; value++) {
    for (const terminator of crossedAmong(input, value, borrowers)) {
      const place = placement.placeAt(value, terminator);
      if (!isRegister(place) || !departures.get(terminator)?.borrowed.some((taken) => machine.overlaps(taken, place)))
        continue;
      const block = problem.flow.blockOf(terminator);
      for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
        const landing = landings.get(problem.targetOf(edge));
        if (landing !== undefined && problem.flow.isSealed(edge)) addIfLive(input, landing, value);
      }
    }
  }
}

function addIfLive({ problem, liveness }: RewriteInput, { block, arrivals }: Landing, value: ValueId): void {
  if (problem.startsBlock(block, value) || problem.valueIs(value, ValueTrait.Pinned)) return;
  if (!liveness.covers(value, earlyPoint(problem.firstInstruction(block)))) return;
  arrivals.set(value, { value, index: NONE, location: NOWHERE, isNew: false });
}
