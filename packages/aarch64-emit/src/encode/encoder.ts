/** Reads the notation of the rows' encodings, which docs/project/encoding.md describes. */
import { NONE } from '@placement/contracts';
import { compileNotation, type Encoder, family, type Form, type FormText, Kind } from '@placement/machine-ir';
import { type Opcode, writeWord } from '@placement/machine-ir';
import { STACK_POINTER, V0, ZERO } from '../registers.js';
import { Aarch64Form, Ending } from './form.js';
import { type Bits, immediateNamed } from './immediate-operands.js';
import { JUMPS } from './jumps.js';
import { addressNamed } from './memory-operands.js';
import { typesOfAccess, typesOfSymbol } from './relocations.js';

export const ENCODER: Encoder = { compile: (row) => compileNotation(row, readForm), jumps: JUMPS, pad };

const NOP = 0xd503201f;

function pad(bytes: Uint8Array, start: number, count: number): void {
  const first = start + (count % 4);
  bytes.fill(0, start, first);
  for (let at = first; at < start + count; at += 4) writeWord(bytes, at, NOP);
}

/** The widths of the fields that operands fill, by the manual's names. */
const FIELDS: Partial<Record<string, number>> = {
  ...{ Rd: 5, Rn: 5, Rm: 5, Rm4: 4, Ra: 5, Rt: 5, Rt2: 5, Rs: 5, sh: 1, N: 1, immr: 6, imms: 6, hw: 2, nzcv: 4 },
  ...{ option: 3, S: 1, pre: 1, indexing: 2, b5: 1, b40: 5, immlo: 2, immhi: 19 },
  ...{ immh: 4, immb: 3, abc: 3, defgh: 5, L: 1, M: 1, H: 1 },
};
/** Where a register's field starts, by the letters after its `R` or `V`. */
const SHIFTS: Partial<Record<string, number>> = { d: 0, t: 0, n: 5, a: 10, t2: 10, m: 16, s: 16 };
const JUMP_ENDINGS: Partial<Record<string, Ending>> = {
  label: Ending.Jump,
  forward: Ending.ForwardJump,
  backward: Ending.BackwardJump,
};

const LOCAL_LABEL: Form = {
  encode([number], code) {
    code.defineLocal(number.offset);
    return true;
  },
};

function readForm(row: Opcode, { names, positions, words }: FormText): Form {
  if (names[0] === 'local') return LOCAL_LABEL;
  const sizes = positions.map((position) => row.parameters[position].view.size);
  const width = 8 * (sizes.find((_, index) => names[index].startsWith('R')) ?? 8);
  const floats = sizes.filter((_, index) => names[index].startsWith('V'));
  const form = new Aarch64Form();
  form.word = wordOf(words, width, floats);
  names.forEach((name, index) => {
    const position = positions[index];
    if (/^[RV][^+]*$/.test(name)) return addRegister(form, name, position, names.includes('element16'));
    const bitsOf = otherNamed(form, name, position, width, Math.log2(sizes[index]));
    form.others.push({ position, positionBefore: positions[Math.max(index - 1, 0)], bitsOf });
  });
  return form;
}

/** The diagram's fixed bits. `floats` are the sizes of the vector registers. */
function wordOf(diagram: readonly string[], width: number, floats: readonly number[]): number {
  const floatType = (size: number | undefined) => (size === 4 ? '00' : size === 8 ? '01' : size === 2 ? '11' : '');
  const bits = diagram.map((word) => {
    if (/^[01]*$/.test(word)) return word;
    if (word === 'sf') return width === 64 ? '1' : '0';
    if (word === 'ftype' || word === 'ftype0') return floatType(floats.at(word === 'ftype' ? -1 : 0));
    const [, count, value] = /^(\d+):(-?\d+)$/.exec(word) ?? [word, FIELDS[word] ?? /^imm(\d+)$/.exec(word)?.[1], 0];
    if (count === undefined) throw new RangeError(`\`${word}\` is no field`);
    const limit = 2 ** Number(count);
    if (Number(value) >= limit || Number(value) < -limit / 2) throw new RangeError(`\`${word}\` doesn't fit`);
    return ((Number(value) + limit) % limit).toString(2).padStart(Number(count), '0');
  });
  const word = bits.join('');
  if (word.length !== 32) throw new RangeError(`the diagram has ${word.length} bits`);
  return parseInt(word, 2) | 0;
}

/** By id, for the general registers and whichever is their number 31. */
const generalNumbers = family((last: number) =>
  Array.from({ length: ZERO + 1 }, (_, id) => (id < V0 ? id : id === last ? 31 : NONE)),
);
const vectorNumbers = family((count: number) =>
  Array.from({ length: ZERO + 1 }, (_, id) => (id >= V0 && id < V0 + count ? id - V0 : NONE)),
);

function addRegister(form: Aarch64Form, name: string, position: number, hasShortRm: boolean): void {
  const [fields, stack] = name.split('/');
  let factor = 0;
  for (const field of fields.split('&')) {
    const shift = SHIFTS[field.slice(1)];
    if (shift === undefined) throw new RangeError(`\`${name}\` is no operand`);
    factor += 1 << shift;
  }
  const last = stack === 'SP' ? STACK_POINTER : ZERO;
  const numbers = name.startsWith('R') ? generalNumbers(last) : vectorNumbers(name === 'Vm' && hasShortRm ? 16 : 32);
  form.registers.push({ position, numbers, factor });
}

/** It also notes what the operand does to the form's ending. */
function otherNamed(form: Aarch64Form, name: string, position: number, width: number, scale: number): Bits {
  const ofKind =
    (wanted: Kind): Bits =>
    ({ kind }) =>
      kind === wanted ? 0 : NONE;
  const ending = JUMP_ENDINGS[name];
  if (ending !== undefined) {
    [form.ending, form.position] = [ending, position];
    return ofKind(ending === Ending.Jump ? Kind.Label : Kind.Immediate);
  }
  const types = name === '[Rn+imm12]' ? typesOfAccess(scale) : typesOfSymbol(name);
  if (types !== undefined) [form.ending, form.position, form.types] = [Ending.Relocated, position, types];
  if (name === 'SP') return ({ kind, id }) => (kind === Kind.Register && id === STACK_POINTER ? 0 : NONE);
  if (/^V[nt]\+\d$/.test(name)) return followsInList;
  const bitsOf = addressNamed(name, scale) ?? (types === undefined ? immediateNamed(name, width) : ofKind(Kind.Symbol));
  if (bitsOf === undefined) throw new RangeError(`\`${name}\` is no operand`);
  return bitsOf;
}

/** A list holds only its first register's number, and goes on from v31 to v0. */
const followsInList: Bits = ({ kind, id }, before) =>
  kind === Kind.Register && id === V0 + ((before.id - V0 + 1) % 32) ? 0 : NONE;
