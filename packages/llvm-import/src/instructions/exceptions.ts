/** No call has a landing pad here, so the code that handles exceptions is allowed only where nothing reaches it. */
import type { Terminator } from '@placement/ir';
import type { FunctionReader } from '../function/function-reader.js';
import { readTypedValue } from '../function/operands.js';
import { reachableBlocks } from '../function/reachable.js';
import type { Value } from '../function/value.js';
import { partTypesOf } from '../syntax/types.js';

export function exceptionRefusal(opcode: string): string {
  return `exceptions (\`${opcode}\`) are not supported: compile with -fno-exceptions, or with -C panic=abort`;
}

export function readResume(reader: FunctionReader): Terminator {
  const position = reader.emit.position;
  reader.handlers.push({ opcode: 'resume', block: reader.blocks.length, position });
  readTypedValue(reader);
  return { kind: 'unreachable', position };
}

export function readLandingPad(reader: FunctionReader): Value {
  const { scanner, types, emit } = reader;
  reader.handlers.push({ opcode: 'landingpad', block: reader.blocks.length, position: emit.position });
  const type = types.readValueType();
  scanner.acceptWord('cleanup');
  while (scanner.acceptWord('catch') || scanner.acceptWord('filter')) readTypedValue(reader);
  return { type, parts: partTypesOf(type).map((part) => ({ kind: 'undefined', type: part })) };
}

export function refuseLiveHandlers({ handlers, blocks, scanner }: FunctionReader): void {
  if (handlers.length === 0) return;
  const reached = reachableBlocks(blocks);
  const live = handlers.find(({ block }) => reached.has(blocks[block]));
  if (live !== undefined) throw scanner.error(exceptionRefusal(live.opcode), live.position);
}
