/** What the shape check and the validator both ask, as a module in columns never meets the first. */

export const ALIGNMENT_RULE = 'an alignment is a power of two, at most 2^32';
export const LINKER_NAME_RULE = 'a name for the linker is not empty, and holds no zero byte';

export function isAlignment(value: unknown): boolean {
  return typeof value === 'number' && value >= 1 && value <= 2 ** 32 && 2 ** Math.round(Math.log2(value)) === value;
}

export function isLinkerName(name: string): boolean {
  return name !== '' && !name.includes('\0');
}
