import type { Source } from '@placement/ir';
import { type JSONVisitor, printParseErrorCode, visit } from 'jsonc-parser';
import { Failure } from '../failure.js';

export function parseJson({ file, text }: Source): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw firstFault(file, text);
  }
}

/** `JSON.parse` names no place for most faults, so a slower parser finds it. */
function firstFault(file: string, text: string): Failure {
  const onError: JSONVisitor['onError'] = (code, _offset, _length, line, column) => {
    const reason = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
    throw new Failure(`${file}:${line + 1}:${column + 1}: this is not JSON (${reason.toLowerCase()})`);
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch (error) {
    if (error instanceof Failure) return error;
    // Deep nesting exhausts the stack before the fault is reached.
    if (!(error instanceof RangeError)) throw error;
  }
  return new Failure(`${file}:1:1: this is not JSON`);
}
