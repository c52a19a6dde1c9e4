/** The table of instructions. Each row has its spelling and then its encoding, in the notation of docs/project/encoding.md. */
import { Constraint, InstructionTrait } from '@placement/contracts';
import { family, Flags, GIVEN, Meaning, type Opcode, opcode } from '@placement/machine-ir';
import { type Parameter, reads, updates, writes } from '@placement/machine-ir';
import { PROBE_INTERVAL } from '@placement/select';
import { type BranchCondition, codeOf, type Condition, negate } from './conditions.js';
import { CALLER_SAVED_SUBSET } from './machine.js';
import { RAX, RBX, RCX, RDI, RDX, RSI } from './registers.js';
import { anywhere, byWidth, changed, commuting, inPlace, input, inputIn, INTEGER_SUFFIXES } from './row-forms.js';
import { MOVES, out, outIn, row, SETS_FLAGS, type Sized, sized, tied, twoAddress, unary } from './row-forms.js';
import { bytes, type Width } from './syntax.js';

export type { Sized };

// Moves. A write of 4 bytes to an integer register clears the rest of it.

const MOVE = 'r,r/m = size 88w /r | m,r = size 8Aw /r';
const MOVE_NARROW = `${MOVE} | imm,+r = size B0w | imm,m = size C6w /0`;
const MOVE_QUAD = `${MOVE} | imm,r/m = REX.W C7 /0 | imm64,+r = REX.W B8`;
export const MOV = byWidth((width) =>
  unary('mov#', width === 8 ? MOVE_QUAD : MOVE_NARROW, { ...MOVES, memoryLimit: 1 })(width),
);
export const FLOAT_MOV = unary('mov~', 'xmm/m,xmm = ~ 0F 10 /r | xmm,m = ~ 0F 11 /r', { ...MOVES, memoryLimit: 1 });
export const VECTOR_MOV = row('movups {1},{0}', 'xmm/m,xmm = 0F 10 /r | xmm,m = 0F 11 /r', [out(16), input(16)], MOVES);
export const ALIGNED_VECTOR_MOV = row(
  'movaps {1},{0}',
  'xmm/m,xmm = 0F 28 /r | xmm,m = 0F 29 /r',
  [out(16), input(16)],
  MOVES,
);
/** Only to save and restore the registers of a caller that has AVX. */
export const DOUBLE_VECTOR_MOV = row(
  'vmovups {1},{0}',
  'm,xmm = VEX.256.0F.W0 10 /r | xmm,m = VEX.256.0F.W0 11 /r',
  [out(32), input(32)],
  MOVES,
);
/** A pass shortens it where it fills a register. It is `movabsq` where it must be. */
export const CONSTANT = row('movq {1},{0}', MOVE_QUAD, [out(8), input(8)], MOVES);
export const CONSTANT_ANYWHERE = row('movq {1},{0}', MOVE_QUAD, [writes(bytes(8), Constraint.Any), input(8)], MOVES);
export const ZERO = row('xorl {0},{0}', 'r,r/ = 31 /r', [out(4)], { meaning: Meaning.Zero, flags: Flags.Written });
/** Its source is the immediate 0. */
export const ZERO_VECTOR = row('xorps {0},{0}', 'xmm/,xmm = 0F 57 /r', [out(16), GIVEN], MOVES);
export const LEA = sized('lea# {1},{0}', 'm,r = size 8D /r', (w) => [out(w), GIVEN], { meaning: Meaning.Address });
/** Moves bits between the two classes, in either direction. */
export const TRANSFER = byWidth((width) => {
  const across = 'r/m,xmm = 66 size 0F 6E /r | xmm,r/m = 66 size 0F 7E /r';
  const encoding = width === 4 ? across : `xmm/m,xmm = F3 0F 7E /r | xmm,m = 66 0F D6 /r | ${across}`;
  return row(`mov${width === 4 ? 'd' : 'q'} {1},{0}`, encoding, [out(width), input(width)], MOVES);
});
export const HIGH_TO_LOW = row('movhlps {1},{0}', 'xmm/,xmm = 0F 12 /r', [out(8), input(16)]);
export const LOW_TO_HIGH = row('movlhps {2},{0}', 'xmm/,xmm = 0F 16 /r', [tied(16), input(8), input(8)]);
/** The memory at `rdi` gets that at `rsi`. It counts in `rcx`, and leaves all three changed. */
export function copyingBytes(size: number): Opcode {
  const block = { size, names: [] };
  const counters = [RDI, RSI, RCX].map((counter) => inputIn(counter, 8));
  return row('rep movsb', 'F3 A4', [writes(block), reads(block), ...counters], { name: 'rep movsb' });
}

