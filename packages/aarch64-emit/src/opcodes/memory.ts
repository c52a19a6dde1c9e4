/** The rows that load and store. Those of one register are keyed by its view and by how many bytes they move. */
import { family, Flags, Meaning, type Opcode, type Parameter, reads, type View, writes } from '@placement/machine-ir';
import { PROBE_INTERVAL } from '@placement/select';
import { familyOfTwo, isGeneral, listed, row } from './forms.js';
import { viewOfSize, W, X } from './operands.js';

const bytes = (size: number): View => ({ names: [], size });
const ending = (size: number): string => (size > 2 ? '' : size === 2 ? 'h' : 'b');

/** `loads` is the bit L. */
function pairEncoding(
  view: View,
  loads: string,
  opc = isGeneral(view) ? (view.size >> 2) & 2 : view.size >> 3,
): string {
  const [operands, isVector] = isGeneral(view) ? ['Rt,Rt2', 0] : ['Vt,Vt2', 1];
  return `${operands},[Rn+imm7] = 2:${opc} 101 ${isVector} 0 indexing ${loads} imm7 Rt2 Rn Rt`;
}

export const LDP = family((view: View) =>
  row('ldp {0}, {1}, {2}', pairEncoding(view, '1'), [writes(view), writes(view), reads(bytes(2 * view.size))], {
    meaning: Meaning.LoadPair,
  }),
);
export const STP = family((view: View) =>
  row('stp {1}, {2}, {0}', pairEncoding(view, '0'), [writes(bytes(2 * view.size)), reads(view), reads(view)], {
    meaning: Meaning.StorePair,
  }),
);
const LDPSW = family((view: View) =>
  row('ldpsw {0}, {1}, {2}', pairEncoding(view, '1', 1), [writes(view), writes(view), reads(bytes(8))], {
    meaning: Meaning.LoadPair,
    extendsSign: true,
  }),
);

/** Each plain access that is made so far, which may also step its base, with the row that does the work of two. */
export const PLAIN_ACCESSES = new Map<Opcode, Opcode | undefined>();

function plain(access: Opcode, pair: Opcode | undefined): Opcode {
  PLAIN_ACCESSES.set(access, pair);
  return access;
}

/** `opc` is 0 for a store, 1 for a load, and 2 or 3 for one that extends the sign to 64 or to 32 bits. */
function accessEncoding(view: View, size: number, opc: number): string {
  const [operand, isVector] = isGeneral(view) ? ['Rt', 0] : ['Vt', 1];
  const start = `2:${Math.log2(size) & 3} 111 ${isVector}`;
  const kind = `2:${size === 16 ? opc + 2 : opc}`;
  return (
    `${operand},[Rn+imm12] = ${start} 01 ${kind} imm12 Rn Rt | ` +
    `${operand},[Rn+Rm] = ${start} 00 ${kind} 1 Rm option S 10 Rn Rt | ` +
    `${operand},[Rn+imm9] = ${start} 00 ${kind} 0 imm9 00 Rn Rt | ` +
    `${operand},[Rn+imm9]! = ${start} 00 ${kind} 0 imm9 pre 1 Rn Rt`
  );
}

export const LDR = familyOfTwo((view: View, size: number) => {
  const options = { encoding: accessEncoding(view, size, 1), meaning: Meaning.Move };
  const load = listed(`ldr${isGeneral(view) ? ending(size) : ''}`, [writes(view), reads(bytes(size))], options);
  return plain(load, size < 4 ? undefined : LDP(view));
});
export const LDRS = familyOfTwo((view: View, size: number) => {
  const options = {
    encoding: accessEncoding(view, size, view === X ? 2 : 3),
    meaning: Meaning.Move,
    extendsSign: true,
  };
  const load = listed(`ldrs${ending(size) || 'w'}`, [writes(view), reads(bytes(size))], options);
  return plain(load, size < 4 ? undefined : LDPSW(view));
});
export const STR = familyOfTwo((view: View, size: number) => {
  const parameters = [writes(bytes(size)), reads(view)];
  const store = row(`str${isGeneral(view) ? ending(size) : ''} {1}, {0}`, accessEncoding(view, size, 0), parameters, {
    meaning: Meaning.Move,
  });
  return plain(store, size < 4 ? undefined : STP(view));
});

