/** Writes the code under each allocator, with blank lines so that each instruction stands level in all. */
import type { Attempt } from './attempt.js';
import { LineWriter, type Writer } from './line-writer.js';
import { between } from './lists.js';
import type { Line, Row } from './picture.js';
import { transcriptWriter } from './transcript.js';

export class Listing {
  readonly rows: Row[] = [];
  /** By attempt, and then by row. */
  readonly lines: Line[][];
  readonly rowOfBlock: number[] = [];
  readonly rowOfInstruction: number[] = [];
  /** By instruction, and one more for the end: the first row that stands with it. */
  private readonly firstRows: number[] = [];
  private readonly writers: Writer[];

  constructor(attempts: readonly Attempt[]) {
    this.writers = attempts.map(({ input, allocated, transcript }) =>
      transcript ? transcriptWriter(input, transcript) : new LineWriter(input, allocated?.allocation),
    );
    this.lines = attempts.map(() => []);
    const { problem } = attempts[0].input;
    for (let block = 0; block < problem.blockCount; block++) {
      const [first, last] = [problem.firstInstruction(block), problem.terminatorOf(block)];
      this.rowOfBlock.push(this.rows.length);
      this.add({ kind: 'block', block, at: first }, (writer) => [writer.block(block)]);
      for (let at = first; at <= last; at++) {
        this.add({ kind: 'edit', block, at }, (writer) => writer.before(at));
        this.rowOfInstruction.push(this.rows.length);
        this.add({ kind: 'instruction', block, at }, (writer) => [writer.instruction(at)]);
        this.add({ kind: 'edit', block, at }, (writer) => writer.after(at));
      }
      for (const edge of between(problem.firstEdge(block), problem.endEdge(block))) {
        this.add({ kind: 'edge', block, at: last }, (writer) => [writer.edge(edge)]);
        this.add({ kind: 'edit', block, at: last }, (writer) => writer.on(edge));
      }
    }
    this.firstRows.push(this.rows.length);
  }

  /** In rows. An early point is above the instruction's edits, and a late one is in the middle of its own row. */
  heightOf(point: number): number {
    return point % 2 === 0 ? this.firstRows[point / 2] : this.rowOfInstruction[(point - 1) / 2] + 0.5;
  }

  private add(row: Row, write: (writer: Writer) => Line[]): void {
    this.firstRows[row.at] ??= this.rows.length;
    const written = this.writers.map(write);
    for (let index = 0; written.some((lines) => index < lines.length); index++) {
      this.rows.push(row);
      written.forEach((lines, which) => this.lines[which].push(lines[index] ?? []));
    }
  }
}