// Conversions, by the source's width, and before that by the result's where there is a choice.

function converting(stem: string, encoding: string, to: Width): Sized {
  return sized(`${stem} {1},{0}`, encoding, (from) => [out(to), anywhere(from)]);
}

const NARROW_ZERO_EXTEND = converting('movz#l', 'r/m,r = 0F B6w /r', 4);
export const ZERO_EXTEND: Sized = (from) => (from >= 4 ? MOV : NARROW_ZERO_EXTEND)(from);
export const SIGN_EXTEND = byWidth((to) =>
  byWidth((from) =>
    converting(`movs#${INTEGER_SUFFIXES[to]}`, `r/m,r = size ${from === 4 ? '63' : '0F BEw'} /r`, to)(from),
  ),
);
export const FLOAT_RESIZE = byWidth((to) => converting(`cvt~2${to === 4 ? 'ss' : 'sd'}`, 'xmm/m,xmm = ~ 0F 5A /r', to));
export const INTEGER_TO_FLOAT = byWidth((to) =>
  converting(`cvtsi2${to === 4 ? 'ss' : 'sd'}#`, `r/m,xmm = ${to === 4 ? 'F3' : 'F2'} size0 0F 2A /r`, to),
);
export const FLOAT_TO_INTEGER = byWidth((to) => converting('cvtt~2si', 'xmm/m,r = ~ size 0F 2C /r', to));
export const FLOAT_TO_ROUNDED_INTEGER = converting('cvt~2si', 'xmm/m,r = ~ REX.W 0F 2D /r', 8);

// Integer arithmetic.

export interface Arithmetic {
  readonly inRegister: Sized;
  /** The first input may be updated in its slot, where the bytes above the width then stay as they were. */
  readonly inSlot: Sized;
  readonly inMemory: Sized;
}

function hex(byte: number): string {
  return byte.toString(16).toUpperCase().padStart(2, '0');
}

/** The eight classic operations differ by a digit. A byte has no form whose immediate is extended. */
function classic(digit: number, make: (encoding: string) => Sized): Sized {
  return byWidth((width) => {
    const registers = `r,r/m = size ${hex(digit * 8)}w /r | m,r = size ${hex(digit * 8 + 2)}w /r`;
    const short = width === 1 ? '' : `simm8,r/m = size 83 /${digit} | `;
    return make(`${registers} | ${short}imm,acc = size ${hex(digit * 8 + 4)}w | imm,r/m = size 80w /${digit}`)(width);
  });
}

function onMemory(stem: string, digit: number, isLocked = false): Sized {
  return byWidth((width) => {
    const start = isLocked ? 'm = size F0' : 'm = size';
    const short = width === 1 ? '' : `simm8,${start} 83 /${digit} | `;
    const encoding = `r,${start} ${hex(digit * 8)}w /r | ${short}imm,${start} 80w /${digit}`;
    const spelling = `${isLocked ? 'lock ' : ''}${stem}${INTEGER_SUFFIXES[width]} {0},{1}`;
    return row(spelling, encoding, [input(width), changed(width)], SETS_FLAGS);
  });
}

function arithmetic(stem: string, digit: number, meaning: Meaning): Arithmetic {
  const options = { meaning, flags: Flags.Written };
  const rows = classic(digit, (encoding) => twoAddress(`${stem}#`, encoding, options));
  const eitherInSlot = (width: Width): Parameter[] => [tied(width), anywhere(width), anywhere(width)];
  return {
    inRegister: meaning === Meaning.Subtract ? rows : commuting(rows),
    inSlot: classic(digit, (encoding) =>
      sized(`${stem}# {2},{0}`, encoding, eitherInSlot, { ...options, memoryLimit: 1 }),
    ),
    inMemory: onMemory(stem, digit),
  };
}

