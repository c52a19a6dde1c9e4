/** Expansions that are inline assembly, with the template and the constraints as LLVM spells them. */
import { emitStatement } from '../assembly/statement.js';
import type { Expansion } from './expander.js';

function assembled(keywords: string[], letters: string, template: string, constraints: string): Expansion {
  return {
    operands: letters,
    expand: (reader, operands, type) =>
      emitStatement(reader, { keywords, template, constraints }, operands, type).parts,
  };
}

export function pure(letters: string, template: string, constraints: string): Expansion {
  return assembled([], letters, template, constraints);
}

export function volatile(letters: string, template: string, constraints: string): Expansion {
  return assembled(['sideeffect'], letters, template, constraints);
}
