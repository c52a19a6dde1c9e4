import { Role } from '@placement/contracts';
import type { DraftBlock } from './draft.js';

/** Whether each block's incoming edges that can't be split are sure to agree, whatever their terminators' constraints. */
export function unsplittableEdgesAgree(blocks: readonly DraftBlock[]): boolean {
  const unsplittable = blocks.flatMap((source) =>
    source.edges.filter((edge) => edge.isUnsplittable).map((edge) => ({ source, edge })),
  );
  return unsplittable.every(({ source, edge }) => {
    const others = unsplittable.filter((other) => other.edge !== edge && other.edge.target === edge.target);
    const operands = source.instructions.at(-1)?.operands ?? [];
    const delivers = operands.some((def) => def.role >= Role.Def && (def.edge ?? edge) === edge);
    return others.every(
      (other) =>
        !delivers &&
        (other.source !== source || other.edge.values.every((value, index) => value === edge.values[index])),
    );
  });
}
