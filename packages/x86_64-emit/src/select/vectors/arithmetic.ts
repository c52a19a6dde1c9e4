import { signsOf } from './masks.js';
import { sumOfPairs } from './narrow-arithmetic.js';
import { liesWithin } from './ranges.js';
import { LETTERS, type SelectVector, type VectorSelectors } from './writer.js';

const ofFloats =
  (stem: 'add' | 'sub' | 'mul' | 'div'): SelectVector =>
  (writer, { bits, inputs }) =>
    writer.binary(`${stem}${bits === 32 ? 'ps' : 'pd'}`, inputs[0], inputs[1]);

/** For bytes and words. */
const ofNarrowLanes =
  (stem: `p${'add' | 'sub'}${'s' | 'us'}` | 'pavg'): SelectVector =>
  (writer, { bits, inputs }) =>
    writer.binary(`${stem}${bits === 8 ? 'b' : 'w'}`, inputs[0], inputs[1]);

export const ARITHMETIC: VectorSelectors = {
  add: (writer, { bits, inputs }) =>
    (bits === 32 ? sumOfPairs(writer, inputs) : undefined) ??
    writer.binary(`padd${LETTERS[bits]}`, inputs[0], inputs[1]),
  sub: (writer, { bits, inputs }) => writer.binary(`psub${LETTERS[bits]}`, inputs[0], inputs[1]),
  sadd_sat: ofNarrowLanes('padds'),
  uadd_sat: ofNarrowLanes('paddus'),
  uavg: ofNarrowLanes('pavg'),
  ssub_sat: ofNarrowLanes('psubs'),
  usub_sat: ofNarrowLanes('psubus'),
  abs(writer, { bits, inputs: [input] }) {
    const subtract = `psub${LETTERS[bits]}` as const;
    if (bits === 8) return writer.binary('pminub', writer.binary(subtract, writer.zero, input), input);
    if (bits === 16 || liesWithin(writer, input, bits, -0x7fff, 0x7fff)) {
      return writer.binary('pmaxsw', writer.binary(subtract, writer.zero, input), input);
    }
    const signs = signsOf(writer, input, bits);
    return writer.binary(subtract, writer.binary('pxor', input, signs), signs);
  },
  fadd: ofFloats('add'),
  fsub: ofFloats('sub'),
  fmul: ofFloats('mul'),
  fdiv: ofFloats('div'),
  sqrt: (writer, { bits, inputs }) => writer.unary(bits === 32 ? 'sqrtps' : 'sqrtpd', inputs[0]),
};
