/** Writes the code under each allocator, with blank lines so that each instruction stands level in all. */
import type { Weights } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { Price } from '@placement/costs';
import type { Attempt } from './attempt.js';
import { createMarker, type Marker } from './differences.js';
import { LineWriter, type Writer, type Written } from './line-writer.js';
import type { Edit, Line, Row, Work } from './picture.js';
import { transcriptWriter } from './transcript.js';

const PRICES: Record<Work['kind'], number> = {
  spill: Price.transfer,
  reload: Price.transfer,
  move: Price.move,
  remat: Price.remat,
  operand: Price.stackAccess,
};

export class Listing {
  readonly rows: Row[] = [];
  /** These two are by attempt, and then by row. */
  readonly lines: Line[][];
  readonly marks: string[][];
  /** By attempt. */
  readonly edits: Edit[][];
  readonly rowOfBlock: number[] = [];
  readonly rowOfEdge: number[] = [];
  readonly rowOfInstruction: number[] = [];
  /** By instruction: where the edits before it start. */
  readonly rowBefore: number[] = [];
  /** By instruction, and one more for the end: the first row that stands with it. */
  private readonly firstRows: number[] = [];
  private readonly writers: Writer[];
  private readonly mark: Marker;

  constructor(attempts: readonly Attempt[], frequencies: Weights) {
    this.writers = attempts.map(({ input, allocated, transcript }) =>
      transcript
        ? transcriptWriter(input, frequencies, transcript)
        : new LineWriter(input, frequencies, allocated?.allocation),
    );
    this.lines = attempts.map(() => []);
    this.marks = attempts.map(() => []);
    this.edits = attempts.map(() => []);
    this.mark = createMarker(attempts);
    const { problem } = attempts[0].input;
    for (let block = 0; block < problem.blockCount; block++) {
      const [first, last] = [problem.firstInstruction(block), problem.terminatorOf(block)];
      const frequency = frequencies.frequencyOf(block);
      this.rowOfBlock.push(this.rows.length);
      this.addHeading({ kind: 'block', block, at: first }, (writer) => writer.block(block));
      for (let at = first; at <= last; at++) {
        this.rowBefore.push(this.rows.length);
        this.add({ kind: 'edit', block, at }, frequency, (writer) => writer.before(at));
        this.rowOfInstruction.push(this.rows.length);
        this.add({ kind: 'instruction', block, at }, frequency, (writer) => [writer.instruction(at)]);
        this.add({ kind: 'edit', block, at }, frequency, (writer) => writer.after(at));
      }
      for (const edge of between(problem.firstEdge(block), problem.endEdge(block))) {
        const taken = frequencies.edgeFrequency(problem, edge);
        this.rowOfEdge.push(this.rows.length);
        this.addHeading({ kind: 'edge', block, at: last, edge }, (writer) => writer.edge(edge));
        this.add({ kind: 'edit', block, at: last, edge }, taken, (writer) => writer.on(edge));
      }
    }
    this.firstRows.push(this.rows.length);
  }

  /** In rows. An early point is above the instruction's edits, and a late one is in the middle of its own row. */
  heightOf(point: number): number {
    return point % 2 === 0 ? this.firstRows[point / 2] : this.rowOfInstruction[(point - 1) / 2] + 0.5;
  }

  private addHeading(row: Row, write: (writer: Writer) => Line): void {
    this.firstRows[row.at] ??= this.rows.length;
    this.rows.push(row);
    this.writers.forEach((writer, which) => {
      this.lines[which].push(write(writer));
      this.marks[which].push(' ');
    });
  }

  private add(row: Row, frequency: number, write: (writer: Writer) => Written[]): void {
    this.firstRows[row.at] ??= this.rows.length;
    const written = this.writers.map(write);
    const marks = this.mark(written);
    for (let index = 0; written.some((lines) => index < lines.length); index++) {
      written.forEach((lines, which) => {
        const { line = [], work = [] } = lines.at(index) ?? {};
        this.lines[which].push(line);
        this.marks[which].push(marks[which][index] ?? ' ');
        for (const { kind, value } of work) {
          this.edits[which].push({ kind, value, row: this.rows.length, cost: PRICES[kind] * frequency });
        }
      });
      this.rows.push(row);
    }
  }
}
