import { between } from '@placement/contracts/internal';
import { type DraftBlock } from '../draft.js';
import type { Style } from './style.js';

export interface Graph {
  /** The entry is first. The edges have no arguments yet. */
  readonly layout: DraftBlock[];
  /** Each block stands after one of its predecessors, and so after all its dominators. */
  readonly reachable: DraftBlock[];
}

/** A tree from the entry, with stray edges that make joins, loops of any shape, and critical and duplicate edges. */
export function randomGraph(style: Style, blockCount: number): Graph {
  const { random } = style;
  const hasFrequencies = random.chance(0.3);
  const blocks = between(0, blockCount).map<DraftBlock>((index) => ({
    name: `b${index}`,
    frequency: hasFrequencies ? random.pick([0, 0.25, 1, 1, 8, 100, 1e6]) : undefined,
    parameters: [],
    instructions: [],
    edges: [],
  }));
  const [entry, ...others] = blocks;
  const connect = (source: DraftBlock, target: DraftBlock): number => source.edges.push({ target, values: [] });
  const reachable = [entry];
  for (const block of others) {
    if (style.wants('unreachableBlock')) continue;
    connect(random.pick(reachable.slice(-3)), block);
    reachable.push(block);
  }
  for (const block of blocks) {
    const index = reachable.indexOf(block);
    const later = reachable.slice(index + 1, index + 5);
    if (block.edges.length === 0 && later.length > 0 && random.chance(0.8)) connect(block, random.pick(later));
    const targets = index < 0 ? blocks : reachable.slice(random.chance(0.15) ? 0 : 1);
    while (targets.length > 0 && block.edges.length < 4 && style.wants('strayEdge'))
      connect(block, random.pick(targets));
    block.edges = random.shuffled(block.edges);
  }
  return { layout: random.chance(0.4) ? [entry, ...random.shuffled(others)] : blocks, reachable };
}

export function predecessorsOf(blocks: readonly DraftBlock[]): Map<DraftBlock, DraftBlock[]> {
  const predecessors = new Map<DraftBlock, DraftBlock[]>(blocks.map((block) => [block, []]));
  for (const block of blocks) for (const { target } of block.edges) predecessors.get(target)?.push(block);
  return predecessors;
}

/** After Cooper, Harvey and Kennedy 2001. The entry has no dominator. */
export function immediateDominators({ reachable }: Graph): Map<DraftBlock, DraftBlock> {
  const indices = new Map(reachable.map((block, index) => [block, index]));
  const dominators = reachable.map<number>((_, index) => (index === 0 ? 0 : -1));
  const meet = (first: number, second: number): number => {
    while (first !== second) {
      if (first > second) first = dominators[first];
      else second = dominators[second];
    }
    return first;
  };
  for (let isChanged = true; isChanged;) {
    isChanged = false;
    for (const [source, block] of reachable.entries()) {
      for (const edge of block.edges) {
        const target = indices.get(edge.target) ?? 0;
        const dominator = dominators[target] < 0 ? source : meet(dominators[target], source);
        isChanged ||= dominator !== dominators[target];
        dominators[target] = dominator;
      }
    }
  }
  return new Map(reachable.slice(1).map((block, index) => [block, reachable[dominators[index + 1]]]));
}
