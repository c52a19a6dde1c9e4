import { Character } from './characters.js';
import { Token, type Scanner } from './scanner.js';

/** Skips from a `{` to just after its match. It scans only the lines that hold a brace, which may be in a comment. */
export function skipBraces(scanner: Scanner): void {
  const { bytes, source, start } = scanner;
  const find = (brace: string): number => source.text.indexOf(brace, scanner.start) >>> 0;
  let nextOpening = start;
  let nextClosing = start;
  scanner.expect(Token.OpenBrace);
  for (let depth = 1; depth > 0;) {
    if (nextOpening < scanner.start) nextOpening = find('{');
    if (nextClosing < scanner.start) nextClosing = find('}');
    if (nextClosing >= bytes.length) throw scanner.error('this `{` is never closed', start);
    const brace = Math.min(nextOpening, nextClosing);
    let line = brace;
    while (line > scanner.start && bytes[line - 1] !== Character.LineFeed) line--;
    for (scanner.seek(line); depth > 0 && scanner.start <= brace; scanner.advance()) {
      if (scanner.at(Token.OpenBrace)) depth++;
      else if (scanner.at(Token.CloseBrace)) depth--;
    }
  }
}
