import { timeTotal } from './totals.js';

const whose = { file: 'a.c', allocator: 'greedy' };

test.each([
  [[10, 2, 6], { value: 6, least: 2, most: 10, deviation: 4, samples: 3 }],
  [[9, 100, 1, 3], { value: 6, least: 1, most: 100 }],
  [[5], { value: 5, deviation: undefined }],
])('the times %j have a median and a spread', (timings, expected) => {
  expect(timeTotal(whose, 'runTime', timings)).toMatchObject(expected);
});
