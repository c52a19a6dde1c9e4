import {
  type BlockId,
  type Cut,
  NONE,
  type RegisterId,
  Registers,
  type SplitMethod,
  STACK,
} from '@placement/contracts';
import type { ValueId } from '@placement/contracts';
import FlatQueue from 'flatqueue';
import { type Absence, ContainmentGraph } from './containment-graph.js';
import { cutsOf, mergeSpans, Terrain } from './terrain.js';

/**
 * Passive splitting (Cooper and Simpson, "Live Range Splitting in a Graph Coloring Register Allocator", 1998). Simplify
 * and select run as usual. When select finds no colour for a range, it prices the containment splits that would free
 * each colour, and makes the cheapest if that costs less than the spill. The allocator then colours the pieces.
 *
 * As in Cooper and Eckhardt's "Improved Passive Splitting" (2005), a range that is split within a loop that doesn't
 * refer to it is split around that whole loop. This simplify and select don't coalesce.
 */
export const passive: SplitMethod = {
  name: 'passive',
  cut(input) {
    const terrain = new Terrain(input);
    if (terrain.uncoloured(input.place([])).length === 0) return [];
    const graph = new ContainmentGraph(terrain);
    return select(terrain, graph, simplify(terrain, graph));
  },
};

/** Gives the order in which to colour. A range whose neighbours can't block all its colours goes at no price. */
function simplify({ input }: Terrain, graph: ContainmentGraph): ValueId[] {
  const { problem, weights, masks } = input;
  const squeeze = graph.squeeze();
  const { totals } = squeeze;
  const colourCounts = totals.map((_, value) => Registers.count(masks.poolOf(value)));
  const priceOf = (value: ValueId): number =>
    totals[value] < colourCounts[value] ? -1 : weights.of(value) / (totals[value] + 1);
  const queue = new FlatQueue<ValueId>();
  const removed = new Set<ValueId>();
  for (let value = 0; value < problem.valueCount; value++) {
    if (!Registers.isEmpty(graph.colours[value])) queue.push(value, priceOf(value));
  }
  for (let price = queue.peekValue(); price !== undefined; price = queue.peekValue()) {
    const value = queue.pop() ?? NONE;
    if (removed.has(value)) continue;
    if (priceOf(value) > price) {
      queue.push(value, priceOf(value));
      continue;
    }
    removed.add(value);
    for (const neighbour of graph.neighboursOf(value)) {
      const wasSignificant = totals[neighbour] >= colourCounts[neighbour];
      if (squeeze.count(neighbour, value, -1) < colourCounts[neighbour] && wasSignificant) {
        queue.push(neighbour, priceOf(neighbour));
      }
    }
  }
  return [...removed].reverse();
}

function select(terrain: Terrain, graph: ContainmentGraph, order: readonly ValueId[]): Cut[] {
  const { machine, problem, masks } = terrain.input;
  const colours = new Int32Array(problem.valueCount).fill(NONE);
  return order.flatMap((value): Cut[] => {
    let free = masks.poolOf(value);
    for (const neighbour of graph.neighboursOf(value)) {
      if (colours[neighbour] === NONE) continue;
      free = Registers.subtract(free, machine.blockedBy(colours[neighbour], problem.classOf(value)));
    }
    colours[value] = machine.firstOf(problem.classOf(value), free);
    if (colours[value] !== NONE || !terrain.isWorthSplitting(value) || terrain.isExhausted) return [];
    const split = cheapestSplit(terrain, graph, value, (other) => colours[other]);
    colours[value] = split?.colour ?? NONE;
    return split?.way.flatMap((absence) => cutsOf(absence.value, absence.spans, STACK)) ?? [];
  });
}

function cheapestSplit(
  terrain: Terrain,
  graph: ContainmentGraph,
  value: ValueId,
  colourOf: (value: ValueId) => RegisterId,
): { colour: RegisterId; way: Absence[] } | undefined {
  const { machine, problem } = terrain.input;
  let best: { colour: RegisterId; way: Absence[] } | undefined;
  let least = terrain.spillCost(value);
  for (const colour of machine.membersOf(problem.classOf(value), graph.colours[value])) {
    for (const tight of graph.waysToFree(value, colour, colourOf)) {
      const way = tight.map((absence) => outOfLoops(terrain, absence));
      const cost = way.reduce((sum, absence) => sum + terrain.borderCost(absence.value, absence.spans), 0);
      if (cost >= least) continue;
      least = cost;
      best = { colour, way };
    }
  }
  return best;
}

/** Widens an absence to each loop around it that doesn't refer to the value. */
function outOfLoops(terrain: Terrain, { value, spans }: Absence): Absence {
  const loops = new Set<BlockId>(spans.map(({ block }) => terrain.idleLoopAround(value, block)));
  loops.delete(NONE);
  const inLoops =
    loops.size === 0
      ? []
      : terrain.spansOf(value).filter(({ block }) => loops.has(terrain.idleLoopAround(value, block)));
  return { value, spans: mergeSpans([...spans, ...inLoops]) };
}
