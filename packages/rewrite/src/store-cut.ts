import { type BlockId, firstAbove, type InstructionId, InstructionTrait, isRegister } from '@placement/contracts';
import { type EdgeId, newIntegers, NONE, type ValueId } from '@placement/contracts';
import type { Rates } from '@placement/costs';
import type { RewriteInput } from './input.js';
import { type ArcId, DEFS, type NodeId, StoreNetwork } from './store-network.js';
import type { Transition, Transitions } from './transitions.js';

const WORK_PER_INSTRUCTION = 40;
const SPARE_WORK = 100_000;
/** Sums of rates are rounded. */
const TIE = 1 - 1e-9;

/**
 * Finds the cheapest stores for a split value, such that one lies on each path from a def to where it goes to the stack.
 * A store may stand after a def, at the start of a block, or where the value goes. None is needed on a path that has
 * come from the stack, so the search follows the value backwards only while it is in registers.
 */
export class StoreCut {
  private readonly network: StoreNetwork;
  private value: ValueId = NONE;
  private defs: readonly InstructionId[] = [];
  private definingEdges: readonly EdgeId[] = [];
  /** By block, for its start and then for its end: one more than the value that last had a node there, and that node. */
  private readonly owners: Int32Array;
  private readonly nodes: Int32Array;
  /** The blocks whose starts have a node that is not yet linked. */
  private readonly pending: BlockId[] = [];
  /** Pairs of an arc and the instruction before which its store would stand. */
  private earlier: number[] = [];

  constructor(
    private readonly input: RewriteInput,
    private readonly transitions: Transitions,
    private readonly rates: Rates,
  ) {
    const { instructionCount, blockCount } = input.problem;
    this.network = new StoreNetwork(instructionCount * WORK_PER_INSTRUCTION + SPARE_WORK);
    this.owners = newIntegers(blockCount * 2);
    this.nodes = newIntegers(blockCount * 2);
  }

  /** Moves the value's stores, and says so, if they then cost less than `toBeat`. The lists are in rising order. */
  improve(value: ValueId, defs: readonly InstructionId[], definingEdges: readonly EdgeId[], toBeat: number): boolean {
    const { network, transitions } = this;
    this.value = value;
    this.defs = defs;
    this.definingEdges = definingEdges;
    this.earlier = [];
    network.clear();
    let cost = 0;
    const arcs: ArcId[] = [];
    for (let exit = transitions.firstExit(value); exit !== undefined; exit = exit.nextExit) {
      if (network.workLeft < 0) return false;
      const node = network.addNode();
      arcs.push(this.linkExit(node, exit));
      for (let block = this.pending.pop(); block !== undefined; block = this.pending.pop()) this.linkStart(block);
      cost += network.separate(node);
      if (cost >= toBeat * TIE || network.workLeft < 0) return false;
    }
    for (let exit = transitions.firstExit(value), index = 0; exit !== undefined; exit = exit.nextExit, index++)
      exit.stores = arcs[index] !== NONE && network.isCut(arcs[index]);
    for (let index = 0; index < this.earlier.length; index += 2)
      if (network.isCut(this.earlier[index])) transitions.addStore(value, this.earlier[index + 1]);
    return true;
  }

  private linkExit(node: NodeId, { site }: Transition): ArcId {
    const { flow, instructionCount } = this.input.problem;
    const edge = site - instructionCount;
    // A sealed edge's departure makes its own store, whatever the path.
    if (edge >= 0 && flow.isSealed(edge)) return this.network.link(node, DEFS, this.rates.edgeRate[edge]);
    if (edge >= 0) return this.network.link(node, this.endOf(flow.sourceOf(edge)), this.rates.edgeRate[edge]);
    const block = flow.blockOf(site);
    const origin = this.originBefore(site, block);
    if (origin === NONE) return NONE;
    return this.network.link(node, this.nodeAt(origin, block), this.rates.blockRate[block]);
  }

  private linkStart(block: BlockId): void {
    const { network, definingEdges: edges } = this;
    const { flow } = this.input.problem;
    const node = this.nodes[block * 2];
    if (block === 0) network.link(node, DEFS, Infinity);
    for (let index = 0, count = flow.incomingCount(block); index < count; index++) {
      const edge = flow.incomingEdge(block, index);
      const isNew = edges.length > 0 && edges[firstAbove(edges, 1, edges.length, edge) - 1] === edge;
      // What crosses a sealed edge may come in a temporary slot, and so leave its own stale.
      network.link(node, isNew || flow.isSealed(edge) ? DEFS : this.endOf(flow.sourceOf(edge)), Infinity);
    }
  }

  private endOf(block: BlockId): NodeId {
    const { network, owners, nodes } = this;
    if (owners[block * 2 + 1] === this.value + 1) return nodes[block * 2 + 1];
    owners[block * 2 + 1] = this.value + 1;
    const node = (nodes[block * 2 + 1] = network.addNode());
    const { problem } = this.input;
    const end = problem.endInstruction(block);
    const origin = this.originBefore(end, block);
    if (origin === NONE) return node;
    // Nothing can follow a terminator, and a def with no code leaves nothing to store.
    const isBarred =
      origin === end ||
      (origin > problem.firstInstruction(block) && problem.instructionIs(origin - 1, InstructionTrait.Undefined));
    const arc = network.link(node, this.nodeAt(origin, block), isBarred ? Infinity : this.rates.blockRate[block]);
    this.earlier.push(arc, origin);
    return node;
  }

  private nodeAt(origin: InstructionId, block: BlockId): NodeId {
    const { owners, nodes } = this;
    if (origin > this.input.problem.firstInstruction(block)) return DEFS;
    if (owners[block * 2] === this.value + 1) return nodes[block * 2];
    owners[block * 2] = this.value + 1;
    this.pending.push(block);
    return (nodes[block * 2] = this.network.addNode());
  }

  /** The instruction after the latest def, or else the block's first. `NONE` if the value has been on the stack since. */
  private originBefore(at: InstructionId, block: BlockId): InstructionId {
    const { problem, placement } = this.input;
    const { defs, value } = this;
    const first = problem.firstInstruction(block);
    const index = firstAbove(defs, 0, defs.length, at - 1) - 1;
    const def = index < 0 ? NONE : defs[index];
    for (let segment = placement.segmentAt(value, at - 1); ; segment--) {
      if (!isRegister(placement.placeOf(segment))) return NONE;
      if (placement.from(segment) <= Math.max(first, def)) return def < first ? first : def + 1;
    }
  }
}
