import { groupBy, instructionAt, newIntegers, NONE, type Problem } from '@placement/contracts';
import FlatQueue from 'flatqueue';
import { type Piece, type Pieces, Stage } from './piece.js';

/** Staging pieces; fresh ones that span blocks, longest first; those within a block, in order; then the deferred. */
export class Queue {
  private readonly heap = new FlatQueue<Piece>();
  /** Most pieces are whole bundles within a block. Their ids wait here, sorted once, and never enter the heap. */
  private readonly locals: Int32Array;
  private nextLocal = 0;
  /** More than any point or length, to keep the kinds of piece apart. */
  private readonly band: number;

  /** It starts with all the pieces that there are. */
  constructor(
    private readonly problem: Problem,
    private readonly pieces: Pieces,
  ) {
    const { all } = pieces;
    this.band = problem.instructionCount * 2 + 1;
    const starts = newIntegers(all.length);
    for (let id = 0; id < all.length; id++) {
      all[id].isWaiting = true;
      const isLocal = this.noteIfLocal(all[id]);
      starts[id] = isLocal ? instructionAt(all[id].start) : NONE;
      if (!isLocal) this.heap.push(all[id], this.band - all[id].length);
    }
    this.locals = groupBy(starts, problem.instructionCount).items;
  }

  push(piece: Piece): void {
    const { heap, band } = this;
    piece.isWaiting = true;
    if (piece.stage === Stage.Staging) heap.push(piece, -1);
    else if (piece.stage === Stage.Deferred) heap.push(piece, 4 * band - piece.length);
    else heap.push(piece, this.noteIfLocal(piece) ? band + piece.start : band - piece.length);
  }

  /** Makes a piece that is waiting the next. */
  hurry(piece: Piece): void {
    this.heap.push(piece, -2);
  }

  pop(): Piece | undefined {
    let piece = this.next();
    while (piece?.isWaiting === false) piece = this.next();
    if (piece !== undefined) piece.isWaiting = false;
    return piece;
  }

  private next(): Piece | undefined {
    if (this.nextLocal === this.locals.length) return this.heap.pop();
    const local = this.pieces.all[this.locals[this.nextLocal]];
    const rank = this.heap.peekValue();
    if (rank !== undefined && rank < this.band + local.start) return this.heap.pop();
    this.nextLocal++;
    return local;
  }

  private noteIfLocal(piece: Piece): boolean {
    const { flow } = this.problem;
    const last = this.pieces.ranges.to[piece.endRange - 1] - 1;
    return (piece.isLocal = flow.blockOf(instructionAt(piece.start)) === flow.blockOf(instructionAt(last)));
  }
}
