import { bitsOf, type Intrinsic, type IntrinsicName, type Type } from '@placement/ir';
import { integerOf } from '@placement/lowering';
import { def, type Register, use } from '../code.js';
import { shiftCount } from './bitwise.js';
import { register } from './values.js';
import type { Writer } from './writer.js';

/** Those that are one instruction, with the same operands in the same order. */
const INTEGER_MNEMONICS = { ctlz: 'clz', ctlz_nonzero: 'clz', bswap: 'rev', bitreverse: 'rbit' };
const FLOAT_MNEMONICS = {
  ...{ fneg: 'fneg', fabs: 'fabs', sqrt: 'fsqrt', fmin: 'fminnm', fmax: 'fmaxnm', fma: 'fmadd' },
  ...{ floor: 'frintm', ceil: 'frintp', ftrunc: 'frintz', round: 'frinta', rint: 'frintx' },
  ...{ roundeven: 'frintn', nearbyint: 'frinti', lround: 'fcvtas', fminimum: 'fmin', fmaximum: 'fmax' },
};
const MNEMONICS: Partial<Record<IntrinsicName, string>> = { ...INTEGER_MNEMONICS, ...FLOAT_MNEMONICS };
const INTEGER_SEQUENCES = ['cttz', 'cttz_nonzero', 'ctpop', 'abs', 'fshl', 'fshr'];

const onTypes = (names: string[], types: readonly Type[]): Partial<Record<IntrinsicName, readonly Type[]>> =>
  Object.fromEntries(names.map((name) => [name, types]));

export const NATIVE_INTRINSICS = {
  ...onTypes([...Object.keys(INTEGER_MNEMONICS), ...INTEGER_SEQUENCES], ['i32', 'i64']),
  ...onTypes([...Object.keys(FLOAT_MNEMONICS), 'lrint'], ['f32', 'f64']),
};

export function selectArithmeticIntrinsic(writer: Writer, intrinsic: Intrinsic): void {
  const { name, arguments: inputs } = intrinsic;
  if (name === 'umul_wide' || name === 'smul_wide') return selectWideProduct(writer, intrinsic);
  const result = writer.result(intrinsic.results[0]);
  if (name === 'fshl' || name === 'fshr') return selectFunnelShift(writer, result, intrinsic);
  const sources = inputs.map((input) => register(writer, input));
  switch (name) {
    case 'cttz':
    case 'cttz_nonzero':
      return writer.emit('clz', result, writer.compute(result.view, 'rbit', sources[0]));
    case 'ctpop':
      return selectPopulationCount(writer, result, sources[0]);
    case 'abs':
      writer.emit('cmp', sources[0], '#0');
      return writer.emit('cneg', result, sources[0], 'mi');
    case 'lrint': {
      const rounded = writer.temporary(writer.typeOf(inputs[0]));
      writer.emit('frintx', def(rounded, sources[0].view), sources[0]);
      return writer.emit('fcvtzs', result, use(rounded, sources[0].view));
    }
    default: {
      const mnemonic = MNEMONICS[name];
      if (mnemonic === undefined) throw writer.refusal(`AArch64 has no instruction for \`${name}\``);
      return writer.emit(mnemonic, result, ...sources);
    }
  }
}

function selectWideProduct(writer: Writer, { name, results: [low, high], arguments: inputs }: Intrinsic): void {
  const factors = inputs.map((input) => register(writer, input));
  if (writer.isNeeded(high)) writer.emit(name === 'umul_wide' ? 'umulh' : 'smulh', writer.result(high), ...factors);
  if (writer.isNeeded(low)) writer.emit('mul', writer.result(low), ...factors);
}

/** Only the vector unit counts bits, a byte at a time. */
function selectPopulationCount(writer: Writer, result: Register, source: Register): void {
  const [bytes, counts, total] = [writer.temporary('f64'), writer.temporary('f64'), writer.temporary('f64')];
  writer.emit('fmov', def(bytes, source.view === 'x' ? 'd' : 's'), source);
  writer.emit('cnt', def(counts, 'v8'), use(bytes, 'v8'));
  writer.emit('addv', def(total, 'b'), use(counts, 'v8'));
  writer.emit('fmov', def(result.value, 'w'), use(total, 's'));
}

function selectFunnelShift(writer: Writer, result: Register, { name, arguments: [high, low, count] }: Intrinsic): void {
  const { view } = result;
  const [upper, lower] = [register(writer, high), register(writer, low)];
  const width = bitsOf(writer.typeOf(high));
  const constant = integerOf(count);
  if (constant !== undefined) {
    const places = Number(constant & BigInt(width - 1));
    if (name === 'fshl' && places === 0) return writer.emit('mov', result, upper);
    return writer.emit('extr', result, upper, lower, `#${name === 'fshl' ? width - places : places}`);
  }
  const places = shiftCount(writer, count, result);
  if (high === low)
    return writer.emit('ror', result, upper, name === 'fshl' ? writer.compute(view, 'neg', places) : places);
  // The other half shifts by the width less the count, in two steps, since that may be the whole width.
  const [along, against, main, other] = name === 'fshl' ? ['lsl', 'lsr', upper, lower] : ['lsr', 'lsl', lower, upper];
  const stepped = writer.compute(view, against, other, '#1');
  const rest = writer.compute(view, against, stepped, writer.compute(view, 'mvn', places));
  writer.emit('orr', result, writer.compute(view, along, main, places), rest);
}
