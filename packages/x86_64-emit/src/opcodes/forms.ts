/** The shapes that many rows of the table share. A family has a row for each width, which for floats is 4 or 8. */
import { Constraint, InstructionTrait, type RegisterId } from '@placement/contracts';
import { Flags, Meaning, type Opcode, opcode, type OpcodeOptions, type Parameter } from '@placement/machine-ir';
import { reads, updates, writes } from '@placement/machine-ir';
import { bytes, type Width } from '../syntax.js';

export type Sized = (width: Width) => Opcode;

// Parameters, by their sizes. Where a selector gives an immediate or memory, the constraint plays no part.
export const out = (size: number): Parameter => writes(bytes(size));
/** A result that takes the place of parameter 1. */
export const tied = (size: number): Parameter => writes(bytes(size), Constraint.Tied, 1);
export const outIn = (register: RegisterId, size: number): Parameter => writes(bytes(size), Constraint.Fixed, register);
export const input = (size: number): Parameter => reads(bytes(size));
/** An input that may stay in its slot. */
export const anywhere = (size: number): Parameter => reads(bytes(size), Constraint.Any);
export const inputIn = (id: RegisterId, size: number): Parameter => reads(bytes(size), Constraint.Fixed, id);
export const changed = (size: number): Parameter => updates(bytes(size));

export const SETS_FLAGS = { flags: Flags.Written };
export const MOVES = { meaning: Meaning.Move };
export const INTEGER_SUFFIXES = { 1: 'b', 2: 'w', 4: 'l', 8: 'q' };

export function row(
  spelling: string,
  encoding: string,
  parameters?: readonly Parameter[],
  options?: OpcodeOptions,
): Opcode {
  return opcode(spelling, parameters, { encoding, ...options });
}

/** A `family` that is quicker to look in. */
export function byWidth<Row>(make: (width: Width) => Row): (width: Width) => Row {
  const rows = new Array<Row | undefined>(9).fill(undefined);
  return (width) => (rows[width] ??= make(width));
}

/** `#` stands for the suffix of an integer's width, and `~` for a float's suffix or, in the encoding, its prefix. */
export function sized(
  spelling: string,
  encoding: string,
  parameters: (width: Width) => Parameter[],
  options?: OpcodeOptions,
): Sized {
  return byWidth((width) => {
    const spelt = spelling.replace('#', INTEGER_SUFFIXES[width]).replace('~', width === 4 ? 'ss' : 'sd');
    return row(spelt, encoding.replaceAll('~', width === 4 ? 'F3' : 'F2'), parameters(width), options);
  });
}

/** The same rows, but their first two inputs may change places. `other` has the rows for when they have. */
export function commuting(rows: Sized, other?: () => Sized): Sized {
  const commutes: Sized = byWidth((width) => {
    const { spelling, encoding, parameters, name, meaning, flags } = rows(width);
    const commuted = () => (other?.() ?? commutes)(width);
    return opcode(spelling, parameters, { encoding, name, meaning, flags, commuted });
  });
  return commutes;
}

export function unary(stem: string, encoding: string, options?: OpcodeOptions): Sized {
  return sized(`${stem} {1},{0}`, encoding, (width) => [out(width), anywhere(width)], options);
}

export function inPlace(stem: string, encoding: string, options?: OpcodeOptions): Sized {
  return sized(`${stem} {0}`, encoding, (width) => [tied(width), input(width)], options);
}

export function twoAddress(stem: string, encoding: string, options?: OpcodeOptions): Sized {
  return sized(`${stem} {2},{0}`, encoding, (width) => [tied(width), input(width), anywhere(width)], options);
}

export function hex(byte: number): string {
  return byte.toString(16).toUpperCase().padStart(2, '0');
}

/** The eight classic operations differ by a digit. A byte has no form whose immediate is extended. */
export function classic(digit: number, make: (encoding: string) => Sized): Sized {
  return byWidth((width) => {
    const registers = `r,r/m = size ${hex(digit * 8)}w /r | m,r = size ${hex(digit * 8 + 2)}w /r`;
    const short = width === 1 ? '' : `simm8,r/m = size 83 /${digit} | `;
    return make(`${registers} | ${short}imm,acc = size ${hex(digit * 8 + 4)}w | imm,r/m = size 80w /${digit}`)(width);
  });
}

export function onMemory(stem: string, digit: number, isLocked = false): Sized {
  return byWidth((width) => {
    const start = isLocked ? 'm = size F0' : 'm = size';
    const short = width === 1 ? '' : `simm8,${start} 83 /${digit} | `;
    const encoding = `r,${start} ${hex(digit * 8)}w /r | ${short}imm,${start} 80w /${digit}`;
    const spelling = `${isLocked ? 'lock ' : ''}${stem}${INTEGER_SUFFIXES[width]} {0},{1}`;
    return row(spelling, encoding, [input(width), changed(width)], SETS_FLAGS);
  });
}

export const CALLS = {
  meaning: Meaning.Call,
  flags: Flags.Written,
  traits: InstructionTrait.Call | InstructionTrait.ArgumentPoint,
};
