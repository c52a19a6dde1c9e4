/** The table of instructions. A family has a row for each width, which for floats is 4 or 8. */
import { Constraint, InstructionTrait, type RegisterId } from '@placement/contracts';
import { directive, family, Flags, GIVEN, Meaning, type Opcode, opcode } from '@placement/machine-ir';
import { type OpcodeOptions, type Parameter, reads, updates, writes } from '@placement/machine-ir';
import { PROBE_INTERVAL } from '@placement/select';
import { type BranchCondition, type Condition, negate } from './conditions.js';
import { CALLER_SAVED_SUBSET } from './machine.js';
import { RAX, RBX, RCX, RDI, RDX, RSI } from './registers.js';
import { bytes, type Width } from './syntax.js';

export type Sized = (width: Width) => Opcode;

// Parameters, by their sizes. Where a selector gives an immediate or memory, the constraint plays no part.
const out = (size: number): Parameter => writes(bytes(size));
/** A result that takes the place of parameter 1. */
const tied = (size: number): Parameter => writes(bytes(size), Constraint.Tied, 1);
const outIn = (register: RegisterId, size: number): Parameter => writes(bytes(size), Constraint.Fixed, register);
const input = (size: number): Parameter => reads(bytes(size));
/** An input that may stay in its slot. */
const anywhere = (size: number): Parameter => reads(bytes(size), Constraint.Any);
const inputIn = (register: RegisterId, size: number): Parameter => reads(bytes(size), Constraint.Fixed, register);
const changed = (size: number): Parameter => updates(bytes(size));

const SETS_FLAGS = { flags: Flags.Written };
const MOVES = { meaning: Meaning.Move };
const INTEGER_SUFFIXES = { 1: 'b', 2: 'w', 4: 'l', 8: 'q' };

/** A `family` that is quicker to look in. */
function byWidth<Row>(make: (width: Width) => Row): (width: Width) => Row {
  const rows = new Array<Row | undefined>(9).fill(undefined);
  return (width) => (rows[width] ??= make(width));
}

/** In the spelling, `#` stands for the suffix of an integer's width, and `~` for that of a float's. */
function sized(spelling: string, parameters: (width: Width) => Parameter[], options: OpcodeOptions = {}): Sized {
  return byWidth((width) => {
    const spelt = spelling.replace('#', INTEGER_SUFFIXES[width]).replace('~', width === 4 ? 'ss' : 'sd');
    return opcode(spelt, parameters(width), options);
  });
}

/** The same rows, but their first two inputs may change places. `other` has the rows for when they have. */
function commuting(rows: Sized, other?: () => Sized): Sized {
  const commuted: Sized = byWidth((width) => {
    const { spelling, parameters, name, meaning, flags } = rows(width);
    return opcode(spelling, parameters, { name, meaning, flags, commuted: () => (other?.() ?? commuted)(width) });
  });
  return commuted;
}

function unary(stem: string, options?: OpcodeOptions): Sized {
  return sized(`${stem} {1},{0}`, (width) => [out(width), anywhere(width)], options);
}

function inPlace(stem: string, options?: OpcodeOptions): Sized {
  return sized(`${stem} {0}`, (width) => [tied(width), input(width)], options);
}

function twoAddress(stem: string, options?: OpcodeOptions): Sized {
  return sized(`${stem} {2},{0}`, (width) => [tied(width), input(width), anywhere(width)], options);
}

function onMemory(stem: string): Sized {
  return sized(`${stem} {0},{1}`, (width) => [input(width), changed(width)], SETS_FLAGS);
}

// Moves. A write of 4 bytes to an integer register clears the rest of it.

