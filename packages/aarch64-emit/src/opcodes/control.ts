/** The rows that act on a condition or pass control, and the directives among them. */
import { InstructionTrait } from '@placement/contracts';
import { family, Flags, GIVEN, Meaning, type Opcode, type Parameter } from '@placement/machine-ir';
import { frameDirective, FrameRule, reads, updates, type View, writes } from '@placement/machine-ir';
import { familyOfTwo, listed, resultAndInputs, row } from './forms.js';
import { W, X } from './operands.js';

/** In the order of their encodings, where each is beside its opposite. */
// prettier-ignore
export enum Condition { Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le }
export const CONDITION_NAMES = ['eq', 'ne', 'hs', 'lo', 'mi', 'pl', 'vs', 'vc', 'hi', 'ls', 'ge', 'lt', 'gt', 'le'];

export function opposite(condition: Condition): Condition {
  return condition ^ 1;
}

export type Conditional = (view: View, condition: Condition) => Opcode;

function conditional(
  mnemonic: string,
  encodingOf: (condition: Condition) => string,
  parameters: (view: View) => Parameter[],
  flags = Flags.Read,
): Conditional {
  return familyOfTwo((view, condition) =>
    listed(mnemonic, parameters(view), { encoding: encodingOf(condition), flags }, `, ${CONDITION_NAMES[condition]}`),
  );
}

/** An alias that has fewer than two inputs names the condition under which the second is chosen. */
function choosing(mnemonic: string, inverts: string, increments: string, inputs: number): Conditional {
  const operands = ['Rd', 'Rd,Rn&Rm', 'Rd,Rn,Rm'][inputs];
  const [first, second] = inputs === 0 ? ['11111', '11111'] : ['Rn', 'Rm'];
  const encodingOf = (named: Condition) => {
    const condition = inputs === 2 ? named : opposite(named);
    return `${operands} = sf ${inverts} 0 11010100 ${second} 4:${condition} 0 ${increments} ${first} Rd`;
  };
  return conditional(mnemonic, encodingOf, (view) => resultAndInputs(view, inputs));
}

export const CSEL = choosing('csel', '0', '0', 2);
export const CSINC = choosing('csinc', '0', '1', 2);
export const CSINV = choosing('csinv', '1', '0', 2);
export const CSNEG = choosing('csneg', '1', '1', 2);
export const CNEG = choosing('cneg', '1', '1', 1);
export const CSET = choosing('cset', '0', '1', 0);
export const CSETM = choosing('csetm', '1', '0', 0);
export const FCSEL = conditional(
  'fcsel',
  (condition) => `Vd,Vn,Vm = 000 11110 ftype 1 Rm 4:${condition} 11 Rn Rd`,
  (view) => resultAndInputs(view, 2),
);

/** Compares if the condition holds, and else gives the flags the immediate. */
const chaining = (mnemonic: string, encodingOf: (condition: Condition) => string) =>
  conditional(mnemonic, encodingOf, (view) => [reads(view), reads(view), GIVEN], Flags.Updated);
const chained = (subtracts: string) => (condition: Condition) =>
  `Rn,Rm,nzcv = sf ${subtracts} 1 11010010 Rm 4:${condition} 00 Rn 0 nzcv | ` +
  `Rn,imm5,nzcv = sf ${subtracts} 1 11010010 imm5 4:${condition} 10 Rn 0 nzcv`;
export const CCMP = chaining('ccmp', chained('1'));
export const CCMN = chaining('ccmn', chained('0'));
export const FCCMP = chaining('fccmp', (condition) => `Vn,Vm,nzcv = 000 11110 ftype 1 Rm 4:${condition} 01 Rn 0 nzcv`);

/** In instructions, either way. */
export const SHORTEST_REACH = 2 ** 13 - 1;
const LONGER_REACH = 2 ** 18 - 1;

/** For each branch that is made so far: its reach, and the row in which its opposite skips over a jump. */
export const REACHES = new Map<Opcode, { readonly reach: number; readonly far: Opcode }>();

const TO_LABEL = 'label = 0 00101 imm26';

/** A test that branches: its spelling up to the label, its operands before that, and its diagram about the distance. */
type Test = readonly [spelling: string, operands: string, before: string, width: number, after: string];

function branch(taken: Test, other: Test, tested: Parameter[], reach: number, opposite: () => Opcode): Opcode {
  const parameters = [...tested, GIVEN];
  const options = { meaning: Meaning.Branch, flags: tested.length === 0 ? Flags.Read : Flags.Kept };
  const [spelling, operands, before, width, after] = taken;
  const encoding = `${operands && `${operands},`}label = ${before} imm${width} ${after}`;
  const near = row(`${spelling} {${tested.length}}`, encoding, parameters, { ...options, opposite });
  const skip = `${operands && `${operands} = `}${other[2]} ${width}:2 ${other[4]}; ${TO_LABEL}`;
  const far = row(`${other[0]} .+8\n\tb {${tested.length}}`, skip, parameters, { ...options, formOf: near, length: 2 });
  REACHES.set(near, { reach, far });
  return near;
}

