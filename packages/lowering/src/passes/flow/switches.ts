import type { BlockId, Operand, Switch } from '@placement/ir';
import { Builder } from '../builder.js';
import type { Draft } from '../draft.js';
import { branch, jump, switchOn } from '../terminators.js';
import type { ControlFlow } from './control-flow.js';
import { clusterCases, sizeOf, type Cluster } from './switch-clusters.js';

/** Up to this many clusters are tested one after another. */
const LONGEST_CHAIN = 3;
/** A table that would start this near to zero starts at zero, which saves the subtraction. */
const MOST_PADDING = 16n;

/** What the tests so far have shown of the value, as signed numbers. */
interface Bounds {
  readonly low: bigint;
  readonly high: bigint;
}

/**
 * Turns each switch into a balanced tree of compares, whose leaves are range tests, bit tests and jump tables.
 * Returns whether there was any.
 */
export function lowerSwitches(draft: Draft, flow: ControlFlow): boolean {
  if (!draft.contents.switch) return false;
  for (let index = 0; index < flow.order.length; index++) {
    const block = flow.order[index];
    const { terminator } = draft.blocks[block];
    if (terminator.kind === 'switch') new SwitchLowering(draft, block, terminator).lower();
  }
  return true;
}

class SwitchLowering extends Builder {
  private value: Operand;
  private readonly otherwise: BlockId;
  /** The default can't happen, so the last test on each path is needless. */
  private readonly exhaustive: boolean;

  constructor(
    draft: Draft,
    private readonly origin: BlockId,
    private readonly original: Switch,
  ) {
    super(draft);
    this.position = original.position;
    this.value = original.value;
    this.otherwise = original.otherwise;
    const { instructions, terminator } = draft.blocks[original.otherwise];
    this.exhaustive = instructions.length === 0 && terminator.kind === 'unreachable';
  }

  lower(): void {
    this.enter(this.origin);
    if (this.typeOf(this.value) === 'ptr') this.value = this.convert('bitcast', this.value, 'i64');
    const cases = this.original.cases.filter((entry) => entry.target !== this.otherwise);
    const clusters = clusterCases(cases, this.draft.allowsJumpTables);
    const half = 1n << BigInt(this.bitsOf(this.value) - 1);
    this.tree(this.origin, clusters, { low: -half, high: half - 1n });
  }

  private tree(block: BlockId, clusters: readonly Cluster[], bounds: Bounds): void {
    if (clusters.length <= LONGEST_CHAIN) return this.chain(block, clusters, bounds);
    const middle = clusters.length >> 1;
    const [below, above] = [clusters.slice(0, middle), clusters.slice(middle)];
    const pivot = above[0].low;
    const [left, right] = [this.newBlock(), this.newBlock()];
    this.enter(block);
    this.branch(block, this.compare('slt', this.value, pivot), left, right, casesIn(below) / casesIn(clusters));
    this.tree(left, below, { low: bounds.low, high: pivot - 1n });
    this.tree(right, above, { low: pivot, high: bounds.high });
  }

  private chain(first: BlockId, clusters: readonly Cluster[], bounds: Bounds): void {
    this.draft.blocks[first].terminator = jump(this.otherwise, this.position);
    const covered = clusters.reduce((sum, cluster) => sum + sizeOf(cluster), 0n) === bounds.high - bounds.low + 1n;
    const likeliestFirst = clusters.toSorted((left, right) => right.caseCount - left.caseCount);
    let block = first;
    likeliestFirst.forEach((cluster, index) => {
      const last = index === clusters.length - 1;
      const next = last ? this.otherwise : this.newBlock();
      const body = cluster.kind === 'range' ? cluster.ranges[0].target : this.newBlock();
      const start = startOf(cluster, likeliestFirst.slice(index + 1));
      this.enter(block);
      const offset = cluster.kind === 'range' ? undefined : this.offsetFrom(start);
      if (last && (covered || this.exhaustive)) {
        this.draft.blocks[block].terminator = jump(body, this.position);
      } else {
        const inside =
          offset === undefined ? this.rangeTest(cluster, bounds) : this.compare('ule', offset, cluster.high - start);
        const probability = cluster.caseCount / (casesIn(likeliestFirst.slice(index)) + 1);
        // A lone test is an `if`, which the usual heuristics judge better.
        this.branch(block, inside, body, next, this.original.cases.length <= 2 ? undefined : probability);
      }
      if (offset !== undefined) this.dispatch(body, cluster, offset, start);
      block = next;
    });
  }

  private rangeTest({ low, high }: Cluster, bounds: Bounds): Operand {
    if (low === high) return this.compare('eq', this.value, low);
    if (low === bounds.low) return this.compare('sle', this.value, high);
    if (high === bounds.high) return this.compare('sge', this.value, low);
    return this.compare('ule', this.binary('add', this.value, -low), high - low);
  }

  /** A narrow offset is widened at once, so that the range test and the dispatch share the extension. */
  private offsetFrom(start: bigint): Operand {
    const offset = this.binary('add', this.value, -start);
    return this.bitsOf(offset) < 32 ? this.resize(offset, 'i64') : offset;
  }

  private dispatch(block: BlockId, cluster: Cluster, offset: Operand, start: bigint): void {
    this.enter(block);
    const index = this.resize(offset, 'i64');
    const targets = new Array<BlockId>(Number(cluster.high - start) + 1).fill(this.otherwise);
    for (const { low, high, target } of cluster.ranges) {
      targets.fill(target, Number(low - start), Number(high - start) + 1);
    }
    if (cluster.kind === 'bits') return this.bitTests(block, index, targets);
    const cases = targets.map((target, value) => ({ value: BigInt(value), target }));
    this.draft.blocks[block].terminator = switchOn(index, cases, targets[0], this.position);
  }

  private bitTests(first: BlockId, index: Operand, targets: readonly BlockId[]): void {
    const masks = new Map<BlockId, bigint>();
    targets.forEach((target, bit) => masks.set(target, (masks.get(target) ?? 0n) | (1n << BigInt(bit))));
    // Whatever remains after the tests needs none of its own.
    const rest = masks.has(this.otherwise) ? this.otherwise : targets[0];
    masks.delete(rest);
    let block = first;
    for (const [target, mask] of masks) {
      const next = this.newBlock();
      this.enter(block);
      const bit = this.binary('and', this.binary('lshr', this.constant('i64', mask), index), 1n);
      this.branch(block, this.compare('ne', bit, 0n), target, next, 0.5);
      block = next;
    }
    this.draft.blocks[block].terminator = jump(rest, this.position);
  }

  private newBlock(): BlockId {
    return this.draft.addBlock(jump(this.otherwise, this.position), this.origin);
  }

  private enter(block: BlockId): void {
    this.output = this.draft.blocks[block].instructions;
  }

  private branch(block: BlockId, test: Operand, yes: BlockId, no: BlockId, probability: number | undefined): void {
    this.draft.blocks[block].terminator = branch(test, yes, no, probability, this.position);
  }
}

/** The value that has index 0. Padding goes to the default, so it must not hide another cluster. */
function startOf(cluster: Cluster, untested: readonly Cluster[]): bigint {
  const fits = cluster.kind === 'bits' ? cluster.high < 64n : cluster.low <= MOST_PADDING;
  const hides = untested.some((other) => other.high >= 0n && other.low < cluster.low);
  return cluster.low > 0n && fits && !hides ? 0n : cluster.low;
}

function casesIn(clusters: readonly Cluster[]): number {
  let cases = 0;
  for (let index = 0; index < clusters.length; index++) cases += clusters[index].caseCount;
  return cases;
}
