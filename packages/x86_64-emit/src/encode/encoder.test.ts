import { Constraint, NONE } from '@placement/contracts';
import {
  Base,
  CodeBuffer,
  GIVEN,
  immediate,
  label,
  Line,
  memory,
  memoryAtRegister,
  register,
  symbol,
} from '@placement/machine-ir';
import { encodeLine } from '@placement/machine-ir/internal';
import { assemble, compareWithAssembler, each, findRows, randomImmediate } from '@placement/machine-ir/test-support';
import { Random } from '@placement/testing';
import { join } from 'node:path';
import * as rows from '../opcodes/table.js';
import { FLOAT_REGISTERS, idsOf, INTEGER_REGISTERS, RAX, RCX, RSP, XMM0 } from '../registers.js';
import { input, row } from '../opcodes/forms.js';
import { BINARY, FLOAT_TESTS, MNEMONICS, SHUFPS } from '../opcodes/sse.js';
import { Relocation } from '../syntax.js';
import { INSTRUCTION_SET } from '../target.js';
import { ENCODER } from './encoder.js';

const TRIPLE = 'x86_64-linux-gnu';
const [WIDTHS, WORDS, LONGS] = [
  [1, 2, 4, 8],
  [2, 4, 8],
  [4, 8],
];
const CONDITIONS = 'e ne l ge le g b ae be a s ns o no p np'.split(' ');

const KEYS = {
  [`MOV ADD SUB AND OR XOR SUM NEG NOT WIDE_MUL WIDE_IMUL DIV IDIV SHL SHR SAR ROL ROR CMP TEST_ZERO TEST XCHG LOCK_XADD
    LOCK_ADD LOCK_SUB CMPXCHG ZERO_EXTEND CRC32`]: each(WIDTHS),
  'LEA BSR BSF IMUL IMUL_IMMEDIATE SHLD SHRD BT': each(WORDS),
  [`FLOAT_MOV TRANSFER FLOAT_TO_ROUNDED_INTEGER BSWAP SPREAD_SIGN FLOAT_ADD FLOAT_SUB FLOAT_MUL FLOAT_DIV FLOAT_MIN
    FLOAT_MAX FLOAT_SQRT INTO_FIRST_LANE FLOAT_ROUND FUSED_MULTIPLY_ADD FLOAT_COMPARE
    FLOAT_SIGNALLING_COMPARE`]: each(LONGS),
  SIGN_EXTEND: each(WORDS, WIDTHS).filter(([to, from]) => to > from),
  FLOAT_RESIZE: each(LONGS, LONGS).filter(([to, from]) => to !== from),
  'INTEGER_TO_FLOAT FLOAT_TO_INTEGER': each(LONGS, LONGS),
  'SET FLOAT_CMOV': each(CONDITIONS),
  FLOAT_MASK: each(FLOAT_TESTS, LONGS),
  BINARY: each([
    ...Object.keys({ ...MNEMONICS.COMMUTING, ...MNEMONICS.ORDERED, ...MNEMONICS.MERGING, ...MNEMONICS.SHIFTING }),
    ...each(FLOAT_TESTS, ['ps', 'pd', 'ss', 'sd']).map((parts) => `cmp${parts.join('')}`),
  ]),
  UNARY: each(Object.keys({ ...MNEMONICS.OF_WHOLE, ...MNEMONICS.OF_LOW_HALF })),
  PERMUTE: each(Object.keys(MNEMONICS.PERMUTING)),
  'WITHOUT_SLOTS KEPT_APART': each([BINARY('paddd'), SHUFPS]),
  LOAD_HALF: each([0, 1]),
  GATHER_SIGNS: each(['pmovmskb', 'movmskps', 'movmskpd']),
  FIRST_LANE_TO_INTEGER: each(['cvtss2si', 'cvttss2si', 'cvtsd2si', 'cvttsd2si'], LONGS),
  'STEP STEP_IN_MEMORY': each([1, -1], WIDTHS),
  CMOV: each(CONDITIONS, WORDS),
  BRANCH: each([...CONDITIONS, 'equalAndOrdered', 'unequalOrUnordered']),
  copyingBytes: each([1000]),
  PREFETCH: each([0, 1, 2, 3]),
  UNTRACKED: each([rows.JUMP_INDIRECT, rows.CALL_INDIRECT, rows.TAIL_CALL_INDIRECT, rows.WIN64_TAIL_CALL_INDIRECT]),
  SEGMENT_LOAD: each(['fs', 'gs']),
  'FLD FSTP': each([4, 8, 10]),
};

/** The lines around inline assembly go to the system's assembler. */
const PASSED_OVER = /^select\/assembly\//;

const random = new Random(1);
const general = () => (random.below(4) === 0 ? random.pick([RAX, RCX]) : random.below(XMM0));
const displacement = () =>
  random.pick([0, 0, 1, 127, 128, -128, -129, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), random.below(2 ** 20)]);

/** GNU as allows thread-local symbols in few instructions. */
const THREAD_LOCAL = [rows.MOV(8), rows.ADD.inRegister(8), rows.LEA(8), rows.TLS_LEA];

