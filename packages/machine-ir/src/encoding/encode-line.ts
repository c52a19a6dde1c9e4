import type { CodeBuffer } from './code-buffer.js';
import type { Forms } from './form.js';
import type { InstructionSet } from '../instruction-set.js';
import type { Line } from '../line.js';
import type { Opcode } from '../opcode.js';
import { spellLine } from '../spell.js';

/** Appends a finished line's bytes. The function's labels, and directives that make no code, are for the caller. */
export function encodeLine(line: Line, set: InstructionSet, code: CodeBuffer): void {
  const { opcode, args } = line;
  const instructions = (opcode.forms ??= compileRow(opcode, set));
  for (let instruction = 0; instruction < instructions.length; instruction++) {
    const forms = instructions[instruction];
    let index = 0;
    while (index < forms.length && !forms[index].encode(args, code)) index++;
    if (index < forms.length) continue;
    throw new RangeError(`no encoding takes the operands of \`${spellLine(line, set, '.L').trim()}\``);
  }
}

function compileRow(row: Opcode, { encoder }: InstructionSet): Forms {
  if (encoder === undefined || row.encoding === undefined) throw new RangeError(`\`${row.spelling}\` has no encoding`);
  return row.encoding === '' ? [] : encoder.compile(row);
}