export const ADD = arithmetic('add', 0, Meaning.Add);
export const SUB = arithmetic('sub', 5, Meaning.Subtract);
export const AND = arithmetic('and', 4, Meaning.And);
export const OR = arithmetic('or', 1, Meaning.Computes);
export const XOR = arithmetic('xor', 6, Meaning.Computes);
/** No instruction yet: it becomes `add` or `lea`, as the registers fall. */
export const SUM = commuting(
  byWidth((width) =>
    opcode(`sum${INTEGER_SUFFIXES[width]} {2},{1},{0}`, [out(width), input(width), anywhere(width)], {
      name: 'add',
      meaning: Meaning.Add,
      flags: Flags.Written,
    }),
  ),
);
export const NEG = inPlace('neg#', 'r/m = size F6w /3', SETS_FLAGS);
export const NOT = inPlace('not#', 'r/m = size F6w /2');
export const BSWAP = inPlace('bswap#', '+r = size 0F C8');
/** In place, for a register that has a second byte. */
export const EXCHANGE_BYTES = row('xchgb {0}', 'acc = 86 C4 | dl = 86 D6 | cl = 86 CD | bl = 86 DF', [
  updates({ size: 2, names: ['%al,%ah', '%dl,%dh', '%cl,%ch', '%bl,%bh'] }),
]);
export const BSR = unary('bsr#', 'r/m,r = size 0F BD /r', SETS_FLAGS);
/** Processors that have `tzcnt` run this as that. The two agree on all but zero. */
export const BSF = unary('rep bsf#', 'r/m,r = size F3 0F BC /r', { name: 'bsf', flags: Flags.Written });
export const IMUL = commuting(twoAddress('imul#', 'r/m,r = size 0F AF /r', SETS_FLAGS));
export const IMUL_IMMEDIATE = sized(
  'imul# {2},{1},{0}',
  'simm8,r/m,r = size 6B /r | imm,r/m,r = size 69 /r',
  (width) => [out(width), anywhere(width), input(width)],
  SETS_FLAGS,
);

const product = (width: Width): Parameter[] => [outIn(RAX, width), outIn(RDX, width), inputIn(RAX, width)];
const factors = (width: Width): Parameter[] => [...product(width), anywhere(width)];
export const WIDE_MUL = commuting(sized('mul# {3}', 'r/m = size F6w /4', factors, SETS_FLAGS));
export const WIDE_IMUL = commuting(sized('imul# {3}', 'r/m = size F6w /5', factors, SETS_FLAGS));
const quotient = (width: Width): Parameter[] => [...product(width), inputIn(RDX, width), anywhere(width)];
export const DIV = sized('div# {4}', 'r/m = size F6w /6', quotient, SETS_FLAGS);
export const IDIV = sized('idiv# {4}', 'r/m = size F6w /7', quotient, SETS_FLAGS);
export const SPREAD_SIGN = byWidth((width) =>
  row(width === 8 ? 'cqto' : 'cltd', width === 8 ? 'REX.W 99' : '99', [outIn(RDX, width), inputIn(RAX, width)]),
);

function shift(stem: string, digit: number): Sized {
  const encoding = `1,r/m = size D0w /${digit} | imm8,r/m = size C0w /${digit} | cl,r/m = size D2w /${digit}`;
  return sized(`${stem}# {2},{0}`, encoding, (width) => [tied(width), input(width), inputIn(RCX, 1)], SETS_FLAGS);
}

export const [SHL, SHR, SAR] = [shift('shl', 4), shift('shr', 5), shift('sar', 7)];
export const [ROL, ROR] = [shift('rol', 0), shift('ror', 1)];

const funnel = (width: Width): Parameter[] => [tied(width), input(width), input(width), inputIn(RCX, 1)];
export const SHLD = sized(
  'shld# {3},{2},{0}',
  'imm8,r,r/m = size 0F A4 /r | cl,r,r/m = size 0F A5 /r',
  funnel,
  SETS_FLAGS,
);
export const SHRD = sized(
  'shrd# {3},{2},{0}',
  'imm8,r,r/m = size 0F AC /r | cl,r,r/m = size 0F AD /r',
  funnel,
  SETS_FLAGS,
);

// Floats.

