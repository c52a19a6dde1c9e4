/** The shapes that many rows of the table share. */
import { family, GIVEN, Meaning, type Opcode, opcode, type OpcodeOptions, type Parameter } from '@placement/machine-ir';
import { reads, type View, writes } from '@placement/machine-ir';
import { Modifier, MODIFIER_NAMES, W, X } from './operands.js';

export type ByView = (view: View) => Opcode;
export type ByViews = (result: View, input: View) => Opcode;
export type Modifiable = (view: View, modifier?: Modifier) => Opcode;

export function familyOfTwo<One, Other>(make: (one: One, other: Other) => Opcode): (one: One, other: Other) => Opcode {
  const rows = family((other: Other) => family((one: One) => make(one, other)));
  return (one, other) => rows(other)(one);
}

/** A row whose spelling lists its arguments in order. A `GIVEN` one is an immediate. */
export function listed(mnemonic: string, parameters: Parameter[], options?: OpcodeOptions, ending = ''): Opcode {
  const holes = parameters.map((parameter, index) => (parameter === GIVEN ? `#{${index}}` : `{${index}}`));
  return opcode(`${mnemonic} ${holes.join(', ')}${ending}`, parameters, options);
}

export function resultAndInputs(view: View, count: number): Parameter[] {
  return [writes(view), ...Array<Parameter>(count).fill(reads(view))];
}

/** A result, inputs of the same view, and then immediates. */
export function alike(mnemonic: string, inputs: number, immediates = 0): ByView {
  return family((view) => listed(mnemonic, [...resultAndInputs(view, inputs), ...Array(immediates).fill(GIVEN)]));
}

/** Such a family for each of the mnemonics, which spaces part. */
export function eachAlike(mnemonics: string, inputs: number, immediates = 0): ByView[] {
  return mnemonics.split(' ').map((mnemonic) => alike(mnemonic, inputs, immediates));
}

export function converting(mnemonic: string, meaning = Meaning.Computes): ByViews {
  return familyOfTwo((result, input) => listed(mnemonic, [writes(result), reads(input)], { meaning }));
}

/** The last input is a register or an immediate, or else a register that has a modifier, and then its count. */
export function modifiable(mnemonic: string, others: (view: View) => Parameter[], options?: OpcodeOptions): Modifiable {
  const rows = familyOfTwo((view: View, modifier: Modifier) => {
    const parameters = [...others(view), reads(modifier >= Modifier.Uxtb ? W : view)];
    if (modifier === Modifier.None) return listed(mnemonic, parameters, options);
    const { spelling } = listed(mnemonic, parameters, {}, `, ${MODIFIER_NAMES[modifier]} #{${parameters.length}}`);
    return opcode(spelling, [...parameters, GIVEN], { flags: options?.flags });
  });
  return (view, modifier = Modifier.None) => rows(view, modifier);
}

/** What factors are: whole registers, or the low halves of two, whose product has 64 bits. */
export enum Factors {
  Whole,
  Signed,
  Unsigned,
}

export function multiplying(mnemonic: string, hasTerm: boolean): (view: View, factors: Factors) => Opcode {
  return familyOfTwo((view, factors) => {
    if (factors === Factors.Whole) return listed(mnemonic, resultAndInputs(view, hasTerm ? 3 : 2));
    const parameters = [writes(X), reads(W), reads(W), ...(hasTerm ? [reads(X)] : [])];
    return listed(`${factors === Factors.Signed ? 's' : 'u'}${mnemonic}l`, parameters);
  });
}
