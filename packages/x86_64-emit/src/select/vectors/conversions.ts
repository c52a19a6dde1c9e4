/** Between lanes of different widths, and between integers and floats. */
import { computeNarrow } from './narrow-arithmetic.js';
import { isNonNegative, liesWithin } from './ranges.js';
import { inBytes } from './shuffle-steps.js';
import { shuffle, spread, UNPACKED } from './shuffles.js';
import type { LaneBits, SelectVector, Vector, VectorSelectors, VectorStep, VectorWriter } from './writer.js';

/** The bits of these floats. */
const TWO_TO_THE_16 = 0x4780_0000;
const TWO_TO_THE_31 = 0x4f00_0000;

export const CONVERSIONS: VectorSelectors = {
  zext_low: zeroExtension('l'),
  zext_high: zeroExtension('h'),
  sext_low: signExtension('l'),
  sext_high: signExtension('h'),
  trunc_pair: selectTruncation,
  sitofp: (writer, { inputs }) => writer.unary('cvtdq2ps', inputs[0]),
  uitofp(writer, { inputs: [input] }) {
    if (isNonNegative(writer, input, 32)) return writer.unary('cvtdq2ps', input);
    // Both halves are exact, so only their sum is rounded.
    const high = writer.binary(
      'mulps',
      writer.unary('cvtdq2ps', writer.shift('psrld', input, 16)),
      writer.splat(TWO_TO_THE_16, 32),
    );
    return writer.binary(
      'addps',
      high,
      writer.unary('cvtdq2ps', writer.binary('pand', input, writer.splat(0xffff, 32))),
    );
  },
  fptosi: (writer, { inputs }) => writer.unary('cvttps2dq', inputs[0]),
  fptoui(writer, { inputs: [input] }) {
    // What is too large for a signed lane gives just the top bit.
    const small = writer.unary('cvttps2dq', input);
    const rest = writer.unary('cvttps2dq', writer.binary('subps', input, writer.splat(TWO_TO_THE_31, 32)));
    return writer.binary('por', writer.binary('pand', rest, writer.shift('psrad', small, 31)), small);
  },
  sitofp_low: (writer, { inputs }) => writer.unary('cvtdq2pd', inputs[0]),
  fptosi_low: (writer, { inputs }) => writer.unary('cvttpd2dq', inputs[0]),
  fpext_low: (writer, { inputs }) => writer.unary('cvtps2pd', inputs[0]),
  fptrunc_pair(writer, { inputs: [low, high] }) {
    const first = writer.unary('cvtpd2ps', low);
    return writer.isUndefined(high) ? first : writer.binary('unpcklpd', first, writer.unary('cvtpd2ps', high));
  },
};

function zeroExtension(half: 'l' | 'h'): SelectVector {
  return (writer, { bits, inputs }) => spread(writer, inputs[0], bits, half, 'zeros above');
}

/** Puts each lane at the top of a wider one, and shifts it down. */
function signExtension(half: 'l' | 'h'): SelectVector {
  return (writer, { bits, inputs: [input] }) => {
    const unpack = `punpck${half}${UNPACKED[bits]}` as const;
    if (liesWithin(writer, input, bits, -1, 0)) return writer.binary(unpack, input, input);
    if (isNonNegative(writer, input, bits)) return spread(writer, input, bits, half, 'zeros above');
    if (bits === 32) return writer.binary(unpack, input, writer.binary('pcmpgtd', writer.zero, input));
    const [low, high] = bits === 16 ? [writer.match(input, 'sext_low', 8), writer.match(input, 'sext_high', 8)] : [];
    const bytes = (low ?? high)?.[0];
    const source =
      bytes === undefined ? input : writer.binary(low === undefined ? 'punpckhbw' : 'punpcklbw', bytes, bytes);
    return writer.shift(
      bits === 8 ? 'psraw' : 'psrad',
      spread(writer, source, bits, half, 'at the top'),
      bytes === undefined ? bits : 24,
    );
  };
}

/** Each pack saturates, so a lane must first be brought within its bounds, unless it is known to be. */
function selectTruncation(writer: VectorWriter, { bits, inputs }: VectorStep): Vector {
  const halves = writer.isUndefined(inputs[1]) ? [inputs[0]] : inputs;
  if (bits === 64)
    return shuffle(
      writer,
      halves.map((input) => withLowHalves(writer, input)),
      inBytes(halves.length === 1 ? [0, 2, 0, 2] : [0, 2, 4, 6], 4),
    );
  const narrow = computeNarrow(writer, halves, bits === 32 ? 16 : 8);
  if (narrow !== undefined) return narrow;
  const most = bits === 32 ? 0x7fff : 0x7f;
  const fits = (input: Vector): boolean => liesWithin(writer, input, bits, ~most, most);
  if (bits === 16) {
    if (halves.every(fits))
      return pack(writer, 'packsswb', inputs, (input) => unclamped(writer, input, 16, ~most, most));
    return pack(writer, 'packuswb', inputs, (input) => {
      const wider = writer.match(input, 'trunc_pair', 32);
      return wider === undefined
        ? lowBytesOf(writer, input, 16)
        : pack(writer, 'packssdw', wider, (half) => lowBytesOf(writer, half, 32));
    });
  }
  return pack(writer, 'packssdw', inputs, (input) => {
    if (fits(input)) return unclamped(writer, input, 32, ~most, most);
    const [shifted, by] = writer.match(input, 'lshr_all', 32) ?? writer.match(input, 'ashr_all', 32) ?? [];
    const count = Number(by && writer.bitsOf(by));
    return writer.shift(
      'psrad',
      count <= 16 ? writer.shift('pslld', shifted, 16 - count) : writer.shift('pslld', input, 16),
      16,
    );
  });
}

/** The low half of a product takes one instruction. */
function withLowHalves(writer: VectorWriter, longs: Vector): Vector {
  const factors = writer.match(longs, 'mul', 64);
  return factors === undefined ? longs : writer.binary('pmuludq', factors[0], factors[1]);
}

function pack(
  writer: VectorWriter,
  mnemonic: 'packsswb' | 'packuswb' | 'packssdw',
  [low, high]: readonly Vector[],
  prepare: (input: Vector) => Vector,
): Vector {
  const first = prepare(low);
  return writer.binary(mnemonic, first, writer.isUndefined(high) ? first : prepare(high));
}

/** Lanes that give the input's low bytes when they are saturated to 0-255. */
function lowBytesOf(writer: VectorWriter, input: Vector, bits: LaneBits): Vector {
  if (liesWithin(writer, input, bits, 0, 0xff)) return unclamped(writer, input, bits, 0, 0xff);
  return writer.binary('pand', input, writer.splat(0xff, bits));
}

/** Leaves out the clamps that a pack to these bounds does anyway. */
function unclamped(writer: VectorWriter, input: Vector, bits: LaneBits, least: number, most: number): Vector {
  const step = writer.soleDefinitionOf(input);
  if (step?.bits !== bits) return input;
  const { operation, inputs } = step;
  const isCeiling = operation === 'smin' || (operation === 'umin' && isNonNegative(writer, inputs[0], bits));
  const isClamp = (isCeiling || operation === 'smax') && writer.isSplat(inputs[1], isCeiling ? most : least, bits);
  return isClamp ? unclamped(writer, inputs[0], bits, least, most) : input;
}
