/** No call has a landing pad here, so the code that handles exceptions is allowed only where nothing reaches it. */
import type { FunctionReader } from '../function/function-reader.js';
import { readTypedValue } from '../function/operands.js';
import { reachableBlocks } from '../function/reachable.js';
import type { Value } from '../function/value.js';
import { partTypesOf } from '../syntax/types.js';

export function exceptionRefusal(opcode: string): string {
  return `exceptions (\`${opcode}\`) are not supported: compile with -fno-exceptions, or with -C panic=abort`;
}

function noteHandler({ handlers, labels, emit }: FunctionReader, opcode: string): void {
  handlers.push({ opcode, block: labels.order.length - 1, position: emit.position });
}

export function readResume(reader: FunctionReader): undefined {
  noteHandler(reader, 'resume');
  readTypedValue(reader);
  reader.emit.unreachable();
}

export function readLandingPad(reader: FunctionReader): Value {
  const { scanner, types, emit } = reader;
  noteHandler(reader, 'landingpad');
  const type = types.readValueType();
  scanner.acceptWord('cleanup');
  while (scanner.acceptWord('catch') || scanner.acceptWord('filter')) readTypedValue(reader);
  return { type, parts: partTypesOf(type).map((part) => emit.ssa.undefinedValue(part)) };
}

export function refuseLiveHandlers({ handlers, ssa, scanner }: FunctionReader): void {
  if (handlers.length === 0) return;
  const reached = reachableBlocks(ssa);
  const live = handlers.find(({ block }) => reached.has(block));
  if (live !== undefined) throw scanner.error(exceptionRefusal(live.opcode), live.position);
}
