/** The rows that act on a condition or pass control, and the directives among them. */
import { InstructionTrait } from '@placement/contracts';
import { directive, family, Flags, GIVEN, Meaning, type Opcode, opcode, type Parameter } from '@placement/machine-ir';
import { reads, updates, type View, writes } from '@placement/machine-ir';
import { familyOfTwo, listed, resultAndInputs } from './forms.js';
import { W, X } from './operands.js';

/** In the order of their encodings, where each is beside its opposite. */
// prettier-ignore
export enum Condition { Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le }
export const CONDITION_NAMES = ['eq', 'ne', 'hs', 'lo', 'mi', 'pl', 'vs', 'vc', 'hi', 'ls', 'ge', 'lt', 'gt', 'le'];

export function opposite(condition: Condition): Condition {
  return condition ^ 1;
}

export type Conditional = (view: View, condition: Condition) => Opcode;

function conditional(mnemonic: string, parameters: (view: View) => Parameter[], flags = Flags.Read): Conditional {
  return familyOfTwo((view, condition) =>
    listed(mnemonic, parameters(view), { flags }, `, ${CONDITION_NAMES[condition]}`),
  );
}
const choosing = (mnemonic: string, inputs: number) => conditional(mnemonic, (view) => resultAndInputs(view, inputs));
/** Compares if the condition holds, and else gives the flags the immediate. */
const chaining = (mnemonic: string) =>
  conditional(mnemonic, (view) => [reads(view), reads(view), GIVEN], Flags.Updated);

export const [CSEL, CSINC, CSINV, CSNEG] = ['csel', 'csinc', 'csinv', 'csneg'].map((name) => choosing(name, 2));
export const FCSEL = choosing('fcsel', 2);
export const CNEG = choosing('cneg', 1);
export const [CSET, CSETM] = ['cset', 'csetm'].map((name) => choosing(name, 0));
export const [CCMP, CCMN, FCCMP] = ['ccmp', 'ccmn', 'fccmp'].map(chaining);

/** In instructions, either way. */
export const SHORTEST_REACH = 2 ** 13 - 1;
const LONGER_REACH = 2 ** 18 - 1;

/** For each branch that is made so far: its reach, and the row in which its opposite skips over a jump. */
export const REACHES = new Map<Opcode, { readonly reach: number; readonly far: Opcode }>();

/** `taken` and `other` are the spellings of it and of its opposite, up to the label. */
function branch(taken: string, other: string, tested: Parameter[], reach: number, opposite: () => Opcode): Opcode {
  const parameters = [...tested, GIVEN];
  const options = { meaning: Meaning.Branch, flags: tested.length === 0 ? Flags.Read : Flags.Kept };
  const near = opcode(`${taken} {${tested.length}}`, parameters, { ...options, opposite });
  const far = opcode(`${other} .+8\n\tb {${tested.length}}`, parameters, { ...options, formOf: near, length: 2 });
  REACHES.set(near, { reach, far });
  return near;
}

export const B_IF = family((condition: Condition): Opcode => {
  const other = opposite(condition);
  return branch(`b.${CONDITION_NAMES[condition]}`, `b.${CONDITION_NAMES[other]}`, [], LONGER_REACH, () => B_IF(other));
});
export const B_IF_ZERO = familyOfTwo((view: View, isZero: boolean): Opcode => {
  const spell = (zero: boolean) => `${zero ? 'cbz' : 'cbnz'} {0},`;
  return branch(spell(isZero), spell(!isZero), [reads(view)], LONGER_REACH, () => B_IF_ZERO(view, !isZero));
});
export const B_IF_BIT = familyOfTwo((view: View, isSet: boolean): Opcode => {
  const spell = (set: boolean) => `${set ? 'tbnz' : 'tbz'} {0}, #{1},`;
  return branch(spell(isSet), spell(!isSet), [reads(view), GIVEN], SHORTEST_REACH, () => B_IF_BIT(view, !isSet));
});
export const JUMP = opcode('b {0}', [GIVEN], { meaning: Meaning.Jump });
export const BR = opcode('br {0}', [reads(X)]);
export const BRK = listed('brk', [GIVEN]);

// The last argument of each is the link register, which a tail call's callee reads.
const { Call, ArgumentPoint } = InstructionTrait;
const CALLS = { meaning: Meaning.Call, flags: Flags.Written, traits: Call | ArgumentPoint };
export const BL = opcode('bl {0}', [GIVEN, writes(X)], CALLS);
export const BLR = opcode('blr {0}', [reads(X), writes(X)], CALLS);
export const TAIL_B = opcode('b {0}', [GIVEN, reads(X)], { meaning: Meaning.Exit, traits: ArgumentPoint });
export const TAIL_BR = opcode('br {0}', [reads(X), reads(X)], { meaning: Meaning.Exit, traits: ArgumentPoint });
export const RET = opcode('ret', [reads(X)], { meaning: Meaning.Exit });
/** Calls a TLS descriptor's resolver, which turns the descriptor's address into a distance and keeps all else. */
export const RESOLVE = opcode('.tlsdesccall {0}\n\tblr {1}', [GIVEN, reads(X), updates(X), writes(X)], {
  name: 'tlsdesc',
  meaning: Meaning.Call,
  flags: Flags.Written,
});

// An exclusive loop may be printed more than once, so its labels are the assembler's local ones.
export const LOCAL_LABEL = directive('{0}:', [GIVEN]);
export const BACK_UNLESS_ZERO = opcode('cbnz {0}, {1}b', [reads(W), GIVEN]);
export const ON_UNLESS_EQUAL = opcode('b.ne {0}f', [GIVEN], { flags: Flags.Read });
export const ON = opcode('b {0}f', [GIVEN]);

// These are hints, which a processor that has no branch protection passes over.
const mark = (spelling: string) => opcode(spelling, [], { meaning: Meaning.Directive, length: 1 });
export const BTI_CALL = mark('bti c');
export const BTI_JUMP = mark('bti j');
/**
 * By key. They are given x30, x30 and `sp`. A signature counts as a sum, so that the last check finds the return
 * address as it came only if it is signed and authenticated once each, under one stack pointer.
 */
const signing = (verb: string, meaning: Meaning) =>
  family((key: 'a' | 'b') => opcode(`${verb}i${key}sp`, resultAndInputs(X, 2), { meaning }));
export const SIGN = signing('pac', Meaning.Add);
export const AUTHENTICATE = signing('aut', Meaning.Subtract);
export const STRIP_SIGNATURE = opcode('xpaclri', [updates(X)]);
export const CFI_SECOND_KEY = directive('.cfi_b_key_frame');
export const CFI_TOGGLE_SIGNED = directive('.cfi_negate_ra_state');
export const YIELD = opcode('yield');
