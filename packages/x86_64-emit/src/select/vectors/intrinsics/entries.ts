/** What the entries of the table are made of. */
import { Constraint } from '@placement/contracts';
import type { LocalId } from '@placement/ir';
import { memoryAtRegister, operand } from '@placement/machine-ir';
import { RDI } from '../../../registers.js';
import { type Binary, MASKED_HALF_STORE, MASKED_STORE, type Unary } from '../../../opcodes/sse.js';
import { registerOf } from '../../constants.js';
import { gatherSigns } from '../lanes.js';
import type { LaneBits, Vector, VectorWriter } from '../writer.js';

type Selecting<Result> = (writer: VectorWriter, inputs: readonly Vector[], result: LocalId) => Result;
/** It gives the result if that is a vector, and else defines it. */
export type Select = Selecting<Vector> | Selecting<void>;

export const [XMM_PAIR, MMX_PAIR] = ['x x > x', 'm m > m'];

export type Add = (name: string, shape: string, select: Select) => void;

export const binary =
  (mnemonic: Binary): Select =>
  (writer, [left, right]) =>
    writer.binary(mnemonic, left, right);
export const unary =
  (mnemonic: Unary): Select =>
  (writer, [input]) =>
    writer.unary(mnemonic, input);
export const signs =
  (bits: LaneBits): Select =>
  (writer, [input], result) =>
    gatherSigns(writer, result, input, bits);

export function constantOf({ selection }: VectorWriter, input: Vector): number {
  const value = selection.ssa.numberOf(input.operand);
  if (value !== undefined) return value & 0xff;
  throw selection.refusal(
    `the last argument of \`${selection.ssa.targetIntrinsicOf(selection.step)}\` must be a constant`,
  );
}

export function maskedStore(size: 8 | 16): Select {
  return (writer, [data, mask, address]) => {
    const { selection } = writer;
    const row = size === 8 ? MASKED_HALF_STORE : MASKED_STORE;
    const values = [writer.register(data), writer.register(mask), registerOf(selection, address.operand)];
    const code = selection.code.begin(row.name).use(values[0]).use(values[1]).use(values[2], Constraint.Fixed, RDI);
    code.line(row, operand(0), operand(1), operand(2), memoryAtRegister(RDI));
  };
}
