import { Op, type StepId } from '@placement/ir';
import type { Selection } from './selection.js';

const FRAME_FIELDS = ['framePointer', 'stackProtector', 'signReturn', 'realignStack'] as const;

/** A naked function's text finds each register as the caller left it, so nothing else there may need code or a frame. */
export function requireNaked(selection: Selection): void {
  const { ssa } = selection;
  const field = FRAME_FIELDS.find((each) => ssa.header[each]);
  if (field !== undefined) throw selection.refusal(`a naked function has no frame, so it can't have \`${field}\``);
  const clothed = ssa.allSteps().find((step) => !isBare(selection, step));
  if (clothed === undefined) return;
  const allowed = 'assembly that has constant operands and clobbers no register, and then `unreachable`';
  throw selection.refusal(`a naked function may hold only ${allowed}`, clothed);
}

function isBare({ ssa, assemblyPlans }: Selection, step: StepId): boolean {
  const op = ssa.opOf(step);
  if (op !== Op.Assembly) return op === Op.Unreachable || (op === Op.Intrinsic && ssa.intrinsicOf(step) === 'barrier');
  const hasPlaces = assemblyPlans?.get(step)?.some(({ place }) => place !== undefined);
  return !hasPlaces && ssa.codeOf(step).clobbers.every((name) => name === 'memory' || name === 'cc');
}
