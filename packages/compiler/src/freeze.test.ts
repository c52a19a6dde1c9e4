import { importLlvm } from '@placement/llvm-import';
import { compile } from './compile.js';
import { EACH_WAY, outputOfAssembly } from './run.test-support.js';

/** Each leaves `%some` undefined, at least in lane 2. */
const VECTORS = [
  '%some = shufflevector <4 x i32> %v, <4 x i32> %v, <4 x i32> <i32 1, i32 poison, i32 poison, i32 poison>',
  '%some = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 1, i32 4, i32 5, i32 6>',
];

const SCALARS = [
  '%some = add i32 poison, 0',
  'br label %next\nnext:\n%some = phi i32 [ undef, %0 ]',
  '%room = alloca [2 x i32]\n%at = getelementptr i8, ptr %room, i64 4\n%some = load i32, ptr %at',
  '%some = extractelement <4 x i32> poison, i64 2',
  '%some = extractelement <4 x i32> %v, i64 9',
];

/** Each reads `%f` twice. A call of `same` leaves something new in the registers. */
const BODIES = [
  ...VECTORS.map(
    (start) => `${start}
      %f = freeze <4 x i32> %some
      store volatile <4 x i32> %f, ptr @lanes
      %first = load volatile i32, ptr getelementptr (i8, ptr @lanes, i64 8)
      %spread = shufflevector <4 x i32> %f, <4 x i32> poison, <4 x i32> <i32 0, i32 2, i32 2, i32 2>
      store volatile <4 x i32> %spread, ptr @lanes
      %second = load volatile i32, ptr getelementptr (i8, ptr @lanes, i64 4)`,
  ),
  ...SCALARS.map(
    (start) => `${start}
      %f = freeze i32 %some
      %first = call i32 @same(i32 %f, i32 7)
      call i32 @same(i32 %first, i32 6)
      call i32 @same(i32 12345, i32 6)
      %second = call i32 @same(i32 %f, i32 8)`,
  ),
];

const definition = (body: string, index: number) => `
  define i1 @agrees${index}(<4 x i32> %v) {
    ${body}
    %agree = icmp eq i32 %first, %second
    ret i1 %agree
  }`;

const trial = (_: string, index: number) => `
  call i32 @same(i32 ${index + 100}, i32 1)
  %agree${index} = call i1 @agrees${index}(<4 x i32> <i32 11, i32 12, i32 13, i32 14>)
  %digit${index} = select i1 %agree${index}, i32 49, i32 48
  call i32 @putchar(i32 %digit${index})`;

const TEXT = `
  @lanes = global <4 x i32> zeroinitializer
  declare i32 @putchar(i32)
  define i32 @same(i32 %x, i32 %other) {
    store volatile i32 %other, ptr @lanes
    ret i32 %x
  }
  ${BODIES.map(definition).join('\n')}
  define i32 @main() {
    ${BODIES.map(trial).join('')}
    ret i32 0
  }`;

test.each(EACH_WAY.filter(({ profile }) => profile === 'debug' || profile === 'release'))(
  'each use of a frozen value sees the same bits (%o)',
  (configuration) => {
    const { assembly } = compile(importLlvm({ file: 'a.ll', text: TEXT }), configuration);
    expect(outputOfAssembly(assembly, configuration.target)).toBe('1'.repeat(BODIES.length));
  },
);
