/** A call into compiled code that has yet to return. It may pass through several programs, and any of their callbacks. */
interface ActiveCall {
  /** The first exception of a callback. */
  thrown: { readonly error: unknown } | undefined;
  readonly afterwards: (() => void)[];
}

let innermost: ActiveCall | undefined;

/** Gives what `finish` makes of the result, or throws what a callback has thrown. */
export function callCompiled<Value>(code: () => unknown, finish: (returned: unknown) => Value): Value {
  const outer = innermost;
  const call: ActiveCall = (innermost = { thrown: undefined, afterwards: [] });
  try {
    const returned = code();
    if (call.thrown !== undefined) throw call.thrown.error;
    return finish(returned);
  } finally {
    innermost = outer;
    for (const action of call.afterwards) action();
  }
}

export function runCompiled(code: () => void): void {
  callCompiled(code, () => undefined);
}

/** Gives false if no call is active, as when some other native code has called back. */
export function afterActiveCall(action: () => void): boolean {
  return innermost?.afterwards.push(action) !== undefined;
}

/** With no call to wait for it, it is an uncaught exception. */
export function throwFromActiveCall(error: unknown): void {
  if (innermost !== undefined) innermost.thrown ??= { error };
  else
    queueMicrotask(() => {
      throw error;
    });
}
