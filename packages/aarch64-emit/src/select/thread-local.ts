import { Constraint } from '@placement/contracts';
import { isLocal, type LocalId, type Operand } from '@placement/ir';
import { def, type Line, type Register, use } from '../code.js';
import { addConstant } from './arithmetic.js';
import type { Writer } from './writer.js';

export function selectThreadLocalAddress(writer: Writer, result: LocalId, variable: Operand): void {
  if (isLocal(variable) || variable.kind !== 'symbol') throw writer.refusal('`thread_local_address` needs a symbol');
  const label = writer.assembly.labelOf(variable.symbol);
  const distance = (writer.assembly.isInitialExec(variable.symbol) ? readDistance : askResolver)(writer, label);
  const inputs = [writer.compute('x', 'mrs', 'tpidr_el0'), distance];
  if (variable.offset === 0) writer.emit('add', writer.result(result), ...inputs);
  else addConstant(writer, writer.result(result), writer.compute('x', 'add', ...inputs), variable.offset);
}

/** The linker rewrites both lines in an executable, and then they must name one register. */
function readDistance(writer: Writer, label: string): Register {
  const distance = def(writer.temporary('i64'), 'x');
  const lines: Line[] = [
    ['adrp', 'x16', `:gottprel:${label}`],
    ['ldr', 'x16', `[x16, :gottprel_lo12:${label}]`],
    ['mov', distance, 'x16'],
  ];
  writer.sequence([distance], lines, 'gottprel');
  return use(distance.value, 'x');
}

/**
 * Through a TLS descriptor, which works in a shared object and which the linker shortens in an executable. Its
 * resolver keeps all registers but x0 and the link register, so the allocator sees no call.
 */
function askResolver(writer: Writer, label: string): Register {
  const distance = writer.temporary('i64');
  const lines: Line[] = [
    ['adrp', 'x0', `:tlsdesc:${label}`],
    ['ldr', 'x1', `[x0, :tlsdesc_lo12:${label}]`],
    ['add', 'x0', 'x0', `:tlsdesc_lo12:${label}`],
    ['.tlsdesccall', label],
    ['blr', 'x1'],
  ];
  writer.frame.noteCall();
  writer.sequence([], lines, 'tlsdesc').def(distance, Constraint.Fixed, 0).clobber(1);
  return use(distance, 'x');
}
