/** Says which steps on vectors x86_64 selects, and sends each to its file. Lowering builds the others from them. */
import { isFloat, laneTypeOf, type StepId, type VectorForm } from '@placement/ir';
import type { Selection } from '@placement/select';
import { ARITHMETIC } from './arithmetic.js';
import { CONVERSIONS } from './conversions.js';
import { extract, gatherSigns, LANE_MOVES, sumBytes } from './lanes.js';
import { MASKS, selectCompare } from './masks.js';
import { multiply, multiplyHigh } from './products.js';
import { SHIFTS } from './shifts.js';
import { SHUFFLES } from './shuffles.js';
import { isPredicate, laneBitsOf, type VectorSelectors, VectorWriter } from './writer.js';

const SELECTORS: VectorSelectors = {
  ...ARITHMETIC,
  ...CONVERSIONS,
  ...LANE_MOVES,
  ...MASKS,
  ...SHIFTS,
  ...SHUFFLES,
  mul: (writer, { bits, inputs }) => multiply(writer, inputs[0], inputs[1], bits),
  umul_high: (writer, { bits, inputs }) => multiplyHigh(writer, inputs[0], inputs[1], bits),
};

export function selectsVector({ operation, type }: VectorForm): boolean {
  const bits = laneBitsOf(type);
  switch (operation) {
    case 'sadd_sat':
    case 'uadd_sat':
    case 'ssub_sat':
    case 'usub_sat':
    case 'uavg':
      return bits <= 16;
    case 'sitofp':
    case 'uitofp':
    case 'fptosi':
    case 'fptoui':
      return bits === 32;
    case 'mul':
      return bits !== 8;
    case 'umul_high':
      return bits === 16 || bits === 32;
    case 'reduce_add':
      return bits === 8;
    case 'extract':
    case 'sign_bits':
      return true;
    default:
      return operation in SELECTORS || isPredicate(operation);
  }
}

export function selectVector(selection: Selection, at: StepId): void {
  const { ssa } = selection;
  const writer = new VectorWriter(selection, isFloat(laneTypeOf(ssa.formOf(at).type)));
  const step = writer.stepAt(at);
  const { operation, bits, lanes, inputs } = step;
  const result = ssa.result(at);
  if (operation === 'extract') extract(writer, result, inputs[0], lanes[0], bits);
  else if (operation === 'sign_bits') gatherSigns(writer, result, inputs[0], bits);
  else if (operation === 'reduce_add') sumBytes(writer, result, inputs[0]);
  else writer.define(result, (SELECTORS[operation] ?? selectCompare)(writer, step));
}
