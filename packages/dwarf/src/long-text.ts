const PIECES_IN_A_CHUNK = 512;

/**
 * Text that is written a piece at a time. V8 keeps a concatenation as a tree, several times the size of its
 * characters, until it is joined; so pieces are joined while they are young.
 */
export class LongText {
  count = 0;
  private chunks = '';
  private pieces: string[] = [];

  add(piece: string): void {
    this.count++;
    if (this.pieces.push(piece) < PIECES_IN_A_CHUNK) return;
    this.chunks = this.whole();
    this.pieces = [];
  }

  whole(): string {
    return this.chunks + this.pieces.join('');
  }
}
