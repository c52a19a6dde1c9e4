export const INTEGER_PREDICATES = ['eq', 'ne', 'slt', 'sle', 'sgt', 'sge', 'ult', 'ule', 'ugt', 'uge'] as const;
/** `fo` predicates are false when an input is NaN, and `fu` predicates true. */
export const FLOAT_PREDICATES = [
  ...(['foeq', 'fone', 'folt', 'fole', 'fogt', 'foge', 'ford'] as const),
  ...(['fueq', 'fune', 'fult', 'fule', 'fugt', 'fuge', 'funo'] as const),
] as const;
export const PREDICATES = [...INTEGER_PREDICATES, ...FLOAT_PREDICATES];
export type IntegerPredicate = (typeof INTEGER_PREDICATES)[number];
export type FloatPredicate = (typeof FLOAT_PREDICATES)[number];
export type Predicate = IntegerPredicate | FloatPredicate;
