import { type Fields, isRecord, optional } from '../fields.js';
import { entriesOf, type NamedList } from '../named-list.js';
import type { Constant, LocalId } from '../operands.js';
import { type Convention, direct, type Passed, type Signature } from '../signature.js';
import type { Type } from '../types.js';
import type { ArgumentChecker } from './argument-checker.js';

/** A local of the function that `owner` builds. */
export interface LocalValue {
  readonly kind: 'local';
  readonly type: Type;
  readonly id: LocalId;
  readonly owner: object;
}

/** A mutable local. As an input it gives what it holds at that moment. */
export interface Variable extends LocalValue {
  readonly mutable: true;
}

/** What a builder's methods give, and take: a local or a constant, either of which knows its type. */
export type Value = LocalValue | Constant;

/** A JavaScript number, bigint or boolean becomes a constant of the type that its context needs. */
export type Input = Value | number | bigint | boolean;

/** Something to call. A defined or declared function is one, and is also its own address. */
export type Callee = Value & { readonly signature: Signature };

/** A signature as a builder takes it. By default there are no parameters and no results. */
export interface SignatureDescription {
  readonly parameters?: NamedList<Type | Passed>;
  readonly returns?: Type | Passed | readonly (Type | Passed)[];
  readonly variadic?: boolean;
  readonly convention?: Convention;
}

export const SIGNATURE_FIELDS: Fields<SignatureDescription> = {
  parameters: optional('object', 'array'),
  returns: optional('string', 'object', 'array'),
  variadic: optional('boolean'),
  convention: optional('string'),
};

/** Gives the parameters' names too. */
export function signatureOf(
  { parameters = {}, returns = [], variadic = false, convention }: SignatureDescription,
  check: ArgumentChecker,
): { signature: Signature; names: string[] } {
  const entries = entriesOf('the parameters', parameters, check.fail);
  const results = [returns].flat().map(passedAs);
  const signature = check.signature({
    parameters: entries.map(([, type]) => passedAs(type)),
    results,
    variadic,
    ...(convention !== undefined && { convention }),
  });
  return { signature, names: entries.map(([name]) => name) };
}

export function passedAs(type: Type | Passed): Passed {
  return typeof type === 'string' ? direct(type) : type;
}

export function isValue(input: Input): input is Value {
  return isRecord(input);
}

/** The type of the first input that has one, or else `i64` or `f64`, as in `.pir` text. */
export function commonType(...inputs: Input[]): Type {
  const typed = inputs.find(isValue);
  if (typed !== undefined) return typed.type;
  if (typeof inputs[0] === 'boolean') return 'i1';
  return inputs.some((input) => typeof input === 'number' && !Number.isInteger(input)) ? 'f64' : 'i64';
}
