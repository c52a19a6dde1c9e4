/** An operand of assembly fits one register. These turn LLVM's other types into those that do, and back. */
import { bitsOf, integerType, isInteger, isLocal, Op, type SsaOperand, type Type } from '@placement/ir';
import { regroup } from '../function/bits.js';
import type { Emitter } from '../function/emitter.js';
import type { Value } from '../function/value.js';
import { portableTypeOf, powerOfTwoAtLeast, type LlvmType } from '../syntax/types.js';

export interface Carrier {
  readonly type: Type;
  readonly codes: readonly string[];
}

const FLOAT_OF_WIDTH: Readonly<Partial<Record<number, Type>>> = { 32: 'f32', 64: 'f64', 128: 'f128' };
const VECTOR_REGISTER = /^(?:[vwxy]|Y[iz]|\{(?:xmm|[qv])\d+\})$/;

/** There are two for x86_64's pair `A`, and else one. */
export function carriersOf(emit: Emitter, type: LlvmType, codes: readonly string[]): Carrier[] {
  const part = portableTypeOf(type);
  if (part !== undefined) {
    if (type.kind === 'scalar' && !isInteger(part)) return [{ type: part, codes }];
    const bits = bitsOf(part);
    const isInVectorRegister =
      type.kind === 'vector' || (bits > 64 && codes.some((code) => VECTOR_REGISTER.test(code)));
    const float = isInVectorRegister ? FLOAT_OF_WIDTH[bits] : undefined;
    if (float !== undefined) return [{ type: float, codes }];
    if (bits <= 64) return [{ type: integerType(powerOfTwoAtLeast(Math.max(bits, 8))), codes }];
    if (bits === 128 && codes.includes('A')) return ['{ax}', '{dx}'].map((code) => ({ type: 'i64', codes: [code] }));
  }
  throw emit.error(`an operand of type ${type.name} is not supported under the constraint \`${codes.join('')}\``);
}

export function toCarriers(emit: Emitter, { type, parts }: Value, carriers: readonly Carrier[]): SsaOperand[] {
  const [{ type: carrier }] = carriers;
  if (type.kind !== 'scalar' || !isInteger(carrier) || carriers.length > 1) {
    return regroup(emit, parts, carrier, carriers.length);
  }
  return [
    addressBehind(emit, parts[0]) ?? emit.resize(parts[0], bitsOf(carrier), type.scalar === 'i1' ? Op.Zext : Op.Sext),
  ];
}

/** `"i"((long)&x)` is a constant, though reading the statement has made a step of its cast. */
function addressBehind({ ssa, latest, position }: Emitter, value: SsaOperand): SsaOperand | undefined {
  for (let step = latest; step >= 0 && ssa.positionOf(step) === position; step--) {
    if (ssa.result(step) === value && ssa.opOf(step) === Op.Bitcast && !isLocal(ssa.inputOf(step)))
      return ssa.inputOf(step);
  }
  return undefined;
}

export function fromCarriers(emit: Emitter, carried: readonly SsaOperand[], type: LlvmType): Value {
  return { type, parts: regroup(emit, carried, portableTypeOf(type) ?? 'ptr', 1) };
}
