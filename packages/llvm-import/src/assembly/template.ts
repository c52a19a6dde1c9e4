/** LLVM's template, in which `$` starts all that is not plain text. */
import type { AssemblyPiece } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';

const ESCAPE = /\$(?:(\d+)|\{(\d*)(?::(\w+))?\}|([$(|)]))?/g;

/** The piece for `$N`, or `undefined` if there is no such operand. */
type Reference = (number: number, modifier: string) => AssemblyPiece | undefined;

interface Syntax {
  /** Which text of `$(first$|second$)` counts. */
  readonly variant: number;
  /** What starts a comment. */
  readonly comment: string;
}

export function parseTemplate(emit: Emitter, template: string, syntax: Syntax, reference: Reference): AssemblyPiece[] {
  const pieces: AssemblyPiece[] = [];
  let variant: number | undefined;
  const add = (piece: AssemblyPiece): void => {
    if (piece === '' || (variant !== undefined && variant !== syntax.variant)) return;
    const last = pieces.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') pieces[pieces.length - 1] = last + piece;
    else pieces.push(piece);
  };
  let end = 0;
  for (const match of template.matchAll(ESCAPE)) {
    const [escape, bare, braced, modifier = '', mark] = match as (string | undefined)[] as [
      string,
      ...(string | undefined)[],
    ];
    add(template.slice(end, match.index));
    end = match.index + escape.length;
    if (mark === '$') add('$');
    else if (mark === '(' && variant === undefined) variant = 0;
    else if (mark === '|' && variant !== undefined) variant++;
    else if (mark === ')' && variant !== undefined) variant = undefined;
    // Outside a choice these are C's own `|` and `}`.
    else if (mark === '|' || mark === ')') add(mark === '|' ? '|' : '}');
    else {
      const number = bare ?? braced ?? '';
      const piece = number === '' ? specialPiece(modifier, syntax) : reference(Number(number), modifier);
      if (piece === undefined) throw emit.error(`\`${escape}\` in this assembly names no operand`);
      add(piece);
    }
  }
  if (variant !== undefined) throw emit.error('a `$(` in this assembly is never closed');
  add(template.slice(end));
  return pieces;
}

function specialPiece(name: string, { comment }: Syntax): AssemblyPiece | undefined {
  if (name === 'uid') return { kind: 'unique' };
  if (name === 'private') return '.L';
  return name === 'comment' ? comment : undefined;
}
