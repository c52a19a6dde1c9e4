import type { BlockId } from '@placement/ir';

/** Consecutive values with one target. */
export interface CaseRange {
  readonly low: bigint;
  high: bigint;
  readonly target: BlockId;
}

/** Neighbouring ranges that one test handles. */
export interface Cluster {
  readonly kind: 'range' | 'bits' | 'table';
  readonly low: bigint;
  readonly high: bigint;
  readonly ranges: readonly CaseRange[];
  readonly caseCount: number;
}

const SMALLEST_TABLE = 4;
/** A table has at most this many entries for each case. */
const SPARSEST_TABLE = 10n;
/** How many ranges past the end of a table are tried, which keeps the search linear. */
const LOOK_AHEAD = 32;
/** For one, two and three targets, the compares that bit tests must replace to be worth their set-up. */
const COMPARES_FOR_BIT_TESTS = [3, 5, 6];

/** Takes a range for each case. It sorts them as signed numbers, and groups them greedily from the lowest. */
export function clusterCases(cases: CaseRange[], allowsTables: boolean): Cluster[] {
  const ranges = rangesOf(cases);
  const clusters: Cluster[] = [];
  for (let start = 0; start < ranges.length;) {
    const tableEnd = allowsTables ? endOfTable(ranges, start) : start;
    const bitsEnd = endOfBitTests(ranges, start);
    const end = Math.max(tableEnd, bitsEnd, start + 1);
    const kind = end === bitsEnd ? 'bits' : end === tableEnd ? 'table' : 'range';
    const own = ranges.slice(start, end);
    const caseCount = own.reduce((sum, range) => sum + Number(sizeOf(range)), 0);
    clusters.push({ kind, low: ranges[start].low, high: ranges[end - 1].high, ranges: own, caseCount });
    start = end;
  }
  return clusters;
}

export function sizeOf(range: CaseRange | Cluster): bigint {
  return range.high - range.low + 1n;
}

function rangesOf(cases: CaseRange[]): CaseRange[] {
  const ranges: CaseRange[] = [];
  for (const range of cases.sort((left, right) => (left.low < right.low ? -1 : 1))) {
    const last = ranges.at(-1);
    if (last?.target === range.target && last.high + 1n === range.low) last.high = range.high;
    else ranges.push(range);
  }
  return ranges;
}

function endOfTable(ranges: readonly CaseRange[], start: number): number {
  let end = start;
  let cases = 0n;
  for (let index = start; index < ranges.length && index < end + LOOK_AHEAD; index++) {
    cases += sizeOf(ranges[index]);
    if (ranges[index].high - ranges[start].low < cases * SPARSEST_TABLE) end = index + 1;
  }
  return end - start >= SMALLEST_TABLE ? end : start;
}

function endOfBitTests(ranges: readonly CaseRange[], start: number): number {
  const targets = new Set<BlockId>();
  let end = start;
  let compares = 0;
  for (let index = start; index < ranges.length && ranges[index].high - ranges[start].low < 64n; index++) {
    if (targets.add(ranges[index].target).size > COMPARES_FOR_BIT_TESTS.length) break;
    compares += sizeOf(ranges[index]) === 1n ? 1 : 2;
    if (compares >= COMPARES_FOR_BIT_TESTS[targets.size - 1]) end = index + 1;
  }
  return end;
}
