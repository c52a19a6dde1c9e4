import { Role } from '@placement/contracts';
import type { DraftBlock, DraftOperand } from './draft.js';

/** Whether each block's incoming edges that can't be split are sure to agree, whatever their terminators' constraints. */
export function unsplittableEdgesAgree(blocks: readonly DraftBlock[]): boolean {
  const unsplittable = blocks.flatMap((source) =>
    source.edges.filter((edge) => edge.isUnsplittable).map((edge) => ({ source, edge })),
  );
  return unsplittable.every(({ source, edge }) => {
    const others = unsplittable.filter((other) => other.edge !== edge && other.edge.target === edge.target);
    const operands = source.instructions.at(-1)?.operands ?? [];
    const delivered = operands.filter((def) => def.role >= Role.Def && (def.edge ?? edge) === edge);
    const delivers = delivered.length > 0;
    // Under two names it would need two places, and other edges may bring them different contents.
    const hasTwoNames = ({ value, edge: only }: DraftOperand): boolean =>
      edge.values.filter((given) => given === value).length > (only === undefined ? 0 : 1);
    if (delivered.some(hasTwoNames)) return false;
    return others.every(
      (other) =>
        !delivers &&
        (other.source !== source || other.edge.values.every((value, index) => value === edge.values[index])),
    );
  });
}
