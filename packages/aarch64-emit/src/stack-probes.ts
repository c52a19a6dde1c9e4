import { PROBE_INTERVAL } from '@placement/lowering';

/** AAPCS64 lets a function that probes leave this much of its frame untouched when it makes a call. */
export const UNPROBED = 1024;

const PROBE = 'ldr xzr, [sp]';

/** Lowers the stack pointer to x16, and reads from each page on the way. It changes the flags. */
export const PROBE_DOWN_TO_X16: readonly string[] = [
  `1: ${PROBE}`,
  `sub sp, sp, #${PROBE_INTERVAL}`,
  'cmp sp, x16',
  'b.hi 1b',
  'mov sp, x16',
  PROBE,
];
