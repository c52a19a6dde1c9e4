import { earlyPoint, groupBy, latePoint, NONE, Registers, Role, newBytes, newIntegers } from '@placement/contracts';
import type { Liveness, Machine, Problem, RegisterSetColumn } from '@placement/contracts';
import { machineNotedFor } from './known-machines.js';
import { type InterferenceGraph, PairList } from './pair-list.js';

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
  const pairs = new PairList(problem.valueCount, ranges.length);
  // The ranges that the sweep has met and may not have passed: the value of each, and its end.
  const active = newIntegers(ranges.length);
  const ends = newIntegers(ranges.length);
  let activeCount = 0;
  let compared = 0;
  for (let index = 0; index < ranges.length; index++) {
    const range = ranges[index];
    const value = owners[range];
    if (startsAtDef[range] === 1) {
      const point = liveness.from(range);
      const bank = banks[value];
      const mask = masks[value];
      const others = pairs.roomFor(activeCount);
      let { count } = pairs;
      let kept = 0;
      for (let entry = 0; entry < activeCount; entry++) {
        const end = ends[entry];
        if (end <= point) continue;
        const other = (active[kept] = active[entry]);
        ends[kept++] = end;
        if (banks[other] === bank && (masks[other] & mask) !== 0) others[count++] = other;
      }
      pairs.endRun(value, count);
      activeCount = kept;
      compared += kept;
      if (compared > pairLimit) return undefined;
    }
    active[activeCount] = value;
    ends[activeCount++] = liveness.to(range);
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
