import { LineIndex } from './debug/line-index.js';
import type { Position, Source } from './source.js';

/** A module is malformed, or asks for what can't be compiled. The message starts `file:line:column:` where known. */
export class ModuleError extends Error {
  override readonly name = 'ModuleError';

  constructor(
    source: Source | undefined,
    readonly position: Position,
    /** The message without the place. */
    readonly reason: string,
    options?: ErrorOptions,
  ) {
    super(`${placeOf(source, position)}${reason}`, options);
  }
}

/** For a mistake that has no place in a source. */
export function refuse(reason: string): never {
  throw new ModuleError(undefined, -1, reason);
}

function placeOf(source: Source | undefined, position: Position): string {
  if (source === undefined) return '';
  // The builder hands out positions beyond the text, for code that it is told the line of in another way.
  if (position > source.text.length) return `${source.file}: `;
  const place = Math.max(position, 0);
  const { line, column } = new LineIndex(source.text.slice(0, place + 1)).placeOf(place);
  return `${source.file}:${line}:${column}: `;
}
