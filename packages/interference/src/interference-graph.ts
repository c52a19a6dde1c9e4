import { earlyPoint, groupBy, latePoint, NONE, Registers, Role, newBytes, newIntegers } from '@placement/contracts';
import type { Liveness, Machine, Problem, RegisterSetColumn, ValueId } from '@placement/contracts';
import { machineNotedFor } from './known-machines.js';

/** The neighbours of value `v` are `neighbours[start[v]]` up to `neighbours[start[v + 1]]`, each once. */
export interface InterferenceGraph {
  readonly start: Int32Array;
  readonly neighbours: Int32Array;
}

/**
 * Joins the values that are live at once and are allowed a common register, so each bank is a graph of its own. In a
 * class that is wide or has overlap, any two that are allowed some register are joined. Gives `undefined` once it has compared more than `pairLimit` pairs.
 *
 * Each use is defined on every path, so where two values overlap, one is live at a def of the other (Chaitin 1982).
 * One sweep over the ranges therefore compares at defs alone, and a value merely live into a block costs nothing.
 */
export function buildInterferenceGraph(
  problem: Problem,
  liveness: Liveness,
  allowed: RegisterSetColumn,
  pairLimit: number,
  machine: Machine | undefined = machineNotedFor(liveness),
): InterferenceGraph | undefined {
  const { ranges, owners, startsAtDef } = rangesInOrder(problem, liveness, allowed);
  const { banks, masks } = rivalries(problem, allowed, machine);
  const pairs = new PairList(problem.valueCount);
  const active = newIntegers(ranges.length);
  let activeCount = 0;
  let compared = 0;
  for (let index = 0; index < ranges.length; index++) {
    const range = ranges[index];
    if (startsAtDef[range] === 1) {
      const value = owners[range];
      const point = liveness.from(range);
      let kept = 0;
      for (let entry = 0; entry < activeCount; entry++) {
        if (liveness.to(active[entry]) <= point) continue;
        const other = owners[active[entry]];
        active[kept++] = active[entry];
        if (banks[other] === banks[value] && (masks[other] & masks[value]) !== 0) pairs.add(value, other);
      }
      activeCount = kept;
      compared += kept;
      if (compared > pairLimit) return undefined;
    }
    active[activeCount++] = range;
  }
  return pairs.toGraph();
}

/** By value. Two may want one register if they are of one bank and their masks meet. */
function rivalries(
  { valueCount, columns }: Problem,
  allowed: RegisterSetColumn,
  machine: Machine | undefined,
): { banks: Int32Array; masks: Int32Array } {
  const banks = newIntegers(valueCount);
  const masks = newIntegers(valueCount);
  for (let value = 0; value < valueCount; value++) {
    const registerClass = machine?.classes[columns.valueClass[value]];
    const set = allowed[value];
    banks[value] = registerClass?.bank ?? columns.valueClass[value];
    masks[value] = typeof set === 'number' && registerClass?.hasOverlap !== true ? set : -1;
  }
  return { banks, masks };
}

interface OrderedRanges {
  /** By their starts. At one point, those that are live into a block come before those that a def starts. */
  readonly ranges: Int32Array;
  readonly owners: Int32Array;
  readonly startsAtDef: Uint8Array;
}

function rangesInOrder(problem: Problem, liveness: Liveness, allowed: RegisterSetColumn): OrderedRanges {
  const startsAtDef = findDefRanges(problem, liveness);
  const owners = newIntegers(liveness.rangeCount);
  const keys = newIntegers(liveness.rangeCount).fill(NONE);
  for (let value = 0; value < problem.valueCount; value++) {
    if (Registers.isEmpty(allowed[value])) continue;
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      owners[range] = value;
      keys[range] = liveness.from(range) * 2 + startsAtDef[range];
    }
  }
  return { ranges: groupBy(keys, earlyPoint(problem.instructionCount) * 2).items, owners, startsAtDef };
}

/** Any range starts at a def, except at a block's first point, where only a parameter's or an early def's does. */
function findDefRanges(problem: Problem, liveness: Liveness): Uint8Array {
  const startsAtDef = newBytes(liveness.rangeCount);
  const isBlockStart = newBytes(latePoint(problem.instructionCount));
  for (let block = 0; block < problem.blockCount; block++) {
    if (!problem.flow.isReachable(block)) continue;
    const first = problem.firstInstruction(block);
    const point = earlyPoint(first);
    isBlockStart[point] = 1;
    for (let index = 0; index < problem.parameterCount(block); index++) {
      const range = liveness.rangeAt(problem.parameterOf(block, index), point);
      if (range !== NONE) startsAtDef[range] = 1;
    }
    for (let operand = problem.firstOperand(first); operand < problem.endOperand(first); operand++) {
      if (problem.roleOf(operand) === Role.EarlyDef) startsAtDef[liveness.rangeAt(problem.valueOf(operand), point)] = 1;
    }
  }
  for (let range = 0; range < liveness.rangeCount; range++) {
    if (isBlockStart[liveness.from(range)] === 0) startsAtDef[range] = 1;
  }
  return startsAtDef;
}

/** Pairs in the order found. A value with several defs meets some neighbours again, which `toGraph` drops. */
class PairList {
  private ends: Int32Array;
  private length = 0;
  private readonly counts: Int32Array;

  constructor(private readonly valueCount: number) {
    this.ends = newIntegers(16 * (valueCount + 1));
    this.counts = newIntegers(valueCount + 1);
  }

  add(first: ValueId, second: ValueId): void {
    if (this.length === this.ends.length) {
      const longer = newIntegers(this.length * 2);
      longer.set(this.ends);
      this.ends = longer;
    }
    this.ends[this.length++] = first;
    this.ends[this.length++] = second;
    this.counts[first]++;
    this.counts[second]++;
  }

  toGraph(): InterferenceGraph {
    const { ends, length, valueCount, counts: start } = this;
    for (let value = 1; value <= valueCount; value++) start[value] += start[value - 1];
    const neighbours = newIntegers(length);
    for (let end = 0; end < length; end++) neighbours[--start[ends[end]]] = ends[end ^ 1];

    const lastSeenBy = newIntegers(valueCount).fill(NONE);
    let kept = 0;
    for (let value = 0; value < valueCount; value++) {
      const first = start[value];
      start[value] = kept;
      for (let entry = first; entry < start[value + 1]; entry++) {
        const neighbour = neighbours[entry];
        if (lastSeenBy[neighbour] === value) continue;
        lastSeenBy[neighbour] = value;
        neighbours[kept++] = neighbour;
      }
    }
    start[valueCount] = kept;
    return { start, neighbours: neighbours.subarray(0, kept) };
  }
}
