import { newBytes, newIntegers, newReals } from './slabs.js';

test('each array is all zeros and has its bytes to itself, whatever its size and its neighbours', () => {
  const arrays = [];
  for (let length = 0; length < 9000; length += 1 + (length >> 4)) {
    for (const make of [newBytes, newReals, newIntegers]) {
      const array = make(length);
      expect([array.length, array.every((entry) => entry === 0)]).toEqual([length, true]);
      arrays.push(array.fill(1 + (arrays.length % 255)));
    }
  }
  expect(arrays.filter((array, index) => array.some((entry) => entry !== 1 + (index % 255)))).toEqual([]);
});

test('arrays are still made after a caller has transferred a buffer', () => {
  const { buffer } = newIntegers(100);
  structuredClone(buffer, { transfer: [buffer] });
  expect([buffer.byteLength, newIntegers(100).length]).toEqual([0, 100]);
});