function randomMemory(opcode) {
  const modes = THREAD_LOCAL.includes(opcode) ? 8 : Relocation.ThreadOffset;
  const [mode, scale] = [random.below(modes), random.pick([1, 2, 4, 8, 3])];
  if (random.below(4) === 0) return memory(Base.Symbol, NONE, random.pick([0, 0, 8, -3]), NONE, mode, `s${mode}`);
  if (random.below(6) === 0) return memory(Base.Zero, NONE, displacement(), general(), scale);
  return memory(Base.Register, general(), displacement(), random.below(2) === 0 ? NONE : general(), scale);
}

function argumentFor(opcode, position) {
  const parameter = opcode.parameters[position];
  const mode = random.below(8);
  switch (random.below(parameter === GIVEN ? 4 : 5) + (parameter === GIVEN ? 3 : 0)) {
    case 0:
    case 1:
      return register(general());
    case 2:
      return register(XMM0 + random.below(16));
    case 3:
      return randomMemory(opcode);
    case 4:
      return randomImmediate(random);
    case 5:
      return symbol(`s${mode}`, random.pick([0, 0, 8]), mode);
    default:
      return label(0);
  }
}

const found = findRows(join(__dirname, '..'), 'opcodes/forms.ts', KEYS, PASSED_OVER);
/** A pass turns it into another row. */
const isUnfinished = ({ spelling }) => spelling.startsWith('sum');

test('each row gives the bytes and the relocations that GNU as gives for its spelling', async () => {
  const all = (await found).filter((opcode) => !isUnfinished(opcode));
  const distances = [0, 20, 129, 130, 131, 132, 133, 134, -122, -123, -124, -125, -126, -127, 70_000, -70_000];
  const subject = {
    triple: TRIPLE,
    set: INSTRUCTION_SET,
    encoder: ENCODER,
    random,
    argumentFor,
    classes: [idsOf(INTEGER_REGISTERS), idsOf(FLOAT_REGISTERS)],
    end: rows.RET,
    distances,
  };
  expect(all.length).toBeGreaterThan(350);
  expect(all.filter(({ encoding }) => encoding === undefined).map(({ spelling }) => spelling)).toEqual([]);
  expect(compareWithAssembler(subject, all)).toEqual([]);
});

test('each parameter that the allocator may leave in a slot takes memory', async () => {
  const code = new CodeBuffer(ENCODER.jumps);
  const refusing = (await found).filter((opcode) => {
    if (isUnfinished(opcode)) return false;
    return opcode.parameters.some(({ constraint }, slot) => {
      if (constraint !== Constraint.Any && constraint !== Constraint.Stack) return false;
      const [forms] = ENCODER.compile(opcode);
      const isInSlot = ({ constraint, detail }, position) =>
        position === slot || (constraint === Constraint.Tied && detail === slot);
      for (let tries = 0; tries < 1000; tries++) {
        const args = opcode.parameters.map((parameter, position) =>
          isInSlot(parameter, position) ? memoryAtRegister(RSP, 8) : argumentFor(opcode, position),
        );
        if (forms.some((form) => form.encode(args, code))) return false;
      }
      return true;
    });
  });
  expect(refusing.map(({ spelling }) => spelling)).toEqual([]);
});

test('padding of each length is that of GNU as', () => {
  const counts = Array.from({ length: 256 }, (_, count) => count);
  const ours = Buffer.alloc(256 * counts.length + 256);
  const texts = counts.map((count) => `.skip ${256 - count}\n.p2align 8`);
  for (const count of counts) ENCODER.pad(ours, 256 * (count + 1) - count, count);
  expect(ours.subarray(0, -256).equals(assemble(TRIPLE, texts.join('\n')).bytes)).toBe(true);
});

test.each([
  [rows.ADD.inRegister(8), [register(RAX), register(RAX), immediate(2 ** 31)], 'addq $2147483648,%rax'],
  [rows.MOV(1), [register(RAX), immediate(256)], 'movb $256,%al'],
  [rows.MOV(4), [register(RAX), immediate(2 ** 32)], 'movl $4294967296,%eax'],
  [rows.MOV(8), [register(RAX), immediate(2n ** 64n)], 'movq $18446744073709551616,%rax'],
  [rows.MOV(8), [register(RAX), memoryAtRegister(RSP, 2 ** 31)], 'movq 2147483648(%rsp),%rax'],
  [rows.NEG(4), [register(XMM0), register(XMM0)], 'negl %xmm0'],
])('what does not fit is refused: %#', (opcode, args, text) => {
  const encode = () => encodeLine(new Line(opcode, args), INSTRUCTION_SET, new CodeBuffer(ENCODER.jumps));
  expect(encode).toThrow(`no encoding takes the operands of \`${text}\``);
});

test.each([
  ['r/m = F7 /3 ib', '`ib` is no word of the notation'],
  ['reg = F7 /3', '`reg` is no operand'],
  ['r/m = F7', 'ModRM and the operands disagree'],
  ['F7 /3', 'ModRM and the operands disagree'],
  ['90', 'a hole has no operand'],
  ['r,r/m = F7 /r', 'a form has too many operands'],
])('a mistake in the notation is named: %s', (encoding, message) => {
  expect(() => ENCODER.compile(row('negl {0}', encoding, [input(4)]))).toThrow(
    `\`negl {0}\`, \`${encoding}\`: ${message}`,
  );
});
