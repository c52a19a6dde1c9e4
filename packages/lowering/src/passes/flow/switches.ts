import { NONE } from '@placement/contracts';
import { type BlockId, Op, type SsaOperand, type StepId } from '@placement/ir';
import { Builder } from '../builder.js';
import type { Draft } from '../draft.js';
import { type CaseRange, type Cluster, clusterCases, sizeOf } from './switch-clusters.js';

/** Up to this many clusters are tested one after another. */
const LONGEST_CHAIN = 3;
/** A table that would start this near to zero starts at zero, which saves the subtraction. */
const MOST_PADDING = 16n;

/** What the tests so far have shown of the value, as signed numbers. */
interface Bounds {
  readonly low: bigint;
  readonly high: bigint;
}

/** Turns each switch into a balanced tree of compares, whose leaves are range tests, bit tests and jump tables. */
export function lowerSwitches(draft: Draft): void {
  const { ssa } = draft;
  if (ssa.countMade(Op.Switch) === 0) return;
  const { order } = draft.flow;
  for (let rank = 0; rank < order.length; rank++) {
    const terminator = ssa.terminatorOf(order[rank]);
    if (ssa.opOf(terminator) === Op.Switch) new SwitchLowering(draft, order[rank], terminator).lower();
  }
  draft.edgesChanged();
}

class SwitchLowering extends Builder {
  private value: SsaOperand;
  private readonly otherwise: BlockId;
  /** The default can't happen, so the last test on each path is needless. */
  private readonly exhaustive: boolean;

  constructor(
    draft: Draft,
    private readonly origin: BlockId,
    private readonly original: StepId,
  ) {
    super(draft);
    const { ssa } = this;
    this.value = ssa.inputOf(original);
    this.otherwise = ssa.target(original, 0);
    const end = ssa.terminatorOf(this.otherwise);
    const before = ssa.previous(end);
    this.exhaustive = ssa.opOf(end) === Op.Unreachable && (before === NONE || ssa.opOf(before) === Op.Phi);
  }

  lower(): void {
    const { ssa, original } = this;
    this.writer.replacing(original);
    if (this.typeOf(this.value) === 'ptr') this.value = this.convert(Op.Bitcast, this.value, 'i64');
    const cases: CaseRange[] = [];
    for (let way = 1; way < ssa.targetCount(original); way++) {
      const [value, target] = [ssa.caseOf(original, way), ssa.target(original, way)];
      if (target !== this.otherwise) cases.push({ low: value, high: value, target });
    }
    const clusters = clusterCases(cases, ssa.header.noJumpTables !== true);
    const half = 1n << BigInt(this.bitsOf(this.value) - 1);
    this.tree(this.origin, clusters, { low: -half, high: half - 1n });
  }

  private tree(block: BlockId, clusters: readonly Cluster[], bounds: Bounds): void {
    if (clusters.length <= LONGEST_CHAIN) return this.chain(block, clusters, bounds);
    const middle = clusters.length >> 1;
    const [below, above] = [clusters.slice(0, middle), clusters.slice(middle)];
    const pivot = above[0].low;
    const [left, right] = [this.newBlock(), this.newBlock()];
    this.writer.atEnd(block);
    this.writer.branch(this.compare('slt', this.value, pivot), left, right, casesIn(below) / casesIn(clusters));
    this.tree(left, below, { low: bounds.low, high: pivot - 1n });
    this.tree(right, above, { low: pivot, high: bounds.high });
  }

  private chain(first: BlockId, clusters: readonly Cluster[], bounds: Bounds): void {
    if (clusters.length === 0) this.writer.atEnd(first).jump(this.otherwise);
    const covered = clusters.reduce((sum, cluster) => sum + sizeOf(cluster), 0n) === bounds.high - bounds.low + 1n;
    const likeliestFirst = clusters.toSorted((left, right) => right.caseCount - left.caseCount);
    let block = first;
    likeliestFirst.forEach((cluster, index) => {
      const last = index === clusters.length - 1;
      const next = last ? this.otherwise : this.newBlock();
      const body = cluster.kind === 'range' ? cluster.ranges[0].target : this.newBlock();
      const start = startOf(cluster, likeliestFirst.slice(index + 1));
      this.writer.atEnd(block);
      const offset = cluster.kind === 'range' ? undefined : this.offsetFrom(start);
      if (last && (covered || this.exhaustive)) {
        this.writer.jump(body);
      } else {
        const inside =
          offset === undefined ? this.rangeTest(cluster, bounds) : this.compare('ule', offset, cluster.high - start);
        const probability = cluster.caseCount / (casesIn(likeliestFirst.slice(index)) + 1);
        // A lone test is an `if`, which the usual heuristics judge better.
        this.writer.branch(inside, body, next, this.ssa.targetCount(this.original) <= 3 ? undefined : probability);
      }
      if (offset !== undefined) this.dispatch(body, cluster, offset, start);
      block = next;
    });
  }

  private rangeTest({ low, high }: Cluster, bounds: Bounds): SsaOperand {
    if (low === high) return this.compare('eq', this.value, low);
    if (low === bounds.low) return this.compare('sle', this.value, high);
    if (high === bounds.high) return this.compare('sge', this.value, low);
    return this.compare('ule', this.binary(Op.Add, this.value, -low), high - low);
  }

  /** A narrow offset is widened at once, so that the range test and the dispatch share the extension. */
  private offsetFrom(start: bigint): SsaOperand {
    const offset = this.binary(Op.Add, this.value, -start);
    return this.bitsOf(offset) < 32 ? this.resize(offset, 'i64') : offset;
  }

  private dispatch(block: BlockId, cluster: Cluster, offset: SsaOperand, start: bigint): void {
    this.writer.atEnd(block);
    const index = this.resize(offset, 'i64');
    const targets = new Array<BlockId>(Number(cluster.high - start) + 1).fill(this.otherwise);
    for (const { low, high, target } of cluster.ranges) {
      targets.fill(target, Number(low - start), Number(high - start) + 1);
    }
    if (cluster.kind === 'bits') return this.bitTests(block, index, targets);
    const cases = targets.map((_, value) => this.ssa.integer('i64', value));
    this.writer.switch(index, targets[0], cases, targets);
  }

  private bitTests(first: BlockId, index: SsaOperand, targets: readonly BlockId[]): void {
    const masks = new Map<BlockId, bigint>();
    targets.forEach((target, bit) => masks.set(target, (masks.get(target) ?? 0n) | (1n << BigInt(bit))));
    // Whatever remains after the tests needs none of its own.
    const rest = masks.has(this.otherwise) ? this.otherwise : targets[0];
    masks.delete(rest);
    let block = first;
    for (const [target, mask] of masks) {
      const next = this.newBlock();
      this.writer.atEnd(block);
      const bit = this.binary(Op.And, this.binary(Op.Lshr, this.constant('i64', mask), index), 1n);
      this.writer.branch(this.compare('ne', bit, 0n), target, next, 0.5);
      block = next;
    }
    this.writer.atEnd(block).jump(rest);
  }

  private newBlock(): BlockId {
    return this.draft.addBlock(this.origin);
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