export const FLOAT_ADD = commuting(twoAddress('add~', 'xmm/m,xmm = ~ 0F 58 /r'));
export const FLOAT_SUB = twoAddress('sub~', 'xmm/m,xmm = ~ 0F 5C /r');
export const FLOAT_MUL = commuting(twoAddress('mul~', 'xmm/m,xmm = ~ 0F 59 /r'));
export const FLOAT_DIV = twoAddress('div~', 'xmm/m,xmm = ~ 0F 5E /r');
export const FLOAT_MIN = twoAddress('min~', 'xmm/m,xmm = ~ 0F 5D /r');
export const FLOAT_MAX = twoAddress('max~', 'xmm/m,xmm = ~ 0F 5F /r');
export const FLOAT_SQRT = unary('sqrt~', 'xmm/m,xmm = ~ 0F 51 /r');
export const FLOAT_ROUND = byWidth((width) => {
  const [name, last] = width === 4 ? ['roundss', '0A'] : ['roundsd', '0B'];
  return row(`${name} {2},{0},{0}`, `imm8,xmm/,xmm = 66 0F 3A ${last} /r`, [tied(width), input(width), input(1)]);
});
export const FUSED_MULTIPLY_ADD = byWidth((width) => {
  const [name, wide] = width === 4 ? ['vfmadd231ss', 'W0'] : ['vfmadd231sd', 'W1'];
  const parameters = [tied(width), input(width), input(width), input(width)];
  return row(`${name} {3},{2},{0}`, `xmm/m,vvvv,xmm = VEX.128.66.0F38.${wide} B9 /r`, parameters);
});
// These read 16 bytes of memory, more than a scalar's slot holds.
export const VECTOR_XOR = row('xorps {2},{0}', 'xmm/m,xmm = 0F 57 /r', [tied(16), input(16), input(16)]);
export const VECTOR_AND = row('andps {2},{0}', 'xmm/m,xmm = 0F 54 /r', [tied(16), input(16), input(16)]);
export const X87_CONTROL = {
  store: row('fnstcw {0}', 'm = D9 /7', [out(2)]),
  load: row('fldcw {0}', 'm = D9 /5', [input(2)]),
};
export const SSE_CONTROL = {
  store: row('stmxcsr {0}', 'm = 0F AE /3', [out(4)]),
  load: row('ldmxcsr {0}', 'm = 0F AE /2', [input(4)]),
};

// Conditions.

const COMPARES = { meaning: Meaning.Compare, flags: Flags.Written, memoryLimit: 1 };
const eitherAnywhere = (width: Width): Parameter[] => [anywhere(width), anywhere(width)];
export const CMP = classic(7, (encoding) => sized('cmp# {1},{0}', encoding, eitherAnywhere, COMPARES));
export const TEST_ZERO = sized('test# {0},{0}', 'r,r/ = size 84w /r', (width) => [input(width)], COMPARES);
export const TEST = sized(
  'test# {0},{1}',
  'r,r/m = size 84w /r | m,r = size 84w /r | imm,acc = size A8w | imm,r/m = size F6w /0',
  eitherAnywhere,
  { flags: Flags.Written, memoryLimit: 1 },
);
/** With a register for its index, the memory form would reach beyond its operand. */
export const BT = sized(
  'bt# {0},{1}',
  'r,r/m = size 0F A3 /r | imm8,r/m = size 0F BA /4',
  (width) => [input(width), input(width)],
  SETS_FLAGS,
);

function comparing(stem: string, last: string): Sized {
  return byWidth((width) => {
    const [suffix, prefix] = width === 4 ? ['ss', ''] : ['sd', '66 '];
    const parameters = [input(width), anywhere(width)];
    return row(`${stem}${suffix} {1},{0}`, `xmm/m,xmm = ${prefix}0F ${last} /r`, parameters, SETS_FLAGS);
  });
}

export const FLOAT_COMPARE = comparing('ucomi', '2E');
export const FLOAT_SIGNALLING_COMPARE = comparing('comi', '2F');
export const SET = family((condition: Condition) =>
  row(`set${condition} {0}`, `r/m = 0F 9${codeOf(condition)} /0`, [out(1)], { flags: Flags.Read }),
);
export const CMOV: (condition: Condition) => Sized = family((condition) => {
  const rows = twoAddress(`cmov${condition}#`, `r/m,r = size 0F 4${codeOf(condition)} /r`, { flags: Flags.Read });
  return commuting(rows, () => CMOV(negate(condition)));
});
export const FLOAT_CMOV = family((condition: Condition) =>
  row(
    `j${negate(condition)} 1f\n\tmovaps {2},{0}\n\t1:`,
    `7${codeOf(negate(condition))} 1f; xmm/m,xmm = 0F 28 /r; 1:`,
    [tied(16), input(16), input(16)],
    { name: 'select', flags: Flags.Read, length: 2 },
  ),
);

