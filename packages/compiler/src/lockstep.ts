/** Work that pauses as each phase ends. */
export type Steps<Result> = Generator<string, Result, void>;

/**
 * Takes all the functions through one phase before any enters the next. Most functions are small, and all the phases'
 * code is too large for the processor's cache, so one at a time they would mostly wait for that code.
 */
export function inLockstep<Result>(functions: readonly Steps<Result>[], observe: (phase: string) => void): Result[] {
  const results = new Array<Result>(functions.length);
  for (let running = [...functions.keys()]; running.length > 0;) {
    running = running.filter((index) => {
      const step = functions[index].next();
      if (step.done) results[index] = step.value;
      else observe(step.value);
      return !step.done;
    });
  }
  return results;
}
