import { Constraint, type ValueId } from '@placement/contracts';
import { type Intrinsic, isLocal } from '@placement/ir';
import { memoryAtBase } from '../code.js';
import { RAX } from '../machine.js';
import { LEA } from '../operations.js';
import { CALL_TRAITS } from './calls.js';
import { type Context, define, sequence } from './forms.js';

export function selectThreadLocalAddress(
  context: Context,
  { results: [result], arguments: [address] }: Intrinsic,
): void {
  if (isLocal(address) || address.kind !== 'symbol') throw context.refusal('`thread_local_address` needs a symbol');
  const label = context.assembly.labelOf(address.symbol);
  const start = address.offset === 0 ? context.valueOf(result) : context.temporary('ptr');
  if (context.assembly.isInitialExec(address.symbol)) addToThreadPointer(context, start, label);
  else askLoader(context, start, label);
  if (address.offset !== 0) define(context, LEA[8], context.valueOf(result), memoryAtBase(start, address.offset));
}

function addToThreadPointer(context: Context, start: ValueId, label: string): void {
  const lines = (register: string) => [`movq ${label}@gottpoff(%rip),${register}`, `addq %fs:0,${register}`];
  context.code.emit(sequence('thread_local_address', (names) => lines(names.at(0)))).def(start);
}

/** The general dynamic model suits any object. Where it can, the linker turns these exact bytes into a cheaper one. */
function askLoader(context: Context, start: ValueId, label: string): void {
  const lines = [`data16 leaq ${label}@tlsgd(%rip),%rdi`];
  if (context.assembly.module.noPlt) lines.push('.byte 0x66', 'rex64 call *__tls_get_addr@GOTPCREL(%rip)');
  else lines.push('.value 0x6666', 'rex64 call __tls_get_addr@PLT');
  const code = sequence('thread_local_address', () => lines);
  context.frame.noteCall();
  context.code.emit(code, CALL_TRAITS).def(start, Constraint.Fixed, RAX);
}
