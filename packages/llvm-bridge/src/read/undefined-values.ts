import { NONE, type ValueId } from '@placement/contracts';
import type { Step } from './plan.js';
import type { Stretch } from './stretches.js';

/** The values that some path from the entry reads before it writes them. LLVM lets those be, and a Problem doesn't. */
export function undefinedValues(
  stretches: readonly Stretch[],
  steps: readonly Step[][],
  valueCount: number,
): ValueId[] {
  const predecessors = stretches.map((): number[] => []);
  stretches.forEach(({ exits }, index) => {
    for (const { target } of exits) predecessors[target].push(index);
  });
  const readers = Array.from({ length: valueCount }, (): number[] => []);
  const writers = Array.from({ length: valueCount }, (): number[] => []);
  steps.forEach((stretch, index) => {
    for (const { accesses } of stretch) {
      for (const { read } of accesses) if (read !== NONE && writers[read].at(-1) !== index) readers[read].push(index);
      for (const { written } of accesses) if (written !== NONE) writers[written].push(index);
    }
  });
  const found: ValueId[] = [];
  const visited = new Int32Array(stretches.length).fill(NONE);
  readers.forEach((pending, value) => {
    for (const writer of writers[value]) visited[writer] = value;
    for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
      if (index === 0) return void found.push(value);
      for (const source of predecessors[index]) {
        if (visited[source] !== value) pending.push(source);
        visited[source] = value;
      }
    }
  });
  return found;
}
