/** Reads the notation of the rows' encodings, which docs/project/encoding.md describes. */
import { NONE } from '@placement/contracts';
import { compileNotation, type Encoder, type Form, type FormText, type Opcode } from '@placement/machine-ir';
import { REX_W, X86Form } from './form.js';
import { JUMPS } from './jumps.js';
import { Field, type Operand, operandNamed } from './operands.js';
import { pad } from './padding.js';
import { Elf } from './relocations.js';

export const ENCODER: Encoder = { compile: (row) => compileNotation(row, readForm), jumps: JUMPS, pad };

const PREFIXES = [0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3];

function readForm(row: Opcode, { names, positions, words }: FormText): Form {
  const sizes = positions.map((position) => row.parameters[position].view.size || 8);
  const size = sizes.at(words.includes('size0') ? 0 : -1) ?? 8;
  const operands = names.map((name, index) => {
    const operand = operandNamed(name, positions[index], size);
    if (operand === undefined) throw new RangeError(`\`${name}\` is no operand`);
    return operand;
  });
  const local = /^(\d)([bf])$/.exec(words[words.length - 1]);
  if (local !== null) return localJump(parseInt(words[0], 16), Number(local[1]), local[2] === 'f');
  if (operands.at(0)?.field === Field.Target) return jump(parseInt(words.join(''), 16), operands[0]);
  const form = new X86Form();
  operands.forEach((operand, index) => addOperand(form, operand, sizes[index]));
  const isByte = form.rmField === Field.Rm ? form.rmIsByte : size === 1;
  for (const word of words) addWord(form, word, size, isByte);
  const hasModRm = form.reg !== NONE || form.rmField === Field.Rm || words.includes('/abs');
  if (hasModRm !== (form.extension !== NONE)) throw new RangeError('ModRM and the operands disagree');
  form.gotType = gotTypeOf(form);
  return form;
}

function localJump(form: number, label: number, isForward: boolean): Form {
  return {
    encode(_, code) {
      code.jumpToLocal(label, isForward, form);
      return true;
    },
  };
}

function jump(form: number, target: Operand): Form {
  return {
    encode(args, code) {
      const isTaken = target.takes(args[target.position]);
      if (isTaken) code.jump(args[target.position], form);
      return isTaken;
    },
  };
}

function addOperand(form: X86Form, operand: Operand, size: number): void {
  const { field, position } = operand;
  form.operands.push(operand);
  if (field === Field.None) return;
  if (field === Field.Reg) [form.reg, form.regIsByte] = [position, size === 1];
  else if (field === Field.Vvvv) form.vvvv = position;
  else if (operand.size > 0) form.immediate = operand;
  else [form.rm, form.rmField, form.rmIsByte] = [position, field, size === 1];
}

function addWord(form: X86Form, word: string, size: number, isByte: boolean): void {
  if (/^[0-9A-F]{2}w?$/.test(word)) {
    const wider = !word.endsWith('w') || isByte ? 0 : form.rmField === Field.Opcode ? 8 : 1;
    const byte = parseInt(word, 16) + wider;
    const isPrefix = form.opcode.length === 0 && form.vex === NONE && PREFIXES.includes(byte);
    (isPrefix ? form.prefixes : form.extension === NONE ? form.opcode : form.suffix).push(byte);
  } else if (/^\/([0-7]|r|abs)$/.test(word)) {
    form.extension = Number(word.slice(1)) || 0;
  } else if (word === 'size' || word === 'size0') {
    if (size === 2) form.prefixes.push(0x66);
    if (size === 8) form.rex = REX_W;
  } else if (word === 'REX.W') {
    form.rex = REX_W;
  } else {
    form.vex = vexOf(word);
  }
}

function vexOf(word: string): number {
  const match = /^VEX\.(128|256)\.(?:(66|F3|F2)\.)?(0F|0F38|0F3A)\.W([01])$/.exec(word);
  if (match === null) throw new RangeError(`\`${word}\` is no word of the notation`);
  const [, length, prefix, map, wide] = match;
  const first = 0xe0 | (['0F', '0F38', '0F3A'].indexOf(map) + 1);
  const second = (Number(wide) << 7) | 0x78 | (length === '256' ? 4 : 0) | (['66', 'F3', 'F2'].indexOf(prefix) + 1);
  return (first << 8) | second;
}

/** The linker can rewrite `call` and `jmp`, and `mov`, `test` and arithmetic on a register of 32 or 64 bits. */
function gotTypeOf({ opcode, extension, prefixes, vex }: X86Form): Elf {
  const byte = opcode.length === 1 && vex === NONE ? opcode[0] : NONE;
  // Their only REX prefix is padding, in a call for thread-local data.
  if (byte === 0xff && (extension === 2 || extension === 4)) return Elf.GotPcRelX;
  const isListed = byte === 0x8b || byte === 0x85 || (byte & ~0x38) === 0x03;
  return isListed && !prefixes.includes(0x66) ? Elf.RexGotPcRelX : Elf.GotPcRel;
}
