import { NONE } from '@placement/contracts';
import { Refusal } from '../errors.js';

export interface RegisterOperand {
  /** The number of a virtual register, or `NONE`. */
  readonly virtual: number;
  /** The name of a physical register, or empty. */
  readonly physical: string;
  readonly subRegister: string;
  readonly isDef: boolean;
  readonly isImplicit: boolean;
  readonly isUndef: boolean;
  readonly isEarly: boolean;
  readonly isDead: boolean;
  /** Such as `(tied-def 3)`. Only inline assembly spells out its ties. */
  readonly tie: string;
  readonly text: string;
}

/** Whatever is no register stays text. */
export type Operand = RegisterOperand | string;

export interface Instruction {
  /** Such as `nsw `. */
  readonly flags: string;
  readonly opcode: string;
  /** In LLVM's order: first those that stand before the `=`. */
  readonly operands: readonly Operand[];
  readonly resultCount: number;
  /** What follows the operands, such as `debug-location !7`. */
  readonly notes: readonly string[];
  /** What follows the `::`. */
  readonly memory: string;
}

const HEAD = /^(?:([^="]*) = )?((?:[a-z][a-z-]* )*)([A-Z]\w*)(?: |$)/;
const REGISTER =
  /^((?:(?:implicit|implicit-def|def|dead|killed|undef|early-clobber|renamable|debug-use) )*)(?:%(\d+)|\$(\w+))(?:\.(\w+))?(?::\w+)?(\(tied-def \d+\))?$/;
const NOTE =
  /^(?:debug-location|debug-instr-number|(?:pre|post)-instr-symbol|heap-alloc-marker|pcsections|mmra|cfi-type) /;

export function parseInstruction(line: string): Instruction {
  const head = HEAD.exec(line);
  if (head === null || line.endsWith('{')) throw new Refusal(`the instruction \`${line}\` has an unknown form`);
  const [matched, results = '', flags, opcode] = head;
  const operands = results === '' ? [] : results.split(', ').map((text) => parseOperand(text, true));
  const resultCount = operands.length;
  const { fields, memory } = splitFields(line.slice(matched.length));
  const notes: string[] = [];
  for (const field of fields) {
    if (NOTE.test(field)) notes.push(field);
    else operands.push(parseOperand(field, false));
  }
  return { flags, opcode, operands, resultCount, notes, memory };
}

/** Splits at the commas outside brackets and quotes. A quote within quotes is always spelt `\22`. */
function splitFields(text: string): { fields: string[]; memory: string } {
  const fields: string[] = [];
  let [start, depth, end] = [0, 0, 0];
  for (; end < text.length; end++) {
    const character = text[end];
    if (character === '"') end = Math.max(text.indexOf('"', end + 1), end);
    else if (character === '(') depth++;
    else if (character === ')') depth--;
    else if (character === ':' && depth === 0 && text.startsWith(':: ', end)) break;
    else if (character === ',' && depth === 0) {
      fields.push(text.slice(start, end).trim());
      start = end + 1;
    }
  }
  const last = text.slice(start, end).trim();
  if (last !== '') fields.push(last);
  return { fields, memory: text.slice(end + 3) };
}

function parseOperand(text: string, isResult: boolean): Operand {
  const match = REGISTER.exec(text);
  if (match === null) {
    if (isResult || /^[a-z -]*(?:%\d|\$)/.test(text)) throw new Refusal(`the operand \`${text}\` has an unknown form`);
    return text;
  }
  const [, flags, virtual = '', physical = '', subRegister = '', tie = ''] = match;
  if (physical === 'noreg') return text;
  return {
    virtual: virtual === '' ? NONE : Number(virtual),
    physical,
    subRegister,
    isDef: isResult || /\bdef /.test(flags),
    isImplicit: flags.includes('implicit'),
    isUndef: flags.includes('undef'),
    isEarly: flags.includes('early-clobber'),
    isDead: flags.includes('dead'),
    tie,
    text,
  };
}

export function isRegisterOperand(operand: Operand | undefined): operand is RegisterOperand {
  return typeof operand === 'object';
}

export function isDebugInstruction({ opcode }: Instruction): boolean {
  return opcode.startsWith('DBG_');
}

/** The number of the block that an operand names, or `NONE`. */
export function blockNamedBy(operand: Operand): number {
  return typeof operand === 'string' && operand.startsWith('%bb.') ? Number.parseInt(operand.slice(4), 10) : NONE;
}

/** Prints it with these texts for its operands. */
export function printInstruction(instruction: Instruction, operands: readonly string[]): string {
  const { flags, opcode, resultCount, notes, memory } = instruction;
  const results = resultCount === 0 ? '' : `${operands.slice(0, resultCount).join(', ')} = `;
  const rest = [...operands.slice(resultCount), ...notes].join(', ');
  return `${results}${flags}${opcode}${rest === '' ? '' : ` ${rest}`}${memory === '' ? '' : ` :: ${memory}`}`;
}
