import type { Argument, Line } from '@placement/machine-ir';
import { areSame } from '@placement/machine-ir/internal';

const ENTRIES = 2 ** 16;

/**
 * Makes one object of equal lines. Most lines of a debug build are spills and reloads, which repeat, and in a large
 * function they would take more memory than all else. It remembers just the latest line of each hash.
 */
export class SharedLines {
  private readonly latest = new Array<Line | undefined>(ENTRIES);

  /** The lines must be of edits, and no pass may change them. */
  shareFrom(lines: Line[], first: number): void {
    for (let index = first; index < lines.length; index++) {
      const line = lines[index];
      const hash = hashOf(line.args);
      const known = this.latest[hash];
      if (known?.opcode === line.opcode && known.args.every((each, at) => areSame(each, line.args[at]))) {
        lines[index] = known;
      } else this.latest[hash] = line;
    }
  }
}

function hashOf(args: readonly Argument[]): number {
  let hash = 0;
  for (let at = 0; at < args.length; at++) hash = Math.imul(hash + args[at].id + (args[at].offset << 7), 0x9e3779b1);
  return hash >>> 16;
}