export const MOV = unary('mov#', { ...MOVES, memoryLimit: 1 });
export const FLOAT_MOV = unary('mov~', { ...MOVES, memoryLimit: 1 });
export const VECTOR_MOV = opcode('movups {1},{0}', [out(16), input(16)], MOVES);
export const ALIGNED_VECTOR_MOV = opcode('movaps {1},{0}', [out(16), input(16)], MOVES);
/** Only to save and restore the registers of a caller that has AVX. */
export const DOUBLE_VECTOR_MOV = opcode('vmovups {1},{0}', [out(32), input(32)], MOVES);
/** A pass shortens it where it fills a register. The assembler picks `movabsq` where it must. */
export const CONSTANT = opcode('movq {1},{0}', [out(8), input(8)], MOVES);
export const CONSTANT_ANYWHERE = opcode('movq {1},{0}', [writes(bytes(8), Constraint.Any), input(8)], MOVES);
export const ZERO = opcode('xorl {0},{0}', [out(4)], { meaning: Meaning.Zero, flags: Flags.Written });
/** Its source is the immediate 0. */
export const ZERO_VECTOR = opcode('xorps {0},{0}', [out(16), GIVEN], MOVES);
export const LEA = sized('lea# {1},{0}', (width) => [out(width), GIVEN], { meaning: Meaning.Address });
/** Moves bits between the two classes, in either direction. */
export const TRANSFER = byWidth((width) =>
  opcode(`mov${width === 4 ? 'd' : 'q'} {1},{0}`, [out(width), input(width)], MOVES),
);
export const HIGH_TO_LOW = opcode('movhlps {1},{0}', [out(8), input(16)]);
export const LOW_TO_HIGH = opcode('movlhps {2},{0}', [tied(16), input(8), input(8)]);
/** The memory at `rdi` gets that at `rsi`. It counts in `rcx`, and leaves all three changed. */
export function copyingBytes(size: number): Opcode {
  const block = { size, names: [] };
  const counters = [RDI, RSI, RCX].map((counter) => inputIn(counter, 8));
  return opcode('rep movsb', [writes(block), reads(block), ...counters], { name: 'rep movsb' });
}

// Conversions, by the source's width, and before that by the result's where there is a choice.

function converting(stem: string, to: Width): Sized {
  return sized(`${stem} {1},{0}`, (from) => [out(to), anywhere(from)]);
}

const NARROW_ZERO_EXTEND = converting('movz#l', 4);
export const ZERO_EXTEND: Sized = (from) => (from >= 4 ? MOV : NARROW_ZERO_EXTEND)(from);
export const SIGN_EXTEND = byWidth((to) => converting(`movs#${INTEGER_SUFFIXES[to]}`, to));
export const FLOAT_RESIZE = byWidth((to) => converting(`cvt~2${to === 4 ? 'ss' : 'sd'}`, to));
export const INTEGER_TO_FLOAT = byWidth((to) => converting(`cvtsi2${to === 4 ? 'ss' : 'sd'}#`, to));
export const FLOAT_TO_INTEGER = byWidth((to) => converting('cvtt~2si', to));
export const FLOAT_TO_ROUNDED_INTEGER = converting('cvt~2si', 8);

// Integer arithmetic.

export interface Arithmetic {
  readonly inRegister: Sized;
  /** The first input may be updated in its slot, where the bytes above the width then stay as they were. */
  readonly inSlot: Sized;
  readonly inMemory: Sized;
}

function arithmetic(stem: string, meaning: Meaning): Arithmetic {
  const options = { meaning, flags: Flags.Written };
  const rows = twoAddress(stem, options);
  const eitherInSlot = (width: Width): Parameter[] => [tied(width), anywhere(width), anywhere(width)];
  return {
    inRegister: meaning === Meaning.Subtract ? rows : commuting(rows),
    inSlot: sized(`${stem} {2},{0}`, eitherInSlot, { ...options, memoryLimit: 1 }),
    inMemory: onMemory(stem),
  };
}

