import { colouring } from '@placement/colouring';
import { createContrarian } from '@placement/contrarian';
import { greedy } from '@placement/greedy';
import { linearScan } from '@placement/linear-scan';
import { ssaColouring } from '@placement/ssa-colouring';
import { randomCutter } from '@placement/testing';

/** Each allocator, made for a seed. */
export const allocators = {
  'linear-scan': () => linearScan,
  colouring: () => colouring,
  greedy: () => greedy,
  contrarian: (seed) => createContrarian({ seed }),
  'random cutter': randomCutter,
  'ssa-colouring': () => ssaColouring,
};
