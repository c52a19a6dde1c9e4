/** Holds the signature that a caller states to the function's own. */
import type { FunctionHeader, Passed } from '@placement/ir';
import { checkSignature } from './callback.js';
import { type Crossing, crossingOf, CROSSINGS } from './crossings.js';
import type { CallSignature } from './types.js';

export function matchSignature({ name, signature }: FunctionHeader, stated: CallSignature | undefined) {
  const refuse = (what: string): never => {
    throw new RangeError(
      `\`${name}\` ${what}, so TypeScript can't call it; call a function that wraps it, and takes a \`ptr\``,
    );
  };
  if (signature.variadic) refuse('is variadic');
  if (signature.convention !== undefined) refuse(`has the convention ${signature.convention}`);
  if (signature.results.length > 1) refuse('has several results');
  for (const { type, passing } of [...signature.parameters, ...signature.results]) {
    if (passing.kind !== 'direct' && passing.kind !== 'extended') refuse('passes a struct by value');
    if (!Object.hasOwn(CROSSINGS, type)) refuse(`passes a value of type ${type}`);
  }
  const { parameters = [], returns } = stated === undefined ? plainSignature(signature) : checkSignature(stated);
  const crossings = parameters.map(crossingOf);
  const result = returns === undefined ? undefined : crossingOf(returns);
  const own = spell(
    signature.parameters.map(({ type }) => type),
    signature.results.at(0)?.type,
  );
  if (
    own !==
    spell(
      crossings.map(({ irType }) => irType),
      result?.irType,
    )
  )
    throw new TypeError(`\`${name}\` has the signature ${own}, not ${spell(parameters, returns)}`);
  return { parameters: crossings.map((crossing, index) => extendedAs(signature.parameters[index], crossing)), result };
}

function spell(parameters: readonly string[], result: string | undefined): string {
  return `(${parameters.join(', ')})${result === undefined ? '' : ` -> ${result}`}`;
}

/** An integer has a sign, unless it is passed with zeros above it. */
function nameOf({ type, passing }: Passed): string {
  return passing.kind === 'extended' && !passing.signed && type !== 'i1' ? `u${type.slice(1)}` : type;
}

function plainSignature({ parameters, results }: FunctionHeader['signature']) {
  return { parameters: parameters.map(nameOf), returns: results.map(nameOf).at(0) };
}

/** The function may rely on the bits above a narrow argument, whichever sign its caller has chosen. */
function extendedAs({ type, passing }: Passed, crossing: Crossing): Crossing {
  if (passing.kind !== 'extended' || crossing.carrier !== 'int32') return crossing;
  const shift = 32 - Number(type.slice(1));
  const extend = (bits: number) => (passing.signed ? (bits << shift) >> shift : ((bits << shift) >>> shift) | 0);
  return {
    ...crossing,
    send(value) {
      const carried = crossing.send(value);
      return typeof carried === 'number' ? extend(carried) : undefined;
    },
  };
}
