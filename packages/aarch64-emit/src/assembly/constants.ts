/** The constraints that take a constant. */
import { bitsOf, type Constant } from '@placement/ir';
import { type Argument, immediate, symbol } from '@placement/machine-ir';
import type { AssemblyContext } from '@placement/select';
import { isArithmeticImmediate, isLogicalImmediate, moveWide } from '../immediates.js';
import { W, X, ZR } from '../opcodes/operands.js';

const ANY_INTEGER = ['i', 'n', 'X', 'g'];
const ANY_SYMBOL = ['i', 's', 'S', 'Ush', 'X', 'g'];
const ZERO = ['z', 'Z'];

/** These take the bits as they are, and `J`, like the codes that take any integer, reads them as signed. */
const TESTS = new Map<string, (value: bigint) => boolean>([
  ['I', (value) => isArithmeticImmediate(Number(value))],
  ['J', (value) => isArithmeticImmediate(Number(-value))],
  ['K', (value) => value <= 0xffffffffn && isLogicalImmediate(value, 32)],
  ['L', (value) => isLogicalImmediate(value, 64)],
  ['M', (value) => value <= 0xffffffffn && moveWide(ZR, value, W).length === 1],
  ['N', (value) => moveWide(ZR, value, X).length === 1],
]);

export function takesOnlyConstants(code: string): boolean {
  return code === 'Y' || TESTS.has(code) || [ANY_INTEGER, ANY_SYMBOL, ZERO].some((codes) => codes.includes(code));
}

export function constantOf(code: string, constant: Constant, { assembly }: AssemblyContext): Argument | undefined {
  if (constant.kind === 'symbol' || constant.kind === 'blockAddress') {
    return ANY_SYMBOL.includes(code) ? symbol(assembly.expressionOf(constant)) : undefined;
  }
  if (constant.kind === 'float') {
    if (constant.bits !== 0n) return undefined;
    return code === 'Y' ? immediate(0) : ZERO.includes(code) ? ZR : undefined;
  }
  if (constant.kind !== 'integer') return undefined;
  if (ZERO.includes(code)) return constant.value === 0n ? ZR : undefined;
  const bits = bitsOf(constant.type);
  const signed = bits === 1 ? BigInt.asUintN(1, constant.value) : BigInt.asIntN(bits, constant.value);
  if (ANY_INTEGER.includes(code)) return immediate(signed);
  const value = code === 'J' ? signed : BigInt.asUintN(bits, constant.value);
  return TESTS.get(code)?.(value) === true ? immediate(value) : undefined;
}