export const ADD = arithmetic('add#', Meaning.Add);
export const SUB = arithmetic('sub#', Meaning.Subtract);
export const AND = arithmetic('and#', Meaning.And);
export const OR = arithmetic('or#', Meaning.Computes);
export const XOR = arithmetic('xor#', Meaning.Computes);
/** No instruction yet: it becomes `add` or `lea`, as the registers fall. */
export const SUM = commuting(
  sized('sum# {2},{1},{0}', (width) => [out(width), input(width), anywhere(width)], {
    name: 'add',
    meaning: Meaning.Add,
    flags: Flags.Written,
  }),
);
export const NEG = inPlace('neg#', SETS_FLAGS);
export const NOT = inPlace('not#');
export const BSWAP = inPlace('bswap#');
/** In place, for a register that has a second byte. */
export const EXCHANGE_BYTES = opcode('xchgb {0}', [
  updates({ size: 2, names: ['%al,%ah', '%dl,%dh', '%cl,%ch', '%bl,%bh'] }),
]);
export const BSR = unary('bsr#', SETS_FLAGS);
/** Processors that have `tzcnt` run this as that. The two agree on all but zero. */
export const BSF = unary('rep bsf#', { name: 'bsf', flags: Flags.Written });
export const IMUL = commuting(twoAddress('imul#', SETS_FLAGS));
export const IMUL_IMMEDIATE = sized('imul# {2},{1},{0}', (w) => [out(w), anywhere(w), input(w)], SETS_FLAGS);

const product = (width: Width): Parameter[] => [outIn(RAX, width), outIn(RDX, width), inputIn(RAX, width)];
export const WIDE_MUL = commuting(sized('mul# {3}', (width) => [...product(width), anywhere(width)], SETS_FLAGS));
export const WIDE_IMUL = commuting(sized('imul# {3}', (width) => [...product(width), anywhere(width)], SETS_FLAGS));
const quotient = (width: Width): Parameter[] => [...product(width), inputIn(RDX, width), anywhere(width)];
export const DIV = sized('div# {4}', quotient, SETS_FLAGS);
export const IDIV = sized('idiv# {4}', quotient, SETS_FLAGS);
export const SPREAD_SIGN = byWidth((w) => opcode(w === 8 ? 'cqto' : 'cltd', [outIn(RDX, w), inputIn(RAX, w)]));

export const [SHL, SHR, SAR, ROL, ROR] = ['shl', 'shr', 'sar', 'rol', 'ror'].map((stem) =>
  sized(`${stem}# {2},{0}`, (width) => [tied(width), input(width), inputIn(RCX, 1)], SETS_FLAGS),
);
export const [SHLD, SHRD] = ['shld', 'shrd'].map((stem) =>
  sized(`${stem}# {3},{2},{0}`, (width) => [tied(width), input(width), input(width), inputIn(RCX, 1)], SETS_FLAGS),
);

// Floats.

export const FLOAT_ADD = commuting(twoAddress('add~'));
export const FLOAT_SUB = twoAddress('sub~');
export const FLOAT_MUL = commuting(twoAddress('mul~'));
export const FLOAT_DIV = twoAddress('div~');
export const FLOAT_MIN = twoAddress('min~');
export const FLOAT_MAX = twoAddress('max~');
export const FLOAT_SQRT = unary('sqrt~');
export const FLOAT_EQUAL_MASK = commuting(twoAddress('cmpeq~'));
export const FLOAT_UNEQUAL_MASK = commuting(twoAddress('cmpneq~'));
export const FLOAT_ROUND = sized('round~ {2},{0},{0}', (width) => [tied(width), input(width), input(1)]);
export const FUSED_MULTIPLY_ADD = sized('vfmadd231~ {3},{2},{0}', (w) => [tied(w), input(w), input(w), input(w)]);
// These read 16 bytes of memory, more than a scalar's slot holds.
export const VECTOR_XOR = opcode('xorps {2},{0}', [tied(16), input(16), input(16)]);
export const VECTOR_AND = opcode('andps {2},{0}', [tied(16), input(16), input(16)]);
export const X87_CONTROL = { store: opcode('fnstcw {0}', [out(2)]), load: opcode('fldcw {0}', [input(2)]) };
export const SSE_CONTROL = { store: opcode('stmxcsr {0}', [out(4)]), load: opcode('ldmxcsr {0}', [input(4)]) };

