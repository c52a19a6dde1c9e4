/**
 * Lays the control-flow graph out. An interpreter's thousand blocks would take minutes and be unreadable, so the blocks
 * are divided among sheets, in layout order. An edge that leaves its sheet ends at a stub, which links to the other.
 */
import { layout } from '@dagrejs/dagre';
import { Graph } from '@dagrejs/graphlib';
import type { AllocatorInput, BlockId, Problem } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import type { Sheet, SheetNode } from './picture.js';

export const BLOCKS_ON_A_SHEET = 32;
/** The listing has all of a wide switch's edges. */
const MOST_STUBS_OF_A_BLOCK = 4;
const LONGEST_LABEL = 16;
const CHARACTER_WIDTH = 7;
const NODE_HEIGHT = 20;
const PADDING = 12;

// What the layout reads and writes. Its own declarations don't resolve under Node's rules.
type Size = { width?: number; height?: number };
type Position = { x: number; y: number };
type GraphLabel = Size & Record<'nodesep' | 'edgesep' | 'ranksep' | 'marginx' | 'marginy', number>;
type NodeLabel = Required<Size> & Partial<Position>;
type EdgeLabel = { points?: Position[] };

/** A bare number would pass for an instruction's. */
export function blockName(problem: Problem, block: BlockId): string {
  return problem.columns.blockNames[block]?.replace(/^\d+$/, 'L$&') || `b${block}`;
}

export function layOutSheets(input: AllocatorInput): Sheet[] {
  const { blockCount } = input.problem;
  return between(0, Math.ceil(blockCount / BLOCKS_ON_A_SHEET)).map((sheet) =>
    layOutSheet(input, between(sheet * BLOCKS_ON_A_SHEET, Math.min((sheet + 1) * BLOCKS_ON_A_SHEET, blockCount))),
  );
}

function layOutSheet({ problem, weights }: AllocatorInput, own: readonly BlockId[]): Sheet {
  const edges = own.flatMap((block) => edgesAround(problem, block, own));
  const blocks = [...new Set([...own, ...edges.flat()])];
  const labels = blocks.map((block) => {
    const [name, depth] = [[...blockName(problem, block)], weights.loopDepthOf(block)];
    const short = name.length > LONGEST_LABEL ? [...name.slice(0, LONGEST_LABEL - 1), '…'] : name;
    return `${short.join('')}${depth > 0 ? ` ↻${depth}` : ''}`;
  });
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 16, edgesep: 6, ranksep: 20, marginx: PADDING, marginy: PADDING });
  blocks.forEach((block, index) => {
    graph.setNode(String(block), { width: labels[index].length * CHARACTER_WIDTH + PADDING, height: NODE_HEIGHT });
  });
  for (const [source, target] of edges) if (source !== target) graph.setEdge(String(source), String(target), {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const nodes = blocks.map((block, index) => {
    const { x = 0, y = 0, ...size } = graph.node(String(block));
    const facts = { block, label: labels[index], depth: weights.loopDepthOf(block), isElsewhere: !own.includes(block) };
    return { ...facts, x, y, width: size.width, height: size.height };
  });
  const routed = graph.edges().map((edge) => ({
    path: `M${(graph.edge(edge).points ?? []).map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`).join('L')}`,
    isBackward: problem.flow.rankOf(Number(edge.w)) <= problem.flow.rankOf(Number(edge.v)),
  }));
  const looping = nodes.filter(({ block }) => edges.some((edge) => edge.every((end) => end === block)));
  return { width, height, nodes, edges: [...routed, ...looping.map(selfLoop)] };
}

/** The layout's own route for one is a stray line. */
function selfLoop({ x, y, width }: SheetNode): Sheet['edges'][number] {
  return { path: `M${x + width / 2} ${y + 6}c16 4 16 -16 0 -12`, isBackward: true };
}

function edgesAround(problem: Problem, block: BlockId, own: readonly BlockId[]): [BlockId, BlockId][] {
  const { flow } = problem;
  const targets = between(problem.firstEdge(block), problem.endEdge(block)).map((edge) => problem.targetOf(edge));
  const sources = between(0, flow.incomingCount(block)).map((index) => flow.sourceOf(flow.incomingEdge(block, index)));
  const stubs = (blocks: BlockId[]): BlockId[] =>
    [...new Set(blocks)].filter((other) => !own.includes(other)).slice(0, MOST_STUBS_OF_A_BLOCK);
  return [
    ...[...targets.filter((target) => own.includes(target)), ...stubs(targets)].map((to): [BlockId, BlockId] => [
      block,
      to,
    ]),
    ...stubs(sources).map((from): [BlockId, BlockId] => [from, block]),
  ];
}
