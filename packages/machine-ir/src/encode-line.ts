import type { CodeBuffer } from './code-buffer.js';
import type { InstructionSet } from './instruction-set.js';
import type { Line } from './line.js';
import type { Opcode } from './opcode.js';
import type { RowEncoder } from './row-encoder.js';
import { spellLine } from './spell.js';

/** Appends a finished line's bytes. The function's labels, and directives that make no code, are for the caller. */
export function encodeLine(line: Line, set: InstructionSet, code: CodeBuffer): void {
  const { opcode } = line;
  if ((opcode.encoder ??= compileRow(opcode, set)).encode(line.args, code)) return;
  throw new RangeError(`no encoding takes the operands of \`${spellLine(line, set, '.L').trim()}\``);
}

function compileRow(row: Opcode, { encoder }: InstructionSet): RowEncoder {
  if (encoder === undefined || row.encoding === undefined) throw new RangeError(`\`${row.spelling}\` has no encoding`);
  return encoder.compile(row);
}