// Conditions.

const COMPARES = { meaning: Meaning.Compare, flags: Flags.Written, memoryLimit: 1 };
export const CMP = sized('cmp# {1},{0}', (width) => [anywhere(width), anywhere(width)], COMPARES);
export const TEST_ZERO = sized('test# {0},{0}', (width) => [input(width)], COMPARES);
export const TEST = sized('test# {0},{1}', (w) => [anywhere(w), anywhere(w)], { flags: Flags.Written, memoryLimit: 1 });
/** With a register for its index, the memory form would reach beyond its operand. */
export const BT = sized('bt# {0},{1}', (width) => [input(width), input(width)], SETS_FLAGS);
export const [FLOAT_COMPARE, FLOAT_SIGNALLING_COMPARE] = ['ucomi', 'comi'].map((stem) =>
  sized(`${stem}~ {1},{0}`, (width) => [input(width), anywhere(width)], SETS_FLAGS),
);
export const SET = family((condition: Condition) => opcode(`set${condition} {0}`, [out(1)], { flags: Flags.Read }));
export const CMOV: (condition: Condition) => Sized = family((condition) =>
  commuting(twoAddress(`cmov${condition}#`, { flags: Flags.Read }), () => CMOV(negate(condition))),
);
export const FLOAT_CMOV = family((condition: Condition) =>
  opcode(`j${negate(condition)} 1f\n\tmovaps {2},{0}\n\t1:`, [tied(16), input(16), input(16)], {
    name: 'select',
    flags: Flags.Read,
    length: 2,
  }),
);

// Atomics. The memory comes after the values.

const exchange = (width: Width): Parameter[] => [tied(width), input(width), changed(width)];
export const XCHG = sized('xchg# {0},{2}', exchange);
export const LOCK_XADD = sized('lock xadd# {0},{2}', exchange, SETS_FLAGS);
export const LOCK_ADD = onMemory('lock add#');
export const LOCK_SUB = onMemory('lock sub#');
export const CMPXCHG = sized(
  'lock cmpxchg# {2},{3}',
  (width) => [outIn(RAX, width), inputIn(RAX, width), input(width), changed(width)],
  SETS_FLAGS,
);
export const CMPXCHG_PAIR = opcode(
  'lock cmpxchg16b {6}',
  [outIn(RAX, 8), outIn(RDX, 8), ...[RAX, RDX, RBX, RCX].map((half) => inputIn(half, 8)), changed(16)],
  SETS_FLAGS,
);
export const MFENCE = opcode('mfence');
export const PAUSE = opcode('pause');
/** By locality. */
export const PREFETCH = family((locality: number) =>
  opcode(`prefetch${['nta', 't2', 't1', 't0'][locality]} {0}`, [input(1)]),
);

// Control. The registers that carry arguments and results are operands of the Problem's instruction.

const DOUBLE_JUMPS: Partial<Record<BranchCondition, string>> = {
  equalAndOrdered: 'jp 1f\n\tje {0}\n1:',
  unequalOrUnordered: 'jne {0}\n\tjp {0}',
};
export const BRANCH: (condition: BranchCondition) => Opcode = family((condition) =>
  opcode(DOUBLE_JUMPS[condition] ?? `j${condition} {0}`, [GIVEN], {
    name: 'branch',
    meaning: Meaning.Branch,
    flags: Flags.Read,
    opposite: () => BRANCH(negate(condition)),
    length: condition in DOUBLE_JUMPS ? 2 : 1,
  }),
);
export const JUMP = opcode('jmp {0}', [GIVEN], { meaning: Meaning.Jump });
export const JUMP_INDIRECT = opcode('jmp *{0}', [anywhere(8)]);
/** Within one instruction of the Problem. */
export const SKIP_IF_ZERO = opcode('je 1f', [], { flags: Flags.Read });
export const END_OF_SKIP = directive('1:');

