/**
 * `llvm.lifetime.start` and `end`. A marker covers its whole object, whatever size it gives. Before LLVM 22 it may
 * name the object through any pointer: to miss such an end only lengthens a life, but to miss a start would cut one
 * short, so the function then keeps no marker at all.
 */
import { isLocal, Op } from '@placement/ir';
import { Token } from '../syntax/scanner.js';
import type { FunctionReader } from './function-reader.js';
import { readScalar } from './operands.js';

export type LifetimeMarker = 'lifetime_start' | 'lifetime_end';

/** The scanner is at the intrinsic's name. */
export function readLifetimeMarker(reader: FunctionReader, marker: LifetimeMarker): undefined {
  const { scanner, module, body, emit } = reader;
  if (body.hasStrayLifetime) return void scanner.skipLine();
  scanner.advance();
  scanner.expect(Token.OpenParenthesis);
  if (scanner.acceptWord('i64')) {
    while (!scanner.accept(Token.Comma) && !scanner.startsLine) scanner.advance();
  }
  module.parameter.read();
  const pointer = readScalar(reader, module.types.pointer);
  scanner.skipLine();
  if (!isLocal(pointer)) return;
  const maker = reader.stackObjects.at(pointer);
  if (maker === Op.Reserve) emit.intrinsic(marker, [pointer]);
  else if (marker === 'lifetime_start' && maker === undefined) body.hasStrayLifetime = true;
}