// Atomics. The memory comes after the values.

const exchange = (width: Width): Parameter[] => [tied(width), input(width), changed(width)];
export const XCHG = sized('xchg# {0},{2}', 'r,m = size 86w /r', exchange);
export const LOCK_XADD = sized('lock xadd# {0},{2}', 'r,m = size F0 0F C0w /r', exchange, SETS_FLAGS);
export const LOCK_ADD = onMemory('add', 0, true);
export const LOCK_SUB = onMemory('sub', 5, true);
export const CMPXCHG = sized(
  'lock cmpxchg# {2},{3}',
  'r,m = size F0 0F B0w /r',
  (width) => [outIn(RAX, width), inputIn(RAX, width), input(width), changed(width)],
  SETS_FLAGS,
);
export const CMPXCHG_PAIR = row(
  'lock cmpxchg16b {6}',
  'm = F0 REX.W 0F C7 /1',
  [outIn(RAX, 8), outIn(RDX, 8), ...[RAX, RDX, RBX, RCX].map((half) => inputIn(half, 8)), changed(16)],
  SETS_FLAGS,
);
export const MFENCE = row('mfence', '0F AE F0');
export const PAUSE = row('pause', 'F3 90');
/** By locality. */
export const PREFETCH = family((locality: number) =>
  row(`prefetch${['nta', 't2', 't1', 't0'][locality]} {0}`, `m = 0F 18 /${[0, 3, 2, 1][locality]}`, [input(1)]),
);

// Control. The registers that carry arguments and results are operands of the Problem's instruction.

function jumpsOn(condition: BranchCondition): [spelling: string, encoding: string, length: number] {
  if (condition === 'equalAndOrdered') return ['jp 1f\n\tje {0}\n1:', 'target = 7A 02 74', 2];
  if (condition === 'unequalOrUnordered') return ['jne {0}\n\tjp {0}', 'target = 75; target = 7A', 2];
  return [`j${condition} {0}`, `target = 7${codeOf(condition)}`, 1];
}

export const BRANCH: (condition: BranchCondition) => Opcode = family((condition) => {
  const [spelling, encoding, length] = jumpsOn(condition);
  const opposite = () => BRANCH(negate(condition));
  return row(spelling, encoding, [GIVEN], {
    name: 'branch',
    meaning: Meaning.Branch,
    flags: Flags.Read,
    opposite,
    length,
  });
});
export const JUMP = row('jmp {0}', 'target = EB', [GIVEN], { meaning: Meaning.Jump });
const INDIRECT_JUMP = 'r/m = FF /4';
export const JUMP_INDIRECT = row('jmp *{0}', INDIRECT_JUMP, [anywhere(8)]);
/** Within one instruction of the Problem. */
export const SKIP_IF_ZERO = row('je 1f', '74 1f', [], { flags: Flags.Read });
export const END_OF_SKIP = row('1:', '1:', [], { meaning: Meaning.Directive });

const CALLS = {
  meaning: Meaning.Call,
  flags: Flags.Written,
  traits: InstructionTrait.Call | InstructionTrait.ArgumentPoint,
};
const TAIL_CALLS = { meaning: Meaning.Exit, traits: InstructionTrait.ArgumentPoint };
export const CALL = row('call {0}', 'callee = E8', [GIVEN], CALLS);
export const CALL_INDIRECT = row('call *{0}', 'r/m = FF /2', [anywhere(8)], CALLS);
export const TAIL_CALL = row('jmp {0}', 'target = EB | callee = E9', [GIVEN], TAIL_CALLS);
/** The epilogue runs first, and restores the callee-saved registers. */
export const TAIL_CALL_INDIRECT = row(
  'jmp *{0}',
  INDIRECT_JUMP,
  [reads(bytes(8), Constraint.Subset, CALLER_SAVED_SUBSET)],
  TAIL_CALLS,
);
export const WIN64_TAIL_CALL_INDIRECT = row('jmp *{0}', INDIRECT_JUMP, [inputIn(RAX, 8)], TAIL_CALLS);
/** The same indirect jump or call, which may land where there is no `endbr64`. */
export const UNTRACKED = family(({ spelling, encoding, parameters, name, meaning, flags, traits }: Opcode) =>
  opcode(`notrack ${spelling}`, parameters, {
    encoding: encoding?.replace('= ', '= 3E '),
    name,
    meaning,
    flags,
    traits,
  }),
);
export const END_BRANCH = row('endbr64', 'F3 0F 1E FA', [], { meaning: Meaning.Directive, length: 1 });
export const RET = row('ret', 'C3', [], { meaning: Meaning.Exit });
export const TRAP = row('ud2', '0F 0B');
/** The code is the displacement, which is where a handler of clang's traps looks for it. */
export const CODED_TRAP = row('ud1l {0}(%eax),%eax', '0 = 67 0F B9 00 | simm8 = 67 0F B9 40 | imm = 67 0F B9 80', [
  GIVEN,
]);
export const BREAKPOINT = row('int3', 'CC');

