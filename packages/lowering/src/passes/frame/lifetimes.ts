import { newBytes, NONE } from '@placement/contracts';
import { isLocal, Op, type SsaFunction, type StepId } from '@placement/ir';
import type { Draft } from '../draft.js';
import type { ControlFlow } from '../flow/control-flow.js';

enum Origin {
  Unknown,
  Reserve,
  Alloca,
}

/**
 * Keeps only the lifetime markers that may let two frame objects share their bytes, since each that stays can keep a
 * block from being empty or a call from being a jump. Copies must have been propagated.
 */
export function pruneLifetimes(draft: Draft, mayShare: boolean): void {
  if (draft.contents.markers.length === 0) return;
  const { ssa, flow } = draft;
  const markers = draft.contents.markers.filter((step) => ssa.blockOf(step) !== NONE);
  const origins = originsOf(ssa);
  const isUseful = (marker: StepId): boolean =>
    flow.rank[ssa.blockOf(marker)] !== NONE &&
    isLocal(ssa.operand(marker, 0)) &&
    origins[ssa.operand(marker, 0)] !== Origin.Alloca;
  const starts = markers.filter((marker) => isStart(ssa, marker) && isUseful(marker));
  const objects = new Set(starts.map((start) => ssa.operand(start, 0)));
  // After a second return, an object that has ended lives again. And an unknown start may be that of any object.
  const isKnown = !draft.contents.returnsTwice && [...objects].every((object) => origins[object] === Origin.Reserve);
  const shares = mayShare && isKnown && objects.size > 1;
  for (const marker of markers) if (!shares || !objects.has(ssa.operand(marker, 0))) ssa.remove(marker);
  if (shares) dropLastEnds(ssa, flow, starts);
}

function isStart(ssa: SsaFunction, intrinsic: StepId): boolean {
  return ssa.intrinsicOf(intrinsic) === 'lifetime_start';
}

/** By local. */
function originsOf(ssa: SsaFunction): Uint8Array {
  const origins = newBytes(ssa.localCount);
  for (let step = 0; step < ssa.stepCount; step++) {
    const op = ssa.opOf(step);
    if (op === Op.Reserve || op === Op.Alloca)
      origins[ssa.result(step)] = op === Op.Reserve ? Origin.Reserve : Origin.Alloca;
  }
  return origins;
}

/** Two objects collide just if one lives where the other starts, so an end that no start can follow means nothing. */
function dropLastEnds(ssa: SsaFunction, flow: ControlFlow, starts: readonly StepId[]): void {
  const leadsToStart = newBytes(flow.blockCount);
  const pending = starts.map((start) => ssa.blockOf(start));
  const isWalked = newBytes(flow.blockCount);
  for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
    if (isWalked[block] === 1) continue;
    isWalked[block] = 1;
    for (let way = 0; way < flow.predecessorCount(block); way++) {
      leadsToStart[flow.predecessor(block, way)] = 1;
      pending.push(flow.predecessor(block, way));
    }
  }
  for (let rank = 0; rank < flow.order.length; rank++) {
    if (leadsToStart[flow.order[rank]] === 1) continue;
    for (let step = ssa.terminatorOf(flow.order[rank]); step !== NONE; step = ssa.previous(step)) {
      if (!ssa.isLifetimeMarker(step)) continue;
      if (isStart(ssa, step)) break;
      ssa.remove(step);
    }
  }
}
