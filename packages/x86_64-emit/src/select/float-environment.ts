/** The exception flags and the rounding mode. The x87 and SSE units each have a mode, and C keeps the two alike. */
import { Constraint } from '@placement/contracts';
import type { FloatType, Intrinsic } from '@placement/ir';
import { memoryInFrame } from '../code.js';
import { RAX, RCX } from '../machine.js';
import { FLOAT_SIGNALLING_COMPARE } from '../operations.js';
import { registerOf } from './constants.js';
import { type Context, plain, sequence } from './forms.js';

// Tables of four two-bit entries. The processor counts nearest, down, up, zero; C counts zero, nearest, up, down.
const TO_C = 0b00_10_11_01;
const FROM_C = 0b01_10_00_11;

/** Puts the entry for the two lowest bits of `ecx` in `eax`. */
function lookUp(table: number): string[] {
  return ['andl $3,%ecx', 'addl %ecx,%ecx', `movl $${table},%eax`, 'shrl %cl,%eax', 'andl $3,%eax'];
}

export function selectRaiseUnordered(context: Context, { arguments: inputs }: Intrinsic): void {
  const [left, right] = inputs.map((input) => registerOf(context, input));
  const operation = FLOAT_SIGNALLING_COMPARE[context.typeOf(inputs[0]) as FloatType];
  context.code
    .emit(plain(operation, right, 1, left, 0))
    .use(left)
    .use(right);
}

export function selectGetRounding(context: Context, { name, results: [result] }: Intrinsic): void {
  const memory = memoryInFrame(context.frame.addLocal(2, 2));
  const code = sequence(name, (names) => {
    const control = names.argument(memory, 0);
    return [`fnstcw ${control}`, `movzwl ${control},%ecx`, 'shrl $10,%ecx', ...lookUp(TO_C)];
  });
  context.code.emit(code).def(context.valueOf(result), Constraint.Fixed, RAX).clobber(RCX);
}

export function selectSetRounding(context: Context, { name, arguments: [input] }: Intrinsic): void {
  const mode = registerOf(context, input);
  const memory = memoryInFrame(context.frame.addLocal(4, 4));
  const code = sequence(name, (names) => {
    const control = names.argument(memory, 0);
    const setAtBit = (bit: number, store: string, load: string): string[] => [
      `${store} ${control}`,
      `andl $${~(3 << bit)},${control}`,
      `imull $${1 << bit},%eax,%ecx`,
      `orl %ecx,${control}`,
      `${load} ${control}`,
    ];
    return [...lookUp(FROM_C), ...setAtBit(10, 'fnstcw', 'fldcw'), ...setAtBit(13, 'stmxcsr', 'ldmxcsr')];
  });
  context.code.emit(code).use(mode, Constraint.Fixed, RCX).clobber(RAX).clobber(RCX);
}
