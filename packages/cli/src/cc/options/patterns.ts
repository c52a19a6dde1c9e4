/** Matches a whole word against regular expressions that have spaces between them. */
export function anyOf(...lines: string[]): RegExp {
  return new RegExp(`^(?:${lines.join(' ').replaceAll(' ', '|')})$`, 's');
}

/** The pattern for `-fNAME` and `-fno-NAME`, or the like for another prefix, over each of these names. */
export function switches(prefix: string, ...names: string[]): string {
  return `${prefix}(?:no-)?(?:${names.join(' ')})`;
}

/** The pattern for `-fNAME=VALUE`, or the like for another prefix, over each of these names. */
export function settings(prefix: string, ...names: string[]): string {
  return `${prefix}(?:${names.join(' ')})=.*`;
}