// These are keyed by their size, and take an address that is a register alone. `kind` is the bits from o2 to o0.
const ordered = (mnemonic: string, operands: string, kind: string, others: (size: number) => Parameter[]) =>
  family((size: number) =>
    listed(mnemonic + ending(size), others(size), {
      encoding: `${operands},[Rn] = 2:${Math.log2(size)} 001000 ${kind} 11111 Rn Rt`,
    }),
  );
const loading = (size: number) => [writes(viewOfSize(size)), reads(bytes(size))];
const storing = (size: number) => [reads(viewOfSize(size)), writes(bytes(size))];
/** The first register gets zero if the store is made. */
const storingExclusively = (size: number) => [writes(W), ...storing(size)];
export const LDAR = ordered('ldar', 'Rt', '110 11111 1', loading);
export const STLR = ordered('stlr', 'Rt', '100 11111 1', storing);
export const LDXR = ordered('ldxr', 'Rt', '010 11111 0', loading);
export const LDAXR = ordered('ldaxr', 'Rt', '010 11111 1', loading);
export const STXR = ordered('stxr', 'Rs,Rt', '000 Rs 0', storingExclusively);
export const STLXR = ordered('stlxr', 'Rs,Rt', '000 Rs 1', storingExclusively);
export const LDAXP = listed('ldaxp', [writes(X), writes(X), reads(bytes(16))], {
  encoding: 'Rt,Rt2,[Rn] = 11 001000 011 11111 1 Rt2 Rn Rt',
});
export const STLXP = listed('stlxp', [writes(W), reads(X), reads(X), writes(bytes(16))], {
  encoding: 'Rs,Rt,Rt2,[Rn] = 11 001000 001 Rs 1 Rt2 Rn Rt',
});
/** By 1 for a write, and by locality. */
export const PRFM = familyOfTwo((writes: number, locality: number) => {
  const hint = `1:${writes} 0 ${['001', '100', '010', '000'][locality]}`;
  const encoding =
    `[Rn+imm12] = 11 111 0 01 10 imm12 Rn ${hint} | [Rn+Rm] = 11 111 0 00 10 1 Rm option S 10 Rn ${hint} | ` +
    `[Rn+imm9] = 11 111 0 00 10 0 imm9 00 Rn ${hint}`;
  const name = `${writes ? 'pst' : 'pld'}${['l1strm', 'l3keep', 'l2keep', 'l1keep'][locality]}`;
  return row(`prfm ${name}, {0}`, encoding, [reads(bytes(8))]);
});
export const DMB = row('dmb ish', '1101010100 0 00 011 0011 1011 1 01 11111');
export const DMB_LOADS = row('dmb ishld', '1101010100 0 00 011 0011 1001 1 01 11111');

/** Faults if the register points into a guard page. */
export const TOUCH = row('ldr xzr, [{0}]', 'Rn/SP = 11 111 0 01 01 12:0 Rn 11111', [reads(X)]);
/** Lowers the stack pointer, which is 0, to the register 1, and reads from each page on the way. */
export const PROBE_DOWN = row(
  `1: ldr xzr, [{0}]\n\tsub {0}, {0}, #${PROBE_INTERVAL}\n\tcmp {0}, {1}\n\tb.hi 1b\n\tmov {0}, {1}\n\tldr xzr, [{0}]`,
  [
    TOUCH.encoding,
    `SP,SP = 1 10 100010 1 12:${PROBE_INTERVAL >> 12} 11111 11111`,
    'SP,Rm = 1 11 01011 00 1 Rm 011 000 11111 11111',
    '01010100 19:-3 0 1000',
    'SP,Rn/SP = 1 00 100010 0 12:0 Rn 11111',
    TOUCH.encoding,
  ].join('; '),
  [writes(X), reads(X)],
  { name: 'probe', meaning: Meaning.Move, flags: Flags.Written, length: 6, probes: true },
);
