/** What a value of each type is in TypeScript. The IR's integers have no sign, so the caller chooses one. */
export interface Results {
  i1: boolean;
  i8: number;
  u8: number;
  i16: number;
  u16: number;
  i32: number;
  u32: number;
  i64: bigint;
  u64: bigint;
  f32: number;
  f64: number;
  /** The address; null is `0n`. */
  ptr: bigint;
  /** A `ptr` to UTF-8 that ends in a zero byte. */
  string: string | null;
}

/** The type of a parameter or a result, as a call from TypeScript names it. */
export type ValueType = keyof Results;

/** The types of a call between TypeScript and compiled code. Without `returns`, there is no result. */
export interface CallSignature {
  readonly parameters?: readonly ValueType[];
  readonly returns?: ValueType;
}

/** What TypeScript gets for a value of this type. */
export type Result<Type> = Type extends ValueType ? Results[Type] : undefined;

/** A callback, as `callback` makes it. */
export interface Pointee {
  readonly signature: CallSignature;
  register(): bigint;
}

/**
 * What TypeScript may pass for a parameter of this type. A typed array is passed in place. It, a string's bytes and a
 * callback are good until the call returns.
 */
export type Argument<Type> = Type extends 'ptr'
  ? bigint | null | string | ArrayBufferView | Pointee
  : Type extends 'i64' | 'u64'
    ? bigint | number
    : Result<Type>;

/** An `Argument` for each type of a list. */
export type Arguments<Types> = { -readonly [Index in keyof Types]: Argument<Types[Index]> };
/** A `Result` for each type of a list, as a callback gets them. */
export type Received<Types> = { -readonly [Index in keyof Types]: Result<Types[Index]> };
/** The list of a `CallSignature`'s parameter types, which is empty if it has none. */
export type ParametersOf<Signature> = Signature extends { parameters: infer Types extends readonly ValueType[] }
  ? Types
  : [];
/** A `CallSignature`'s result type, or `undefined` if it has none. */
export type ReturnOf<Signature> = Signature extends { returns: infer Type } ? Type : undefined;

/** A compiled function, as TypeScript calls it. */
export type Compiled<Signature extends CallSignature> = (
  ...given: Arguments<ParametersOf<Signature>> & unknown[]
) => Result<ReturnOf<Signature>>;
