/** Random programs for a machine with no limit, and a count of what is live in them that owes nothing to the product. */
import { def, use } from '@placement/allocate';
import type { Random } from '@placement/testing';

/** Each instruction is its own description, and gains its `locations`. */
export const instructionSet = {
  describe: ({ operands, copy, name }) => ({ operands, copy, name }),
  assign: (instruction, locations) => ({ ...instruction, locations }),
  move: (to, from) => ({ name: 'move', locations: [to, from] }),
  jump: () => ({ name: 'jump' }),
  retarget: (branch) => branch,
};

/** Any graph, irreducible ones too, with its blocks in any order. Each block's parent in a tree has an edge to it. */
function randomGraph(random: Random, blockCount: number): number[][] {
  const order = [0, ...random.shuffled(Array.from({ length: blockCount - 1 }, (_, index) => index + 1))];
  const successors = order.map(() => []);
  order.slice(1).forEach((block, index) => {
    successors[order[Math.max(0, index - random.below(3))]].push(block);
    if (random.chance(0.5)) successors[block].push(order[random.between(1, blockCount - 1)]);
  });
  return successors;
}

function reachedWithout(successors: number[][], left: number): Set<number> {
  const reached = new Set(left === 0 ? [] : [0]);
  for (const block of reached) for (const next of successors[block]) if (next !== left) reached.add(next);
  return reached;
}

/** A block reads its own values and its dominators'. Unless it is SSA, it also writes them again. */
export function randomProgram(random: Random, { isSsa, hasCopies = false, length = 6 }) {
  const graph = randomGraph(random, random.between(1, 10));
  const bypasses = graph.map((_, block) => reachedWithout(graph, block));
  const blocks = graph.map((_, block) => ({
    parameters: Array.from({ length: block > 0 && isSsa ? random.below(4) : 0 }, (_, index) => `p${block}.${index}`),
    results: Array.from({ length: random.between(1, length) }, (_, index) => `v${block}.${index}`),
  }));
  return blocks.map(({ parameters, results }, block) => {
    const above = blocks.filter((_, other) => other !== block && !bypasses[other].has(block));
    const known = [...above.flatMap((each) => [...each.parameters, ...each.results]), ...parameters];
    const inputs = () => random.sample(known, Math.min(known.length, random.below(3))).map((value) => use(value));
    const writing = (value) =>
      hasCopies && known.length > 0 && random.chance(0.3)
        ? { copy: true, operands: [def(value), use(random.pick(known))] }
        : { operands: [def(value), ...inputs()] };
    const instructions = results.flatMap((result) => {
      const first = writing(result);
      known.push(result);
      return isSsa ? [first] : [first, writing(random.pick(known)), writing(random.pick(known))];
    });
    const successors = graph[block].map((next) => ({
      block: next,
      arguments: blocks[next].parameters.map(() => random.pick(known)),
    }));
    return { parameters, instructions: [...instructions, { operands: inputs() }], successors };
  });
}

/** The most values that are live at once. One that is never read is live where it is written. */
export function mostLive(blocks): number {
  const liveIn = blocks.map(() => new Set());
  let most = 0;
  for (let isChanged = true; isChanged;) {
    isChanged = false;
    blocks.forEach(({ parameters, instructions, successors }, block) => {
      const live = new Set(successors.flatMap((edge) => [...edge.arguments, ...liveIn[edge.block]]));
      const note = (written) => (most = Math.max(most, new Set([...live, ...written]).size));
      for (const { operands } of instructions.toReversed()) {
        const defs = operands.filter(({ role }) => role === 'def').map(({ value }) => value);
        note(defs);
        for (const value of defs) live.delete(value);
        for (const { role, value } of operands) if (role === 'use') live.add(value);
      }
      note(parameters);
      for (const value of parameters) live.delete(value);
      isChanged ||= live.size > liveIn[block].size;
      liveIn[block] = live;
    });
  }
  return most;
}
