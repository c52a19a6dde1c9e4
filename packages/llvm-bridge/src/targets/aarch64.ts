import { type Bank, type ClassFacts, each, numbered, type SubRegister, type TargetFacts, type View } from './facts.js';

/** A compressed jump table reaches 256 KB. This leaves room for edits. */
const MOST_INSTRUCTIONS_UNDER_A_TABLE = 32_000;
const SCALARS = { b: 1, h: 2, s: 4, d: 8, q: 16 };

export function aarch64(): TargetFacts {
  const frame = { x29: 8, x30: 8 };
  const integers = { ...each(numbered('x', 19, 28), 8), ...frame };
  // A call writes the link register, whatever its mask says.
  const usual = { ...integers, ...each(numbered('q', 8, 15), 8), x30: 0 };
  const most = { ...usual, ...each(numbered('x', 9, 15), 8) };
  return {
    name: 'aarch64',
    triple: 'aarch64-unknown-linux-gnu',
    llc: {
      always: [],
      halves: [],
      lastOfSelection: 'aarch64-post-coalescer-pass',
      lastOfAllocation: 'virtregrewriter',
    },
    banks: [integerBank(), vectorBank(), pairBank(), tupleBank('Two', 2), tupleBank('Three', 3), tupleBank('Four', 4)],
    classes: classes(),
    extensions: { 'SVE registers': /^(?:zpr|ppr|pnr)/ },
    subRegisters: subRegisters(),
    untracked: /^(?:w?sp|[wx]zr|nzcv|fpcr|fpsr|fpmr|ffr|vg|p\d+)$/,
    constants: ['wzr', 'xzr'],
    usualMasks: ['csr_aarch64_aapcs', 'csr_aarch64_aapcs_thisreturn', 'csr_aarch64_aapcs_scs'],
    masks: {
      csr_aarch64_aapcs: usual,
      csr_aarch64_aavpcs: { ...usual, ...each(numbered('q', 8, 23), 16) },
      csr_aarch64_rt_mostregs: most,
      csr_aarch64_rt_allregs: { ...most, ...each(numbered('q', 8, 31), 16) },
      csr_aarch64_noneregs: { x29: 8 },
    },
    framePointer: 'x29',
    basePointer: 'x19',
    reserved: ({ attributes, features }) => ({
      ...(attributes.includes('speculative_load_hardening') && { x16: ['x16'] }),
      ...(features.has('reserve-lr-for-ra') && { x30: ['x30'] }),
      ...(features.has('-fp-armv8') && { vectors: numbered('q', 0, 31) }),
    }),
    needsFramePointer: ({ largestCallFrame }) => largestCallFrame > 255,
    needsBasePointer: ({ hasDynamicStack }) => hasDynamicStack,
    lostState({ hasJumpTables, opcodes, instructionCount, attributes, features }) {
      if (/sanitize_memtag|"aarch64_/.test(attributes)) return 'it uses memory tags or the matrix extension';
      // Only the pass that compresses a table gives it back the size of its entries.
      if (!hasJumpTables) return undefined;
      if (opcodes.has('INLINEASM') || opcodes.has('INLINEASM_BR'))
        return 'it has both a jump table and inline assembly';
      const isPlain = opcodes.has('JumpTableDest32') && !features.has('force-32bit-jump-tables');
      return isPlain && instructionCount < MOST_INSTRUCTIONS_UNDER_A_TABLE
        ? undefined
        : 'its jump table may not compress';
    },
    jump: 'B',
    branches: /^(?:Bcc|[CT]BN?Z[WX])$/,
    barriers: /^(?:B|BR|RET_ReallyLR|TCRETURN\w+)$/,
    repeatable:
      /^(?:COPY|MOVi(?:32|64)imm|MOVaddr(?:BA|CP|JT|EXT)?|ADRP?|LOADgot|ADDXri|FMOV[HSD][0i]|FMOVv\w+_ns|MOVID|M(?:OV|VN)Iv\w+|LOAD_STACK_GUARD)$/,
    loads: /^LDR(?:[WXSDQ]|BB|HH|S[BH][WX]|SW)ui$/,
    addressRest: [],
    folds: [],
  };
}

function integerName(register: string): string {
  return { x29: 'fp', x30: 'lr' }[register] ?? register;
}

function indexed(letter: string): { store: string[]; load: string[] } {
  return { store: [`STR${letter}ui`, 'REGISTER', 'SLOT', '0'], load: [`LDR${letter}ui`, 'REGISTER', 'SLOT', '0'] };
}

function integerBank(): Bank {
  const registers = [...numbered('x', 8, 18), ...numbered('x', 0, 7), ...numbered('x', 19, 30)];
  return {
    name: 'int',
    registers,
    views: {
      w: { size: 4, names: registers.map((name) => name.replace('x', 'w')), clearsRest: true },
      x: { size: 8, names: registers.map(integerName) },
    },
    saves: 'paired',
    scratch: ['x16', 'x17', 'x18'],
    storage: (size) => indexed(size === 4 ? 'W' : 'X'),
  };
}

function vectorBank(): Bank {
  const names = (letter: string): string[] => [0, 16, 24, 8].flatMap((first) => numbered(letter, first, first + 7));
  const views = Object.entries(SCALARS).map(([letter, size]): [string, View] => [
    letter,
    { size, names: names(letter) },
  ]);
  return {
    name: 'vector',
    registers: names('q'),
    views: Object.fromEntries(views),
    saves: 'paired',
    scratch: numbered('q', 29, 31),
    storage: (size) => indexed('BHSDQ'[Math.log2(size)]),
  };
}

function pairBank(): Bank {
  const members = Array.from({ length: 15 }, (_, pair) => numbered('x', pair * 2, pair * 2 + 1));
  const registers = members.map((pair) => pair.join('_'));
  return {
    name: 'pair',
    registers,
    members,
    views: {
      x: { size: 16, names: members.map((pair) => pair.map(integerName).join('_')) },
      w: { size: 16, names: registers.map((name) => name.replaceAll('x', 'w')) },
    },
    scratch: [],
    storage: () => ({ store: ['STPXi', 'MEMBERS', 'SLOT', '0'], load: ['LDPXi', 'MEMBERS', 'SLOT', '0'] }),
  };
}

/** A tuple of doubles takes whole registers too, and moves as one of quads. */
function tupleBank(count: string, length: number): Bank {
  const members = Array.from({ length: 32 }, (_, first) => Array.from({ length }, (__, at) => `q${(first + at) % 32}`));
  const registers = members.map((tuple) => tuple.join('_'));
  const size = length === 2 ? 32 : 64;
  return {
    name: 'q'.repeat(length),
    registers,
    members,
    views: { q: { size, names: registers }, d: { size, names: registers.map((name) => name.replaceAll('q', 'd')) } },
    scratch: [],
    storage: () => ({ store: [`ST1${count}v2d`, 'REGISTER', 'SLOT'], load: [`LD1${count}v2d`, 'REGISTER', 'SLOT'] }),
  };
}

function classes(): Record<string, ClassFacts> {
  const x = (registers: string[]): ClassFacts => ({ bank: 'int', view: 'x', registers });
  const vector = (view: string, last = 31): ClassFacts => ({ bank: 'vector', view, registers: numbered('q', 0, last) });
  const tuples = [2, 3, 4].flatMap((length) =>
    ['d', 'q'].map((view): [string, ClassFacts] => [view.repeat(length), { bank: 'q'.repeat(length), view }]),
  );
  return {
    ...each(['gpr32', 'gpr32all', 'gpr32sp', 'gpr32common'], { bank: 'int', view: 'w' }),
    ...each(['gpr64', 'gpr64all', 'gpr64sp', 'gpr64common'], { bank: 'int', view: 'x' }),
    gpr32arg: { bank: 'int', view: 'w', registers: numbered('x', 0, 7) },
    gpr64arg: x(numbered('x', 0, 7)),
    gpr64noip: x([...numbered('x', 0, 15), ...numbered('x', 18, 29)]),
    tcgpr64: x(numbered('x', 0, 18)),
    tcgprnotx16: x([...numbered('x', 0, 15), 'x17', 'x18']),
    tcgprnotx16x17: x([...numbered('x', 0, 15), 'x18']),
    tcgprx16x17: x(['x16', 'x17']),
    tcgprx17: x(['x17']),
    fpr8: vector('b'),
    fpr16: vector('h'),
    fpr16_lo: vector('h', 15),
    fpr32: vector('s'),
    fpr64: vector('d'),
    fpr64_lo: vector('d', 15),
    fpr128: vector('q'),
    fpr128_lo: vector('q', 15),
    fpr128_0to7: vector('q', 7),
    wseqpairsclass: { bank: 'pair', view: 'w' },
    xseqpairsclass: { bank: 'pair', view: 'x' },
    ...Object.fromEntries(tuples),
  };
}

function subRegisters(): Record<string, SubRegister> {
  const all: Record<string, SubRegister> = {
    sub_32: { view: 'w' },
    sube32: { view: 'w', member: 0 },
    subo32: { view: 'w', member: 1 },
    sube64: { view: 'x', member: 0 },
    subo64: { view: 'x', member: 1 },
    subo64_then_sub_32: { view: 'w', member: 1 },
  };
  for (const view of 'bhsd') all[`${view}sub`] = { view };
  for (let member = 0; member < 4; member++) {
    for (const tuple of 'dq') {
      all[`${tuple}sub${member}`] = { view: tuple, member };
      for (let count = 2; member + count <= 4; count++) {
        const name = numbered(`${tuple}sub`, member, member + count - 1).join('_');
        // Within a tuple of quads, the first double has no number.
        for (const spelling of [name, name.replace('dsub0', 'dsub')]) all[spelling] = { view: tuple, member, count };
      }
      for (const view of 'bhsd') all[`${tuple}sub${member}_then_${view}sub`] = { view, member };
    }
  }
  return all;
}
