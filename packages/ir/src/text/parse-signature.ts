import { CONVENTIONS, type Passed, type Passing, type Signature } from '../signature.js';
import { parseType } from './parse-constants.js';
import { parseMemoryType } from './parse-structs.js';
import type { Scanner } from './scanner.js';

export function parsePassing(scanner: Scanner): Passing {
  if (scanner.accept('signext')) return { kind: 'extended', signed: true };
  if (scanner.accept('zeroext')) return { kind: 'extended', signed: false };
  if (scanner.accept('result_address')) return { kind: 'resultAddress' };
  if (scanner.accept('by_value')) return parseByValue(scanner);
  const word = scanner.acceptOneOf(['group', 'stack_copy']);
  if (word === undefined) return { kind: 'direct' };
  scanner.expect('(');
  const amount = scanner.count();
  scanner.expect(',');
  const align = scanner.count();
  scanner.expect(')');
  return word === 'group' ? { kind: 'group', count: amount, align } : { kind: 'stackCopy', size: amount, align };
}

function parseByValue(scanner: Scanner): Passing {
  scanner.expect('(');
  const { position } = scanner;
  const struct = parseMemoryType(scanner);
  scanner.expect(')');
  if (typeof struct !== 'string' && struct.kind === 'struct') return { kind: 'byValue', struct };
  return scanner.fail('only a struct goes by value', position);
}

/** Reads `(PARAMETER, ...) -> RESULT, RESULT CONVENTION`. `readName` takes what stands before each parameter's type. */
export function parseSignature(scanner: Scanner, readName: () => void): Signature {
  const parsePassed = (): Passed => ({ type: parseType(scanner), passing: parsePassing(scanner) });
  const parameters: Passed[] = [];
  let variadic = false;
  scanner.bracketed('()', () => {
    if (variadic) scanner.expected('`)` after `...`');
    variadic = scanner.accept('...');
    if (variadic) return;
    readName();
    parameters.push(parsePassed());
  });
  const results = scanner.accept('->') ? scanner.list(parsePassed) : [];
  const convention = scanner.acceptOneOf(CONVENTIONS);
  return { parameters, results, variadic, ...(convention && { convention }) };
}
