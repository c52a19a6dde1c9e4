/**
 * Two allocators seldom choose the same registers, so a mark on each line that differs would say nothing. Work that one
 * does and another doesn't is marked `≠`, and the same work in other locations `≈`. The order within a gap doesn't count.
 */
import type { Attempt } from './attempt.js';
import type { Written } from './line-writer.js';

/** From each attempt's lines for one instruction or gap, gives a mark for each of those lines. */
export type Marker = (written: readonly (readonly Written[])[]) => string[][];

export function createMarker(attempts: readonly Attempt[]): Marker {
  // A failed attempt has no code to compare.
  const compared = attempts.flatMap(({ error }, which) => (error === undefined ? [which] : []));
  const merged = attempts.find(({ keepsSsa }) => !keepsSsa)?.standsFor;

  /** A transcript names no values, and spells its locations in its own way. */
  function marksBeside(own: readonly Written[], other: readonly Written[], hasValues: boolean): string[] {
    const workOf = ({ work }: Written): string =>
      work.map(({ kind, value = -1 }) => (hasValues ? `${kind} ${merged?.[value] ?? value}` : kind)).join();
    const wholeOf = (written: Written): string => `${workOf(written)} ${hasValues ? locationsOf(written) : ''}`;
    const [unmatched, marks] = [new Set(other), own.map(() => '≠')];
    for (const [keyOf, mark] of [[wholeOf, ' '] as const, [workOf, '≈'] as const]) {
      const partners = new Map<string, Written[]>();
      for (const each of unmatched) partners.set(keyOf(each), [...(partners.get(keyOf(each)) ?? []), each]);
      own.forEach((each, index) => {
        const partner = marks[index] === '≠' ? partners.get(keyOf(each))?.pop() : undefined;
        if (partner === undefined) return;
        unmatched.delete(partner);
        marks[index] = mark;
      });
    }
    return marks;
  }

  return (written) =>
    written.map((own, which) => {
      const others = own.length > 0 && compared.includes(which) ? compared.filter((other) => other !== which) : [];
      const verdicts = others.map((other) =>
        marksBeside(own, written[other], !attempts[which].transcript && !attempts[other].transcript),
      );
      return own.map((_, index) => ['≠', '≈'].find((mark) => verdicts.some((marks) => marks[index] === mark)) ?? ' ');
    });
}

function locationsOf({ line }: Written): string {
  return line.map((part) => (typeof part === 'string' ? part : 'value' in part ? part.location : '')).join();
}
