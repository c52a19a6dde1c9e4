import { NONE } from '@placement/contracts';
import { float, Op, SsaFunction } from '@placement/ir';
import { foldBinary, foldConvert } from './fold.js';

test('an operation that takes or gives a denormal number is left to the processor, which may flush it', () => {
  const ssa = new SsaFunction({});
  const constant = (type, value) => ssa.constant(float(type, value));
  const product = (left, right) => foldBinary(ssa, Op.Fmul, constant('f32', left), constant('f32', right));
  expect(product(2 ** -125, 0.5)).toBe(constant('f32', 2 ** -126));
  expect([product(2 ** -126, 0.5), product(2 ** -127, 4)]).toEqual([NONE, NONE]);
  expect(foldConvert(ssa, Op.Fpext, constant('f32', 2 ** -127), 'f64')).toBe(NONE);
  expect(foldConvert(ssa, Op.Fptrunc, constant('f64', 2 ** -127), 'f32')).toBe(NONE);
});
