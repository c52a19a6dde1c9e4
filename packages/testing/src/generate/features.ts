/** What a random case may have beyond classes of up to 32 separate registers. */
export const ALL_FEATURES = [
  'overlap',
  'wide',
  'unspillable',
  'parts',
  'groups',
  'reserved',
  'temporaries',
  'narrowed-ties',
  'edge-defs',
  'unsplittable-edges',
  'register-maps',
] as const;

/** One of `ALL_FEATURES`. */
export type Feature = (typeof ALL_FEATURES)[number];

export function requireFeatures(features: readonly Feature[]): void {
  const unknown = features.find((feature) => !ALL_FEATURES.includes(feature));
  if (unknown !== undefined) throw new RangeError(`\`${unknown}\` is none of the features ${ALL_FEATURES.join(', ')}`);
}
