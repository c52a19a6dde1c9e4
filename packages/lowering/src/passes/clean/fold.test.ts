import { float } from '@placement/ir';
import { foldBinary, foldConvert } from './fold.js';

test('an operation that takes or gives a denormal number is left to the processor, which may flush it', () => {
  const product = (left, right) => foldBinary('fmul', 'f32', float('f32', left), float('f32', right));
  expect(product(2 ** -125, 0.5)).toEqual(float('f32', 2 ** -126));
  expect([product(2 ** -126, 0.5), product(2 ** -127, 4)]).toEqual([undefined, undefined]);
  expect(foldConvert('fpext', float('f32', 2 ** -127), 'f64')).toBeUndefined();
  expect(foldConvert('fptrunc', float('f64', 2 ** -127), 'f32')).toBeUndefined();
});
