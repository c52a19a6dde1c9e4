import type { Strategy } from '@placement/lab';
import { printable } from '../build/report.js';

/** Someone who names an allocator to study it must hear when it has done something else. */
export function withFallbackNotes<Phases extends Strategy>(phases: Phases): Phases {
  const { allocator } = phases;
  const place: typeof allocator.place = (input) => {
    const reasons = new Set<string>();
    const placement = allocator.place({ ...input, noteFallback: (reason) => void reasons.add(reason) });
    for (const reason of reasons) {
      input.noteFallback?.(reason);
      console.error(`note: function \`${printable(input.problem.name)}\`: ${reason}`);
    }
    return placement;
  };
  const { name, leavesScratch, wantsSsa } = allocator;
  return { ...phases, allocator: { name, leavesScratch, wantsSsa, place } };
}