const CALLS = {
  meaning: Meaning.Call,
  flags: Flags.Written,
  traits: InstructionTrait.Call | InstructionTrait.ArgumentPoint,
};
const TAIL_CALLS = { meaning: Meaning.Exit, traits: InstructionTrait.ArgumentPoint };
export const CALL = opcode('call {0}', [GIVEN], CALLS);
export const CALL_INDIRECT = opcode('call *{0}', [anywhere(8)], CALLS);
export const TAIL_CALL = opcode('jmp {0}', [GIVEN], TAIL_CALLS);
/** The epilogue runs first, and restores the callee-saved registers. */
export const TAIL_CALL_INDIRECT = opcode(
  'jmp *{0}',
  [reads(bytes(8), Constraint.Subset, CALLER_SAVED_SUBSET)],
  TAIL_CALLS,
);
export const WIN64_TAIL_CALL_INDIRECT = opcode('jmp *{0}', [inputIn(RAX, 8)], TAIL_CALLS);
/** The same indirect jump or call, which may land where there is no `endbr64`. */
export const UNTRACKED = family(({ spelling, parameters, name, meaning, flags, traits }: Opcode) =>
  opcode(`notrack ${spelling}`, parameters, { name, meaning, flags, traits }),
);
export const END_BRANCH = opcode('endbr64', [], { meaning: Meaning.Directive, length: 1 });
export const RET = opcode('ret', [], { meaning: Meaning.Exit });
export const TRAP = opcode('ud2');
/** The code is the displacement, which is where a handler of clang's traps looks for it. */
export const CODED_TRAP = opcode('ud1l {0}(%eax),%eax', [GIVEN]);
export const BREAKPOINT = opcode('int3');

// Thread-local data. The linker looks for the very prefixes of the general model.

export const ADD_THREAD_POINTER = opcode('addq %fs:0,{0}', [tied(8), input(8)], SETS_FLAGS);
export const ADD_DISTANCE = opcode('leaq {2}({1}),{0}', [out(8), input(8), GIVEN]);
/** From a number or a symbol, counted from the base of `fs` or `gs`. */
export const SEGMENT_LOAD = family((segment: string) => opcode(`movq %${segment}:{1},{0}`, [out(8), GIVEN]));
export const TLS_LEA = opcode('data16 leaq {1},{0}', [out(8), GIVEN]);
export const TLS_CALL = opcode('.value 0x6666\n\trex64 call {0}', [GIVEN], CALLS);
export const TLS_CALL_INDIRECT = opcode('.byte 0x66\n\trex64 call *{0}', [input(8)], CALLS);

// The frame. The memory of a push or a pop steps the stack pointer.

export const PUSH = opcode('pushq {1}', [out(8), input(8)], MOVES);
export const POP = opcode('popq {0}', [out(8), input(8)], MOVES);

/** Lowers the stack pointer to a register's value, and never further. On the way it reads the memory 2, at the top. */
function probing(instructions: string[]): Opcode {
  const options = { name: 'probe', meaning: Meaning.Move, flags: Flags.Written, probes: true };
  return opcode(instructions.join('\n\t'), [out(8), input(8), input(1)], { ...options, length: instructions.length });
}

const PAGE = `$${PROBE_INTERVAL}`;
/** By one or more whole pages, from a place that has been touched. */
export const PROBE_PAGES = probing([`1: subq ${PAGE},{0}`, 'cmpb $0,{2}', 'cmpq {1},{0}', 'jne 1b']);
/** By any distance. The register is a page too high meanwhile. */
export const PROBE_DOWN = probing([
  ...[`addq ${PAGE},{1}`, 'jmp 2f', `1: subq ${PAGE},{0}`, '2: cmpb $0,{2}', 'cmpq {1},{0}', 'ja 1b'],
  ...[`subq ${PAGE},{1}`, 'movq {1},{0}', 'cmpb $0,{2}'],
]);
