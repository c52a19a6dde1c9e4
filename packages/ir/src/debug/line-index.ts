import type { Position } from '../source.js';

/** Finds the lines and columns of many positions in one text. Both count from 1. */
export class LineIndex {
  private readonly starts = [0];

  constructor(text: string) {
    const lineEnd = /\r\n?|\n/g;
    while (lineEnd.test(text)) this.starts.push(lineEnd.lastIndex);
  }

  placeOf(position: Position): { line: number; column: number } {
    const line = countUpTo(this.starts.length, (index) => this.starts[index], position);
    return { line, column: line === 0 ? 0 : position - this.starts[line - 1] + 1 };
  }
}

/** How many of some rising keys are at most the limit. */
export function countUpTo(length: number, keyAt: (index: number) => number, limit: number): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >> 1;
    if (keyAt(middle) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
