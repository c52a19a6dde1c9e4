import { NONE } from '@placement/contracts';
import {
  Base,
  CodeBuffer,
  GIVEN,
  immediate,
  Kind,
  label,
  Line,
  memory,
  memoryAtRegister,
  register,
  Stepping,
  symbol,
} from '@placement/machine-ir';
import { encodeLine } from '@placement/machine-ir/internal';
import { assemble, compareWithAssembler, each, findRows, randomImmediate } from '@placement/machine-ir/test-support';
import { Random } from '@placement/testing';
import { join } from 'node:path';
import { row } from '../opcodes/forms.js';
import { instructionSet } from '../opcodes/instruction-set.js';
import { B, D, H, indexMode, Modifier, Q, S, SP, V16, V8, W, X, X16 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { STACK_POINTER, V0, vs, xs, ZERO } from '../registers.js';
import { ENCODER } from './encoder.js';

const TRIPLE = 'aarch64-linux-gnu';
const upTo = (end) => Array.from({ length: end }, (_, index) => index);
const [INTEGERS, FLOATS, CONDITIONS, SIZES] = [[W, X], [S, D], upTo(14), [1, 2, 4, 8]];
const FLOAT_VALUES = each([1, -1], upTo(8), upTo(16)).map(
  ([sign, power, fraction]) => sign * (16 + fraction) * 2 ** (power - 7),
);
const ACCESSES = [...each([W], [1, 2]), ...[W, X, B, H, S, D, Q].map((view) => [view, view.size])];

const KEYS = {
  MOV: each([W, X, V8, V16]),
  'MOVZ MOVK MOVN SDIV UDIV LSL LSR ASR ROR EXTR UBFX SBFX UBFIZ SBFIZ CLZ RBIT REV': each(INTEGERS),
  'SMULH UMULH': each([X]),
  'ADD SUB CMP CMN': each(INTEGERS, upTo(Modifier.Sxtw + 1)),
  'NEG AND ORR EOR BIC ORN EON MVN TST': each(INTEGERS, upTo(Modifier.Asr + 1)),
  'MUL MADD MSUB': [[W, rows.Factors.Whole], ...each([X], upTo(3))],
  MRS: each(['fpcr', 'sp_el0', 'tpidr_el0', 'tpidrro_el0', 'tpidr_el1', 'tpidr_el2', 'TPIDR_EL3', 's3_7_c15_c14_5']),
  [`FCMP FCMPE FCMP_ZERO FMUL FDIV FADD FSUB FMAX FMIN FMAXNM FMINNM FMADD FABS FNEG FSQRT FRINTN FRINTP FRINTM FRINTZ
    FRINTA FRINTX FRINTI`]: each(FLOATS),
  FMOV: [
    [S, S],
    [D, D],
    [S, W],
    [W, S],
    [D, X],
    [X, D],
  ],
  FMOV_VALUE: FLOAT_VALUES.map((value, index) => [FLOATS[index % 2], value]),
  MOVI: each([D, V16]),
  FCVT: [
    [S, D],
    [D, S],
  ],
  'SCVTF UCVTF': each(FLOATS, INTEGERS),
  'FCVTAS FCVTZS FCVTZU': each(INTEGERS, FLOATS),
  'CSEL CSINC CSINV CSNEG CNEG CSET CSETM CCMP CCMN': each(INTEGERS, CONDITIONS),
  'FCSEL FCCMP': each(FLOATS, CONDITIONS),
  B_IF: each(CONDITIONS),
  'B_IF_ZERO B_IF_BIT': each(INTEGERS, [false, true]),
  'SIGN AUTHENTICATE': each(['a', 'b']),
  'LDP STP moveOf': each([W, X, S, D, Q]),
  'LDR STR': ACCESSES,
  LDRS: [...each(INTEGERS, [1, 2]), [X, 4]],
  'LDAR STLR LDXR LDAXR STXR STLXR': each(SIZES),
  PRFM: each([0, 1], upTo(4)),
  opposite: [],
};

/** NEON has its own test, and the lines around inline assembly go to the system's assembler. */
const PASSED_OVER = /^opcodes\/vector\/|^assembly\//;

const random = new Random(1);
const general = () => (random.below(5) === 0 ? random.pick([STACK_POINTER, ZERO]) : random.below(V0));

function randomAddress(size) {
  const mode = random.below(10);
  const scaled = size * random.pick([1, -1, 0.5, -32, -32.5, 31.5, 32, 63, 4095, 4096, random.below(4096)]);
  const offset = Math.floor(random.pick([0, scaled, scaled, 255, 256, -256, -257, random.below(512) - 256]));
  switch (random.below(5)) {
    case 0:
      return memory(Base.Register, general(), random.pick([0, 16]), NONE, mode, `s${mode}`);
    case 1: {
      const modifier = random.pick([Modifier.None, Modifier.Lsl, Modifier.Uxtw, Modifier.Sxtw, mode]);
      return memory(Base.Register, general(), 0, general(), indexMode(modifier, random.pick([0, Math.log2(size), 1])));
    }
    default:
      return memoryAtRegister(
        general(),
        offset,
        random.pick([Stepping.Never, Stepping.Never, Stepping.Before, Stepping.After]),
      );
  }
}

/** Some are runs of ones that repeat, quarters of a register, or whole bytes. */
function patternedImmediate() {
  const width = random.pick([32, 64]);
  const element = Math.min(2 << random.below(6), width);
  const digits = '1'
    .repeat(1 + random.below(element))
    .padStart(element, '0')
    .repeat(width / element);
  const turn = random.below(width);
  const quarter = BigInt(random.below(0x10000)) << BigInt(random.pick([0, 12, 16, 32, 48]));
  const bytes = upTo(8).map(() => random.pick(['00', 'ff']));
  const patterns = [
    BigInt(`0b${digits.slice(turn)}${digits.slice(0, turn)}`),
    quarter,
    ~quarter,
    BigInt(`0x${bytes.join('')}`),
  ];
  const value = random.pick([...patterns, BigInt(random.below(4096) << 12)]);
  return immediate(random.below(2) === 0 ? BigInt.asUintN(width, value) : BigInt.asIntN(width, value));
}

function argumentFor(opcode, position, earlier) {
  const parameter = opcode.parameters[position];
  const { names, size } = parameter.view;
  const number = () => (random.below(4) === 0 ? patternedImmediate() : randomImmediate(random));
  if (parameter === GIVEN) {
    const mode = random.below(2) * random.below(10);
    if (new RegExp(`\\{${position}\\}[bf:]`).test(opcode.spelling)) return immediate(1);
    return random.below(3) > 0 ? number() : random.pick([label(0), symbol(`s${mode}`, random.pick([0, 0, 16]), mode)]);
  }
  if (names.length === 0) return randomAddress(size);
  if (position > 0 && random.below(3) === 0) return number();
  if (/^[wx]/.test(names[0])) return register(general());
  // Those of a list follow one another.
  const last = earlier.at(-1);
  const follows = last?.kind === Kind.Register && random.below(4) > 0 && opcode.encoding.includes('+1');
  return register(V0 + (follows ? (last.id - V0 + 33) % 32 : random.below(32)));
}

test('each row gives the bytes and the relocations that GNU as gives for its spelling', async () => {
  const found = await findRows(join(__dirname, '..'), 'opcodes/forms.ts', KEYS, PASSED_OVER);
  // A pass turns the first into other rows, and call-frame rules make no code.
  const all = found.filter((opcode) => opcode !== rows.ADDRESS && !opcode.spelling.startsWith('.cfi_'));
  const distances = [
    0,
    8,
    -4,
    ...[2 ** 15, 2 ** 20, 2 ** 27].flatMap((reach) => [reach - 4, reach, -reach, -reach - 4]),
  ];
  const subject = {
    triple: TRIPLE,
    set: instructionSet,
    encoder: ENCODER,
    random,
    argumentFor,
    classes: [xs(0, 30), vs(0, 31)],
    end: rows.YIELD,
    distances,
  };
  expect(all.length).toBeGreaterThan(900);
  expect(all.filter(({ encoding }) => encoding === undefined).map(({ spelling }) => spelling)).toEqual([]);
  expect(compareWithAssembler(subject, all)).toEqual([]);
});

test('padding is that of GNU as', () => {
  const ours = Buffer.alloc(32, 1);
  ENCODER.pad(ours, 5, 27);
  expect(ours).toEqual(assemble(TRIPLE, '.skip 5,1\n.p2align 5').bytes);
});

test.each([
  [rows.ADD(X), [X16, X16, immediate(4097)], 'add x16, x16, #4097'],
  [rows.AND(W), [X16, X16, immediate(5)], 'and w16, w16, #5'],
  [rows.MOV(W), [X16, immediate(2 ** 32)], 'mov w16, #4294967296'],
  [rows.LSL(W), [X16, X16, immediate(32)], 'lsl w16, w16, #32'],
  [rows.LDR(X, 8), [X16, memoryAtRegister(0, 2 ** 32 + 8)], 'ldr x16, [x0, #4294967304]'],
  [rows.LDP(X), [X16, X16, memoryAtRegister(0, 512)], 'ldp x16, x16, [x0, #512]'],
  [rows.CLZ(X), [X16, SP], 'clz x16, sp'],
])('what does not fit is refused: %#', (opcode, args, text) => {
  const encode = () => encodeLine(new Line(opcode, args), instructionSet, new CodeBuffer(ENCODER.jumps));
  expect(encode).toThrow(`no encoding takes the operands of \`${text}\``);
});

test('a jump that does not reach is refused', () => {
  const code = new CodeBuffer(ENCODER.jumps);
  encodeLine(new Line(rows.B_IF_BIT(X, true), [X16, immediate(63), label(0)]), instructionSet, code);
  expect(() => ENCODER.jumps.write(code.bytes, 0, code.jumpForms[0], 2 ** 15, true)).toThrow("can't span 32768 bytes");
});

test.each([
  ['1101011 0010', 'the diagram has 11 bits'],
  ['27:0 Rx', '`Rx` is no field'],
  ['30:0 2:4', "`2:4` doesn't fit"],
])('a mistake in the notation is named: %s', (encoding, message) => {
  expect(() => ENCODER.compile(row('ret', encoding))).toThrow(message);
});
