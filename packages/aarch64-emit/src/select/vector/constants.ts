/** The vector constants that need no memory. */
import { splatOf } from '@placement/ir';
import { type Argument, immediate, Line } from '@placement/machine-ir';
import { moveWide } from '../../immediates.js';
import { W, X, X16 } from '../../opcodes/operands.js';
import { half, type Lanes } from '../../opcodes/vector/lanes.js';
import { DUP, MOVE_BYTE, MOVE_FLOAT, MOVE_MASK } from '../../opcodes/vector/table.js';

/** One or two lines that set the register, and may overwrite x16. Undefined if there are none. */
export function buildVector(target: Argument, bits: bigint): Line[] | undefined {
  // An instruction on the low half clears the high one.
  const isWhole = bits >> 64n !== 0n;
  let byWayOfInteger: Line[] | undefined;
  for (const laneBits of [64, 32, 16, 8]) {
    const lane = splatOf(isWhole ? bits : bits | (bits << 64n), laneBits);
    if (lane === undefined) break;
    const lanes = half(laneBits, isWhole);
    const line = immediateLine(target, lanes, lane);
    if (line !== undefined) return [line];
    const moves = moveWide(X16, lane, laneBits === 64 ? X : W);
    if (moves.length > 1 || (laneBits === 64 && !isWhole)) continue;
    byWayOfInteger = [...moves, new Line(DUP(lanes), [target, X16])];
  }
  return byWayOfInteger;
}

function immediateLine(target: Argument, lanes: Lanes, lane: bigint): Line | undefined {
  const { bits, q } = lanes;
  if (bits === 64 && (lane & 0x0101010101010101n) * 255n === lane) {
    return new Line(MOVE_MASK(lanes), [target, immediate(lane)]);
  }
  for (let shift = 0; bits < 64 && shift < bits; shift += 8) {
    for (const mnemonic of ['movi', 'mvni'] as const) {
      const value = mnemonic === 'movi' ? lane : BigInt.asUintN(bits, ~lane);
      const byte = (value >> BigInt(shift)) & 255n;
      if (byte << BigInt(shift) === value)
        return new Line(MOVE_BYTE(mnemonic)(lanes, shift), [target, immediate(byte)]);
    }
  }
  const byte = bits === 32 || (bits === 64 && q === 1) ? floatByte(lane, bits) : undefined;
  return byte === undefined ? undefined : new Line(MOVE_FLOAT(lanes, byte), [target]);
}

/** `fmov` takes a float that is the sign, a bit that is inverted once and then repeated, six more, and zeros. */
function floatByte(lane: bigint, bits: number): number | undefined {
  const repeats = bits === 32 ? 5 : 8;
  const zeros = bits - repeats - 8;
  if (BigInt.asUintN(zeros, lane) !== 0n) return undefined;
  const top = Number(lane >> BigInt(zeros));
  const middle = (top >> 6) & ((2 << repeats) - 1);
  if (middle !== 1 << repeats && middle !== (1 << repeats) - 1) return undefined;
  return ((top >> (repeats + 7)) << 7) | (top & 127);
}
