/** What a module may hold. Each is far above real use; past one, a refusal is better than minutes or gigabytes. */
export const LIMITS: Readonly<Record<'instructions' | 'integerBits' | 'nesting' | 'parts', number>> = {
  /** In one function. */
  instructions: 1_000_000,
  /** Multiplying takes code that grows as the square of this. */
  integerBits: 16_384,
  /** Of a type or a constant. */
  nesting: 256,
  /** The lanes or scalars in one value, or the fields in one type. */
  parts: 65_536,
};
