import { createSsaColouring } from './index.js';

test.each([-1, NaN, Infinity])('a setting of %d is refused by name', (storeBias) => {
  expect(() => createSsaColouring({ storeBias })).toThrow('storeBias');
});
