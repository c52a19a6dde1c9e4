/** How the back end's functions refuse the small objects that they take. */
import type { KindList } from '@placement/contracts';
import { describeKind, fieldFault } from '@placement/contracts/internal';

export { isRecord } from '@placement/contracts/internal';

/** It has each key of the type, so the two can't drift apart. */
export type Fields<Shape> = { readonly [Key in keyof Required<Shape>]: KindList };

export function optional(...kinds: KindList): KindList {
  return [...kinds, 'undefined'];
}

/** Refuses an unknown key, a missing one and a value of the wrong kind, by name. By default with a `RangeError`. */
export function checkFields(
  subject: string,
  given: unknown,
  fields: Readonly<Record<string, KindList>>,
  fail: (reason: string) => never = throwRangeError,
): void {
  const fault = fieldFault(given, fields);
  if (fault !== undefined) fail(`${subject}: ${fault}`);
}

/** For a message about a wrong argument. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `the string ${JSON.stringify(value)}`;
  return typeof value === 'object' || typeof value === 'function' ? describeKind(value) : String(value);
}

function throwRangeError(reason: string): never {
  throw new RangeError(reason);
}
