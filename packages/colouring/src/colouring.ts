import { type Allocator, type AllocatorInput, Fields, type Placement } from '@placement/contracts';
import { RegisterChooser } from '@placement/hints';
import { buildInterferenceGraph } from '@placement/interference';
import { coalesce } from './coalesce.js';
import { CoalescedGraph } from './coalesced-graph.js';
import { placeHeaviestFirst, select } from './select.js';
import { simplify } from './simplify.js';

/** What can be tuned: coalescing, and the size past which no graph is built. */
export interface ColouringOptions {
  /** Whether to merge move-related values. On by default. */
  readonly coalescing?: boolean;
  /** A function with more interferences than this gets no graph: its values take registers heaviest first. */
  readonly edgeLimit?: number;
}

const OPTIONS = new Fields<ColouringOptions>({ coalescing: 'boolean', edgeLimit: 'number' });
const EDGE_LIMIT = 4_000_000;
/** A wide class invites hundreds of live values, and so as many edges for each instruction. They get this many. */
const WIDE_EDGES_AN_INSTRUCTION = 32;
const WIDE_SPARE_EDGES = 100_000;

function usualEdgeLimit({ machine, problem }: AllocatorInput): number {
  if (!machine.hasWideSets) return EDGE_LIMIT;
  return Math.min(EDGE_LIMIT, WIDE_SPARE_EDGES + WIDE_EDGES_AN_INSTRUCTION * problem.instructionCount);
}

/** `colouring` with other settings. */
export function createColouring(options: ColouringOptions = {}): Allocator {
  OPTIONS.check('options of createColouring', options);
  if (!((options.edgeLimit ?? 0) >= 0)) throw new RangeError(`edgeLimit must be 0 or more, not ${options.edgeLimit}`);
  return { name: 'colouring', leavesScratch: true, place: (input) => colour(input, options).placement };
}

/** The allocator of the `O2` profile: Chaitin-Briggs graph colouring with coalescing. Each value gets one home. */
export const colouring: Allocator = createColouring();

export interface Coloured {
  readonly placement: Placement;
  /** Says which values were merged. Absent past the edge limit. */
  readonly graph?: CoalescedGraph;
}

/**
 * Chaitin-Briggs colouring (Briggs, Cooper and Torczon 1994). No edge joins two banks, so each is coloured alone.
 *
 * Each node has its own set of colours, its admission mask, in place of the paper's precoloured nodes. And the graph is
 * never rebuilt: a value left uncoloured keeps a stack home, and the rewriter stages its operands.
 */
export function colour(
  input: AllocatorInput,
  { coalescing = true, edgeLimit = usualEdgeLimit(input) }: ColouringOptions,
): Coloured {
  const { machine, problem, liveness } = input;
  const chooser = new RegisterChooser(input);
  const interferences = buildInterferenceGraph(problem, liveness, chooser.pools, edgeLimit, machine);
  if (interferences === undefined) {
    input.noteFallback?.('too many interferences for a graph, so the heaviest values chose first');
    placeHeaviestFirst(problem, [...chooser.spillCosts.keys()], chooser);
    return { placement: chooser.homes.build() };
  }
  const graph = new CoalescedGraph(input, interferences, chooser.pools, chooser.spillCosts);
  if (coalescing) coalesce(input, graph);
  const order = simplify(input, graph);
  select(input, graph, order, chooser);
  return { placement: chooser.homes.build(), graph };
}
