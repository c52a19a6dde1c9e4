/** The text of inline assembly, as `.pir` and the builder spell it: `add {0}, {1:w}`, `{label 0}`, `{unique}`, `{{`. */
import type { AssemblyPiece } from '../assembly.js';

const BRACES = /(\{\{|\}\}|\{[^{}]*\}|[{}])/;
const REFERENCE = /^\{(label )?([0-9]{1,9})(?::(\w+))?\}$/;

export function parseTemplate(template: string, fail: (reason: string) => never): AssemblyPiece[] {
  const pieces: AssemblyPiece[] = [];
  let text = '';
  template.split(BRACES).forEach((part, index) => {
    if (index % 2 === 0) text += part;
    else if (part === '{{' || part === '}}') text += part[0];
    else {
      pieces.push(text, parseReference(part, fail));
      text = '';
    }
  });
  return [...pieces, text].filter((piece) => piece !== '');
}

function parseReference(part: string, fail: (reason: string) => never): AssemblyPiece {
  if (part === '{unique}') return { kind: 'unique' };
  const [, label, index, modifier = ''] =
    REFERENCE.exec(part) ?? fail(`\`${part}\` names no operand, as \`{0}\` does; write a brace twice to mean itself`);
  return { kind: label ? 'label' : 'operand', index: Number(index), modifier };
}

export function printTemplate(pieces: readonly AssemblyPiece[]): string {
  return pieces.map(printPiece).join('');
}

function printPiece(piece: AssemblyPiece): string {
  if (typeof piece === 'string') return piece.replace(/[{}]/g, '$&$&');
  if (piece.kind === 'unique') return '{unique}';
  return `{${piece.kind === 'label' ? 'label ' : ''}${piece.index}${piece.modifier && `:${piece.modifier}`}}`;
}