export const B_IF = family((condition: Condition): Opcode => {
  const other = opposite(condition);
  const test = (holds: Condition): Test => [`b.${CONDITION_NAMES[holds]}`, '', '01010100', 19, `0 4:${holds}`];
  return branch(test(condition), test(other), [], LONGER_REACH, () => B_IF(other));
});
export const B_IF_ZERO = familyOfTwo((view: View, isZero: boolean): Opcode => {
  const test = (zero: boolean): Test => [`${zero ? 'cbz' : 'cbnz'} {0},`, 'Rt', `sf 011010 ${zero ? 0 : 1}`, 19, 'Rt'];
  return branch(test(isZero), test(!isZero), [reads(view)], LONGER_REACH, () => B_IF_ZERO(view, !isZero));
});
export const B_IF_BIT = familyOfTwo((view: View, isSet: boolean): Opcode => {
  const test = (set: boolean): Test => [
    `${set ? 'tbnz' : 'tbz'} {0}, #{1},`,
    'Rt,bit',
    `b5 011011 ${set ? 1 : 0} b40`,
    14,
    'Rt',
  ];
  return branch(test(isSet), test(!isSet), [reads(view), GIVEN], SHORTEST_REACH, () => B_IF_BIT(view, !isSet));
});
export const JUMP = row('b {0}', TO_LABEL, [GIVEN], { meaning: Meaning.Jump });
const TO_REGISTER = 'Rn = 1101011 0000 11111 000000 Rn 00000';
export const BR = row('br {0}', TO_REGISTER, [reads(X)]);
export const BRK = row('brk #{0}', 'imm16 = 11010100 001 imm16 000 00', [GIVEN]);

// The last argument of each is the link register, which a tail call's callee reads.
const { Call, ArgumentPoint } = InstructionTrait;
const CALLS = { meaning: Meaning.Call, flags: Flags.Written, traits: Call | ArgumentPoint };
const TAIL_CALLS = { meaning: Meaning.Exit, traits: ArgumentPoint };
const CALL_REGISTER = '1101011 0001 11111 000000 Rn 00000';
export const BL = row('bl {0}', 'callee = 1 00101 imm26', [GIVEN, writes(X)], CALLS);
export const BLR = row('blr {0}', `Rn = ${CALL_REGISTER}`, [reads(X), writes(X)], CALLS);
export const TAIL_B = row('b {0}', 'tailCallee = 0 00101 imm26', [GIVEN, reads(X)], TAIL_CALLS);
export const TAIL_BR = row('br {0}', TO_REGISTER, [reads(X), reads(X)], TAIL_CALLS);
export const RET = row('ret', '1101011 0010 11111 000000 11110 00000', [reads(X)], { meaning: Meaning.Exit });
/** Calls a TLS descriptor's resolver, which turns the descriptor's address into a distance and keeps all else. */
export const RESOLVE = row(
  '.tlsdesccall {0}\n\tblr {1}',
  `descriptor,Rn = ${CALL_REGISTER}`,
  [GIVEN, reads(X), updates(X), writes(X)],
  {
    name: 'tlsdesc',
    meaning: Meaning.Call,
    flags: Flags.Written,
  },
);

// An exclusive loop may be printed more than once, so its labels are the assembler's local ones.
export const LOCAL_LABEL = row('{0}:', 'local = :', [GIVEN], { meaning: Meaning.Directive });
export const BACK_UNLESS_ZERO = row('cbnz {0}, {1}b', 'Rt,backward = 0 011010 1 imm19 Rt', [reads(W), GIVEN]);
export const ON_UNLESS_EQUAL = row('b.ne {0}f', 'forward = 01010100 imm19 0 0001', [GIVEN], { flags: Flags.Read });
export const ON = row('b {0}f', 'forward = 0 00101 imm26', [GIVEN]);

// These are hints, which a processor that has no branch protection passes over.
const hint = (number: number) => `1101010100 0 00 011 0010 7:${number} 11111`;
const mark = (spelling: string, number: number) =>
  row(spelling, hint(number), [], { meaning: Meaning.Directive, length: 1 });
export const BTI_CALL = mark('bti c', 34);
export const BTI_JUMP = mark('bti j', 36);
/**
 * By key. They are given x30, x30 and `sp`. A signature counts as a sum, so that the last check finds the return
 * address as it came only if it is signed and authenticated once each, under one stack pointer.
 */
const signing = (verb: string, number: number, meaning: Meaning) =>
  family((key: 'a' | 'b') =>
    row(`${verb}i${key}sp`, hint(key === 'a' ? number : number + 2), resultAndInputs(X, 2), { meaning }),
  );
export const SIGN = signing('pac', 25, Meaning.Add);
export const AUTHENTICATE = signing('aut', 29, Meaning.Subtract);
export const STRIP_SIGNATURE = row('xpaclri', hint(7), [updates(X)]);
export const CFI_SECOND_KEY = frameDirective(FrameRule.SecondKey, '.cfi_b_key_frame');
export const CFI_TOGGLE_SIGNED = frameDirective(FrameRule.ToggleSigned, '.cfi_negate_ra_state');
export const YIELD = row('yield', hint(1));