// Thread-local data. The linker looks for the very prefixes of the general model.

export const ADD_THREAD_POINTER = row(
  'addq %fs:0,{0}',
  'r = 64 REX.W 03 /abs 00 00 00 00',
  [tied(8), input(8)],
  SETS_FLAGS,
);
export const ADD_DISTANCE = row('leaq {2}({1}),{0}', 'distance,(r),r = REX.W 8D /r', [out(8), input(8), GIVEN]);
/** From a number or a symbol, counted from the base of `fs` or `gs`. */
export const SEGMENT_LOAD = family((segment: 'fs' | 'gs') => {
  const load = `${segment === 'fs' ? '64' : '65'} REX.W 8B`;
  return row(`movq %${segment}:{1},{0}`, `imm,r = ${load} /abs | m,r = ${load} /r`, [out(8), GIVEN]);
});
export const TLS_LEA = row('data16 leaq {1},{0}', 'm,r = 66 REX.W 8D /r', [out(8), GIVEN]);
export const TLS_CALL = row('.value 0x6666\n\trex64 call {0}', 'callee = 66 66 REX.W E8', [GIVEN], CALLS);
export const TLS_CALL_INDIRECT = row('.byte 0x66\n\trex64 call *{0}', 'm = 66 REX.W FF /2', [input(8)], CALLS);

// The frame. The memory of a push or a pop steps the stack pointer.

export const PUSH = row('pushq {1}', '+r = 50', [out(8), input(8)], MOVES);
export const POP = row('popq {0}', '+r = 58', [out(8), input(8)], MOVES);

type Step = readonly [spelling: string, encoding: string];

/** Lowers the stack pointer to a register's value, and never further. On the way it reads the memory 2, at the top. */
function probing(...steps: Step[]): Opcode {
  const [spelling, encoding] = [steps.map((step) => step[0]).join('\n\t'), steps.map((step) => step[1]).join('; ')];
  const options = { name: 'probe', meaning: Meaning.Move, flags: Flags.Written, probes: true, length: steps.length };
  return row(spelling, encoding, [out(8), input(8), input(1)], options);
}

const PAGE = [0, 8, 16, 24].map((shift) => hex((PROBE_INTERVAL >> shift) & 0xff)).join(' ');
const LOWER: Step = [`1: subq $${PROBE_INTERVAL},{0}`, `1:; acc = REX.W 2D ${PAGE} | r/ = REX.W 81 /5 ${PAGE}`];
const TOUCH: Step = ['cmpb $0,{2}', 'm = 80 /7 00'];
const COMPARE: Step = ['cmpq {1},{0}', 'r,r/ = REX.W 39 /r'];
/** By one or more whole pages, from a place that has been touched. */
export const PROBE_PAGES = probing(LOWER, TOUCH, COMPARE, ['jne 1b', '75 1b']);
/** By any distance. The register is a page too high meanwhile. */
export const PROBE_DOWN = probing(
  [`addq $${PROBE_INTERVAL},{1}`, `acc = REX.W 05 ${PAGE} | r/ = REX.W 81 /0 ${PAGE}`],
  ['jmp 2f', 'EB 2f'],
  LOWER,
  [`2: ${TOUCH[0]}`, `2:; ${TOUCH[1]}`],
  COMPARE,
  ['ja 1b', '77 1b'],
  [`subq $${PROBE_INTERVAL},{1}`, `acc = REX.W 2D ${PAGE} | r/ = REX.W 81 /5 ${PAGE}`],
  ['movq {1},{0}', 'r,r/ = REX.W 89 /r'],
  TOUCH,
);
