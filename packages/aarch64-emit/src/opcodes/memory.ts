/** The rows that load and store. Those of one register are keyed by its view and by how many bytes they move. */
import { family, Flags, Meaning, type Opcode, opcode, reads, type View, writes } from '@placement/machine-ir';
import { PROBE_INTERVAL } from '@placement/select';
import { familyOfTwo, listed } from './forms.js';
import { viewOfSize, W, X } from './operands.js';

const bytes = (size: number): View => ({ names: [], size });
const ending = (size: number): string => (size > 2 ? '' : size === 2 ? 'h' : 'b');

export const LDP = family((view: View) =>
  listed('ldp', [writes(view), writes(view), reads(bytes(2 * view.size))], { meaning: Meaning.LoadPair }),
);
export const STP = family((view: View) =>
  opcode('stp {1}, {2}, {0}', [writes(bytes(2 * view.size)), reads(view), reads(view)], { meaning: Meaning.StorePair }),
);
const LDPSW = family((view: View) =>
  listed('ldpsw', [writes(view), writes(view), reads(bytes(8))], { meaning: Meaning.LoadPair, extendsSign: true }),
);

/** Each plain access that is made so far, which may also step its base, with the row that does the work of two. */
export const PLAIN_ACCESSES = new Map<Opcode, Opcode | undefined>();

function plain(row: Opcode, pair: Opcode | undefined): Opcode {
  PLAIN_ACCESSES.set(row, pair);
  return row;
}

export const LDR = familyOfTwo((view: View, size: number) => {
  const row = listed(`ldr${ending(size)}`, [writes(view), reads(bytes(size))], { meaning: Meaning.Move });
  return plain(row, size < 4 ? undefined : LDP(view));
});
export const LDRS = familyOfTwo((view: View, size: number) => {
  const row = listed(`ldrs${ending(size) || 'w'}`, [writes(view), reads(bytes(size))], {
    meaning: Meaning.Move,
    extendsSign: true,
  });
  return plain(row, size < 4 ? undefined : LDPSW(view));
});
export const STR = familyOfTwo((view: View, size: number) => {
  const row = opcode(`str${ending(size)} {1}, {0}`, [writes(bytes(size)), reads(view)], { meaning: Meaning.Move });
  return plain(row, size < 4 ? undefined : STP(view));
});

// These are keyed by their size, and take an address that is a register alone.
const loading = (mnemonic: string) =>
  family((size: number) => listed(mnemonic + ending(size), [writes(viewOfSize(size)), reads(bytes(size))]));
/** The first register gets zero if the store is made. */
const storingExclusively = (mnemonic: string) =>
  family((size: number) => listed(mnemonic + ending(size), [writes(W), reads(viewOfSize(size)), writes(bytes(size))]));
export const LDAR = loading('ldar');
export const STLR = family((size: number) =>
  listed(`stlr${ending(size)}`, [reads(viewOfSize(size)), writes(bytes(size))]),
);
export const LDXR = loading('ldxr');
export const LDAXR = loading('ldaxr');
export const STXR = storingExclusively('stxr');
export const STLXR = storingExclusively('stlxr');
export const LDAXP = listed('ldaxp', [writes(X), writes(X), reads(bytes(16))]);
export const STLXP = listed('stlxp', [writes(W), reads(X), reads(X), writes(bytes(16))]);
/** By 1 for a write, and by locality. */
export const PRFM = familyOfTwo((writes: number, locality: number) =>
  opcode(`prfm ${writes ? 'pst' : 'pld'}${['l1strm', 'l3keep', 'l2keep', 'l1keep'][locality]}, {0}`, [reads(bytes(8))]),
);
export const DMB = opcode('dmb ish');
export const DMB_LOADS = opcode('dmb ishld');

/** Lowers the stack pointer, which is 0, to the register 1, and reads from each page on the way. */
export const PROBE_DOWN = opcode(
  `1: ldr xzr, [{0}]\n\tsub {0}, {0}, #${PROBE_INTERVAL}\n\tcmp {0}, {1}\n\tb.hi 1b\n\tmov {0}, {1}\n\tldr xzr, [{0}]`,
  [writes(X), reads(X)],
  { name: 'probe', meaning: Meaning.Move, flags: Flags.Written, length: 6, probes: true },
);
/** Faults if the register points into a guard page. */
export const TOUCH = opcode('ldr xzr, [{0}]', [reads(X)]);
