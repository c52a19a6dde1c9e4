import { colouring } from '@placement/colouring';
import { Random } from '@placement/testing';
import { runBesideClang } from './beside-clang.test-support.js';

const random = new Random(1);
const upTo = (end) => Array.from({ length: end }, (_, index) => index);
const mask = (lanes) =>
  `<${lanes.length} x i32> <${lanes.map((lane) => `i32 ${lane < 0 ? 'poison' : lane}`).join(', ')}>`;
const run = (from, count) => mask(upTo(count).map((lane) => from + lane));

/** `4i32` is short for `<4 x i32>`, and `#3` for a splat. The statements read `%a`, `%b` and `%c`, and the last is stored. */
function caseOf(types: string, statements: string, result: string) {
  const loads = types
    .split(' ')
    .flatMap((type, index) => [
      `%p${index} = getelementptr i8, ptr %in, i64 ${index * 64}`,
      `%${'abc'[index]} = load ${type}, ptr %p${index}, align 1`,
    ]);
  const steps = statements.split('; ').map((step, index) => `%t${index} = ${step}`);
  const body = [...loads, ...steps, `store ${result} %t${steps.length - 1}, ptr %out, align 1`]
    .map((line) => line.replaceAll(/#(-?\d+)/g, (_, lane) => `splat (${/\b\d+(i\d+)/.exec(line)[1]} ${lane})`))
    .map((line) => line.replaceAll(/\b(\d+)(i\d+|float|double)\b/g, '<$1 x $2>'));
  return { name: statements, body: body.join('\n') };
}

const high = (type, name, count) => `shufflevector ${type} ${name}, ${type} poison, ${run(count, count)}`;

// prettier-ignore
const PATTERNS = [
  ['uaddl uaddl2', '16i8 16i8', 'zext 16i8 %a to 16i16; zext 16i8 %b to 16i16; add 16i16 %t0, %t1', '16i16'],
  ['ssubl', '4i16 4i16', 'sext 4i16 %a to 4i32; sext 4i16 %b to 4i32; sub 4i32 %t0, %t1', '4i32'],
  ['sshll uaddw', '4i16 4i16', 'sext 4i16 %a to 4i32; zext 4i16 %b to 4i32; add 4i32 %t0, %t1', '4i32'],
  ['ushll2 uaddw', '8i16 4i16', `${high('8i16', '%a', 4)}; zext 4i16 %t0 to 4i32; zext 4i16 %b to 4i32; add 4i32 %t1, %t2`, '4i32'],
  ['usubw', '2i64 2i32', 'zext 2i32 %b to 2i64; sub 2i64 %a, %t0', '2i64'],
  ['movi umull umull2', '16i8', 'zext 16i8 %a to 16i16; mul 16i16 %t0, #200', '16i16'],
  ['sshll movi mul', '8i8', 'sext 8i8 %a to 8i16; mul 8i16 %t0, #200', '8i16'],
  ['smlsl', '4i32 4i16 4i16', 'sext 4i16 %b to 4i32; sext 4i16 %c to 4i32; mul 4i32 %t0, %t1; sub 4i32 %a, %t2', '4i32'],
  ['umlal2', '2i64 4i32 4i32', `${high('4i32', '%b', 2)}; ${high('4i32', '%c', 2)}; call 2i64 @llvm.aarch64.neon.umull.v2i64(2i32 %t0, 2i32 %t1); add 2i64 %t2, %a`, '2i64'],
  ['mla', '8i16 8i16 8i16', 'mul 8i16 %b, %c; add 8i16 %t0, %a', '8i16'],
  ['mul add', '8i16 8i16 4i32', 'mul 8i16 %a, %b; bitcast 8i16 %t0 to 4i32; add 4i32 %t1, %c', '4i32'],
  ['rev64 mul uaddlp shl xtn xtn umlal', '2i64 2i64', 'mul 2i64 %a, %b', '2i64'],
  ['uadalp', '8i16 16i8', 'call 8i16 @llvm.aarch64.neon.uaddlp.v8i16.v16i8(16i8 %b); add 8i16 %a, %t0', '8i16'],
  ['sabdl', '4i16 4i16', 'sext 4i16 %a to 4i32; sext 4i16 %b to 4i32; sub 4i32 %t0, %t1; call 4i32 @llvm.abs.v4i32(4i32 %t2, i1 false)', '4i32'],
  ['sabal', '8i16 8i8 8i8', 'call 8i8 @llvm.aarch64.neon.sabd.v8i8(8i8 %b, 8i8 %c); zext 8i8 %t0 to 8i16; add 8i16 %a, %t1', '8i16'],
  ['uabdl uaddw uaddw2', '8i32 8i8 8i8', 'zext 8i8 %b to 8i32; zext 8i8 %c to 8i32; sub 8i32 %t0, %t1; call 8i32 @llvm.abs.v8i32(8i32 %t2, i1 true); add 8i32 %t3, %a', '8i32'],
  ['abs ushll', '8i8', 'sext 8i8 %a to 8i16; call 8i16 @llvm.abs.v8i16(8i16 %t0, i1 true)', '8i16'],
  ['smull sshll', '4i8 4i8', 'sext 4i8 %a to 4i32; sext 4i8 %b to 4i32; mul 4i32 %t0, %t1', '4i32'],
  ['umull ushll', '4i8 4i8', 'zext 4i8 %a to 4i32; zext 4i8 %b to 4i32; mul 4i32 %t0, %t1', '4i32'],
  ['usubl sshll', '2i16 2i16', 'zext 2i16 %a to 2i64; zext 2i16 %b to 2i64; sub 2i64 %t0, %t1', '2i64'],
  ['cmgt sub', '4i32 4i32', 'icmp sgt 4i32 %a, %b; zext 4i1 %t0 to 4i32; add 4i32 %t1, %b', '4i32'],
  ['urhadd', '16i8 16i8', 'zext 16i8 %a to 16i16; zext 16i8 %b to 16i16; add 16i16 %t0, #1; add 16i16 %t2, %t1; lshr 16i16 %t3, #1; trunc 16i16 %t4 to 16i8', '16i8'],
  ['shadd', '4i16 4i16', 'sext 4i16 %a to 4i32; sext 4i16 %b to 4i32; add 4i32 %t0, %t1; lshr 4i32 %t2, #1; trunc 4i32 %t3 to 4i16', '4i16'],
  ['ld3', '48i8', `shufflevector 48i8 %a, 48i8 poison, ${mask(upTo(32).map((lane) => (lane < 16 ? 3 * lane + 2 : 3 * lane - 48)))}`, '32i8'],
  ['addv', '8i8', 'call i8 @llvm.vector.reduce.add.v8i8(8i8 %a)', 'i8'],
  ['sminv', '4i16', 'call i16 @llvm.vector.reduce.smin.v4i16(4i16 %a)', 'i16'],
  ['ssra', '4i32 4i32', 'ashr 4i32 %b, #5; add 4i32 %a, %t0', '4i32'],
  ['neg', '4i32', 'sub 4i32 zeroinitializer, %a', '4i32'],
  ['sshll', '4i16', 'sext 4i16 %a to 4i32; shl 4i32 %t0, #15', '4i32'],
  ['ushll shl', '4i16', 'zext 4i16 %a to 4i32; shl 4i32 %t0, #16', '4i32'],
  ['shl sri', '4i32', 'call 4i32 @llvm.fshl.v4i32(4i32 %a, 4i32 %a, 4i32 #7)', '4i32'],
  ['shrn', '8i16', 'ashr 8i16 %a, #8; trunc 8i16 %t0 to 8i8', '8i8'],
  ['sshr xtn', '8i16', 'ashr 8i16 %a, #9; trunc 8i16 %t0 to 8i8', '8i8'],
  ['shrn shrn2', '8i32', 'lshr 8i32 %a, #3; trunc 8i32 %t0 to 8i16', '8i16'],
  ['uzp2', '8i32', 'lshr 8i32 %a, #16; trunc 8i32 %t0 to 8i16', '8i16'],
  ['rshrn', '4i32', 'add 4i32 %a, #8; lshr 4i32 %t0, #4; trunc 4i32 %t1 to 4i16', '4i16'],
  ['subhn subhn2', '8i32 8i32', 'sub 8i32 %a, %b; lshr 8i32 %t0, #16; trunc 8i32 %t1 to 8i16', '8i16'],
  ['uqxtn', '8i16', 'call 8i16 @llvm.umin.v8i16(8i16 %a, 8i16 #255); trunc 8i16 %t0 to 8i8', '8i8'],
  ['sqxtun', '8i16', 'call 8i16 @llvm.smax.v8i16(8i16 %a, 8i16 #0); call 8i16 @llvm.umin.v8i16(8i16 %t0, 8i16 #255); trunc 8i16 %t1 to 8i8', '8i8'],
  ['sqxtun', '8i16', 'call 8i16 @llvm.smax.v8i16(8i16 %a, 8i16 #0); call 8i16 @llvm.smin.v8i16(8i16 %t0, 8i16 #255); trunc 8i16 %t1 to 8i8', '8i8'],
  ['sqxtn', '8i16', 'call 8i16 @llvm.smin.v8i16(8i16 %a, 8i16 #127); call 8i16 @llvm.smax.v8i16(8i16 %t0, 8i16 #-128); trunc 8i16 %t1 to 8i8', '8i8'],
  ['xtn sqrshrun2', '8i16 8i16', `trunc 8i16 %a to 8i8; call 8i8 @llvm.aarch64.neon.sqrshrun.v8i8(8i16 %b, i32 3); shufflevector 8i8 %t0, 8i8 %t1, ${run(0, 16)}`, '16i8'],
  ['bit', '4i32 4i32 4i32', 'and 4i32 %a, %b; xor 4i32 %a, #-1; and 4i32 %t1, %c; or 4i32 %t0, %t2', '4i32'],
  ['cmhi bif add', '4i32 4i32', 'icmp ult 4i32 %a, %b; select 4i1 %t0, 4i32 %a, 4i32 %b; add 4i32 %t1, %b', '4i32'],
  ['cmle bic', '4i32 4i32', 'icmp sge 4i32 zeroinitializer, %a; select 4i1 %t0, 4i32 zeroinitializer, 4i32 %b', '4i32'],
  ['fcmlt', '4float', 'fcmp olt 4float %a, zeroinitializer; sext 4i1 %t0 to 4i32', '4i32'],
  ['cmtst', '8i16 8i16', 'and 8i16 %a, %b; icmp ne 8i16 %t0, zeroinitializer; sext 8i1 %t1 to 8i16', '8i16'],
  ['scvtf scvtf fmul', '4i32 4i32', `sitofp 4i32 %a to 4float; sitofp 4i32 %b to 4float; shufflevector 4float %t1, 4float poison, ${mask([3, 3, 3, 3])}; fmul 4float %t2, %t0`, '4float'],
  ['fmls', '2double 2double 2double', `fneg 2double %a; shufflevector 2double %b, 2double poison, ${mask([1, 1])}; call 2double @llvm.fma.v2f64(2double %t0, 2double %t1, 2double %c)`, '2double'],
  ['ld1r', 'i16', `insertelement 8i16 poison, i16 %a, i64 0; shufflevector 8i16 %t0, 8i16 poison, 8i32 zeroinitializer`, '8i16'],
  ['ld1', 'i8 16i8', 'insertelement 16i8 %b, i8 %a, i64 9', '16i8'],
  ['st1', '8i16', 'extractelement 8i16 %a, i64 5', 'i16'],
  ['ld2 add', '32i8', `shufflevector 32i8 %a, 32i8 poison, ${mask(upTo(16).map((lane) => 2 * lane))}; shufflevector 32i8 %a, 32i8 poison, ${mask(upTo(16).map((lane) => 2 * lane + 1))}; add 16i8 %t0, %t1`, '16i8'],
];

function mnemonicsIn(assembly: string): string {
  const all = [...assembly.matchAll(/^\t([a-z]\w*)( [^\n]*)?$/gm)];
  return all
    .filter(([, mnemonic, operands]) => /\bv\d/.test(operands ?? '') && !mnemonic.endsWith('mov'))
    .map(([, mnemonic]) => mnemonic)
    .join(' ');
}

test("each pattern takes its own instructions, and gives what clang's does", () => {
  const cases = PATTERNS.map(([, types, statements, result]) => caseOf(types, statements, result));
  const { differing, functions } = runBesideClang(cases, colouring);
  expect(differing).toEqual([]);
  expect(functions.map(mnemonicsIn)).toEqual(PATTERNS.map(([mnemonics]) => mnemonics));
});

function randomShuffle() {
  const bits = random.pick([8, 16, 32, 64]);
  const count = random.pick([128, 128, Math.max(64, bits * 2)]) / bits;
  const start = random.below(count);
  const shape = random.pick([
    () => random.below(2 * count),
    () => random.below(count),
    (lane) => lane,
    (lane) => start + lane,
    (lane) => (2 * lane + (start & 1)) % (2 * count),
    (lane) => (lane & 1) * count + (lane >> 1) + (start & 1) * (count / 2),
    (lane) => (lane & 1) * count + (lane & ~1) + (start & 1),
    (lane) => lane ^ start,
  ]);
  const lanes = upTo(count).map((lane) => (random.below(2 * count) === 0 ? random.below(2 * count) : shape(lane)));
  const type = `${count}i${bits}`;
  const [left, right] = random.pick([
    ['%a', '%b'],
    ['%b', '%a'],
    ['%a', 'zeroinitializer'],
  ]);
  return caseOf(`${type} ${type}`, `shufflevector ${type} ${left}, ${type} ${right}, ${mask(lanes)}`, type);
}

function randomConstant() {
  const bits = random.pick([8, 16, 32, 64]);
  const byte = BigInt(random.below(256));
  const shifted = byte << BigInt(8 * random.below(bits / 8));
  const float = new DataView(new ArrayBuffer(8));
  const value = ((16 + random.below(17)) / 16) * 2 ** (random.below(10) - 4) * random.pick([1, -1]);
  if (bits === 64) float.setFloat64(0, value, true);
  else float.setFloat32(0, value, true);
  const byteMask = BigInt(
    `0x${upTo(8)
      .map(() => random.pick(['00', 'ff']))
      .join('')}`,
  );
  const lane = BigInt.asIntN(bits, random.pick([shifted, ~shifted, byte * 77n, byteMask, float.getBigInt64(0, true)]));
  const count = 128 / bits;
  const filled = random.pick([count, count / 2]);
  const lanes = upTo(count).map((at) => `i${bits} ${at < filled ? lane : 0}`);
  return caseOf(`${count}i${bits}`, `xor ${count}i${bits} %a, <${lanes.join(', ')}>`, `${count}i${bits}`);
}

test("random shuffles and constants give what clang's do", () => {
  const cases = [...upTo(300).map(randomShuffle), ...upTo(200).map(randomConstant)];
  expect(runBesideClang(cases, colouring).differing).toEqual([]);
}, 30_000);
