/** The text is not what llc writes, or a result does not belong to it. */
export class BridgeError extends Error {
  override readonly name = 'BridgeError';
}

/** Stops the reading of one function. */
export class Refusal extends Error {
  constructor(
    cause: string,
    /** Machine IR loses something that the function needs, so not even LLVM's allocator can go on from it. */
    readonly needsWholeRun = false,
  ) {
    super(cause);
  }
}
