/** The comparisons of integers and pointers. Those that start with `s` are signed, and with `u` unsigned. */
export const INTEGER_PREDICATES = ['eq', 'ne', 'slt', 'sle', 'sgt', 'sge', 'ult', 'ule', 'ugt', 'uge'] as const;
/** The comparisons of floats. `fo` predicates are false when an input is NaN, and `fu` predicates true. */
export const FLOAT_PREDICATES = [
  ...(['foeq', 'fone', 'folt', 'fole', 'fogt', 'foge', 'ford'] as const),
  ...(['fueq', 'fune', 'fult', 'fule', 'fugt', 'fuge', 'funo'] as const),
] as const;
export const PREDICATES = [...INTEGER_PREDICATES, ...FLOAT_PREDICATES];
/** One of `INTEGER_PREDICATES`. */
export type IntegerPredicate = (typeof INTEGER_PREDICATES)[number];
/** One of `FLOAT_PREDICATES`. */
export type FloatPredicate = (typeof FLOAT_PREDICATES)[number];
/** What a `Compare` tests. */
export type Predicate = IntegerPredicate | FloatPredicate;
