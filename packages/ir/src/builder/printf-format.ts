import type { Type } from '../types.js';

/** The functions of the C library whose last fixed parameter is such a format. */
export const PRINTF_FAMILY = ['printf', 'fprintf', 'dprintf', 'sprintf', 'snprintf', 'asprintf', 'syslog'];

const CONVERSION = /%[-+ #0'I]*(\*|\d*)(?:\.(\*|\d*))?(?:hh?|ll?|[jzt])?(.?)/gs;

/**
 * The type in which a plain number reaches each conversion, as far as the format is understood. An `i64` suits each
 * integer and pointer, since both targets give any extra argument eight bytes, with the low ones first.
 */
export function typesReadBy(format: string): Type[] {
  const types: Type[] = [];
  for (const [, width, precision, letter] of format.matchAll(CONVERSION)) {
    if (letter === '%') continue;
    if (!/[diouxXbBcspnaAeEfFgG]/.test(letter)) break;
    for (const part of [width, precision]) if (part === '*') types.push('i64');
    types.push(/[aefg]/i.test(letter) ? 'f64' : 'i64');
  }
  return types;
}
