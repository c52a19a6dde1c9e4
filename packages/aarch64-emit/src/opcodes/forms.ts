/** The shapes that many rows of the table share. */
import { family, GIVEN, type Opcode, opcode, type OpcodeOptions, type Parameter } from '@placement/machine-ir';
import { reads, type View, writes } from '@placement/machine-ir';
import { Modifier, MODIFIER_NAMES, W, X } from './operands.js';

export type ByView = (view: View) => Opcode;
export type ByViews = (result: View, input: View) => Opcode;
export type Modifiable = (view: View, modifier?: Modifier) => Opcode;

export function familyOfTwo<One, Other>(make: (one: One, other: Other) => Opcode): (one: One, other: Other) => Opcode {
  const rows = family((other: Other) => family((one: One) => make(one, other)));
  return (one, other) => rows(other)(one);
}

export function row(spelling: string, encoding: string, parameters?: Parameter[], options?: OpcodeOptions): Opcode {
  return opcode(spelling, parameters, { encoding, ...options });
}

/** A row whose spelling lists its arguments in order. A `GIVEN` one is an immediate. */
export function listed(mnemonic: string, parameters: Parameter[], options?: OpcodeOptions, ending = ''): Opcode {
  const holes = parameters.map((parameter, index) => (parameter === GIVEN ? `#{${index}}` : `{${index}}`));
  return opcode(`${mnemonic} ${holes.join(', ')}${ending}`, parameters, options);
}

export function resultAndInputs(view: View, count: number): Parameter[] {
  return [writes(view), ...Array<Parameter>(count).fill(reads(view))];
}

export function isGeneral(view: View): boolean {
  return view === W || view === X;
}

/** A result, inputs of the same view, and then immediates. */
export function alike(mnemonic: string, encoding: string, inputs: number, immediates = 0): ByView {
  return family((view) =>
    listed(mnemonic, [...resultAndInputs(view, inputs), ...Array<Parameter>(immediates).fill(GIVEN)], { encoding }),
  );
}

export function converting(mnemonic: string, encoding: string): ByViews {
  return familyOfTwo((result, input) => listed(mnemonic, [writes(result), reads(input)], { encoding }));
}

/** Which of the result and the first input an instruction names. The zero register stands for one that it doesn't. */
export enum Naming {
  Both,
  Result,
  Input,
}

/** The operands before the last, and the diagram's last two fields, by `Naming`. */
const NAMED = ['Rd,Rn', 'Rd', 'Rn'];
const FIELDS = ['Rn Rd', '11111 Rd', 'Rn 11111'];

/** The last input is a register or an immediate, or else a register that has a modifier, and then its count. */
function modifiable(
  mnemonic: string,
  naming: Naming,
  encodingOf: (modifier: Modifier) => string,
  options?: OpcodeOptions,
): Modifiable {
  const rows = familyOfTwo((view: View, modifier: Modifier) => {
    const others = naming === Naming.Input ? [reads(view)] : resultAndInputs(view, naming === Naming.Both ? 1 : 0);
    const parameters = [...others, reads(modifier >= Modifier.Uxtb ? W : view)];
    const encoding = encodingOf(modifier);
    if (modifier === Modifier.None) return listed(mnemonic, parameters, { encoding, ...options });
    const { spelling } = listed(mnemonic, parameters, {}, `, ${MODIFIER_NAMES[modifier]} #{${parameters.length}}`);
    return opcode(spelling, [...parameters, GIVEN], { encoding, flags: options?.flags });
  });
  return (view, modifier = Modifier.None) => rows(view, modifier);
}

/** The form that has a shifted register. `start` and `inverts` are the bits on either side of the kind of shift. */
function shifted(naming: Naming, modifier: Modifier, start: string, inverts: string): string {
  const [count, kind] = modifier === Modifier.None ? ['', 0] : [',imm6', modifier - Modifier.Lsl];
  return `${NAMED[naming]},Rm${count} = sf ${start} 2:${kind} ${inverts} Rm imm6 ${FIELDS[naming]}`;
}

/** `operation` is the bits op and S. Only the forms with an immediate or an extension can name the stack pointer. */
export function arithmetic(mnemonic: string, operation: string, naming: Naming, options?: OpcodeOptions): Modifiable {
  const encodingOf = (modifier: Modifier): string => {
    const [named, fields] = [naming === Naming.Both ? 'Rd/SP,Rn/SP' : 'Rn/SP', FIELDS[naming]];
    const count = modifier === Modifier.None ? '' : ',imm3';
    const extended = (option: string) => `${named},Rm${count} = sf ${operation} 01011 00 1 Rm ${option} imm3 ${fields}`;
    if (modifier >= Modifier.Sxtb) return extended(`1 2:${modifier - Modifier.Sxtb}`);
    if (modifier >= Modifier.Uxtb) return extended(`0 2:${modifier - Modifier.Uxtb}`);
    const plain = shifted(naming, modifier, `${operation} 01011`, '0');
    if (naming === Naming.Result || modifier > Modifier.Lsl) return plain;
    if (modifier === Modifier.Lsl) return `${plain} | ${extended('01 sf')}`;
    const rest = `${operation[1]} 100010 sh imm12 ${fields}`;
    const immediate = `${named},imm12 = sf ${operation[0]} ${rest}`;
    const negative = `${named},-imm12 = sf ${operation[0] === '0' ? 1 : 0} ${rest}`;
    return `${plain} | ${immediate} | ${extended('01 sf')} | ${negative}`;
  };
  return modifiable(mnemonic, naming, encodingOf, options);
}

/** `operation` is the bits opc. One that inverts its last input takes no immediate. */
export function logical(
  mnemonic: string,
  operation: string,
  inverts: boolean,
  naming: Naming,
  options?: OpcodeOptions,
): Modifiable {
  const encodingOf = (modifier: Modifier): string => {
    const plain = shifted(naming, modifier, `${operation} 01010`, inverts ? '1' : '0');
    if (inverts || modifier !== Modifier.None) return plain;
    const named = naming === Naming.Both ? 'Rd/SP,Rn' : 'Rn';
    return `${plain} | ${named},bitmask = sf ${operation} 100100 N immr imms ${FIELDS[naming]}`;
  };
  return modifiable(mnemonic, naming, encodingOf, options);
}

/** What factors are: whole registers, or the low halves of two, whose product has 64 bits. */
export enum Factors {
  Whole,
  Signed,
  Unsigned,
}

/** `subtracts` is the bit o0. */
export function multiplying(
  mnemonic: string,
  subtracts: string,
  hasTerm: boolean,
): (view: View, factors: Factors) => Opcode {
  return familyOfTwo((view, factors) => {
    const [term, field] = hasTerm ? [',Ra', 'Ra'] : ['', '11111'];
    const encoding = `Rd,Rn,Rm${term} = sf 00 11011 ${['000', '001', '101'][factors]} Rm ${subtracts} ${field} Rn Rd`;
    if (factors === Factors.Whole) return listed(mnemonic, resultAndInputs(view, hasTerm ? 3 : 2), { encoding });
    const parameters = [writes(X), reads(W), reads(W), ...(hasTerm ? [reads(X)] : [])];
    return listed(`${factors === Factors.Signed ? 's' : 'u'}${mnemonic}l`, parameters, { encoding });
  });
}
