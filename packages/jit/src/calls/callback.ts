import { checkFields, type Fields, optional } from '@placement/ir/internal';
import koffi from 'koffi';
import { throwFromActiveCall } from './active-call.js';
import { type Crossing, crossingOf, prototypeOf, sent } from './crossings.js';
import type { Argument, CallSignature, ParametersOf, Received, ReturnOf } from './types.js';

const SIGNATURE: Fields<CallSignature> = { parameters: optional('array'), returns: optional('string') };

export function checkSignature(signature: CallSignature): CallSignature {
  checkFields('the signature', signature, SIGNATURE);
  return signature;
}

/** A function of TypeScript's that compiled code can call. */
export class Callback {
  private readonly parameters: readonly Crossing[];
  private readonly result: Crossing | undefined;

  /** @internal */
  constructor(
    readonly signature: CallSignature,
    private readonly body: (...received: never) => unknown,
  ) {
    const { parameters = [], returns } = checkSignature(signature);
    if (typeof body !== 'function') throw new TypeError('a callback needs a function, after its signature');
    if (returns === 'string')
      throw new RangeError("a callback can't return a `string`, whose bytes nobody would own; return a `ptr`");
    this.parameters = parameters.map(crossingOf);
    this.result = returns === undefined ? undefined : crossingOf(returns);
  }

  /**
   * Gives its address, which is good until `koffi.unregister`. An exception can't pass through compiled code.
   */
  register(onEntry?: () => void): bigint {
    const { parameters, result } = this;
    const entry = (...carried: unknown[]) => {
      onEntry?.();
      try {
        const value = this.body(...(parameters.map((crossing, index) => crossing.receive(carried[index])) as never));
        if (result?.irType === 'ptr' && typeof value !== 'bigint' && value !== null)
          throw new TypeError("a callback's `ptr` result must be an address or null");
        return result && sent(result, value, () => "a callback's result");
      } catch (error) {
        throwFromActiveCall(error);
        return result?.irType === 'ptr' ? null : 0;
      }
    };
    return koffi.register(entry, prototypeOf(parameters, result).pointer);
  }
}

/** What a callback may return for this type. */
export type Returned<Type> = Type extends 'ptr'
  ? bigint | null
  : Type extends undefined
    ? unknown
    : Exclude<Argument<Type>, string | null>;

/**
 * Wraps a function for compiled code to call. Compiled code must call it with this signature: as in C, nothing checks
 * that.
 */
export function callback<const Signature extends CallSignature>(
  signature: Signature,
  body: (...received: Received<ParametersOf<Signature>> & unknown[]) => Returned<ReturnOf<Signature>>,
): Callback {
  return new Callback(signature, body);
}
