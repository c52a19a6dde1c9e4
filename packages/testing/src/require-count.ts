/** A count that is no number would make a test that tries nothing, and passes. */
export function requireCount(name: string, count: number, least: 0 | 1 = 1): void {
  if (Number.isInteger(count) && count >= least) return;
  throw new RangeError(`${name} must be ${least === 0 ? 'an integer from 0' : 'a positive integer'}, not ${count}`);
}
