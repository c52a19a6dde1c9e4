import type { Strategy } from '../guard.js';

/** Records the time that a strategy's own code takes, and the fallbacks that its allocator reports. */
export class Witness {
  milliseconds = 0;
  readonly fallbacks = new Set<string>();

  constructor(private readonly clock: () => number) {}

  reset(): void {
    this.milliseconds = 0;
    this.fallbacks.clear();
  }

  watch({ allocator, weights, split }: Strategy): Strategy {
    const noteFallback = (reason: string): void => void this.fallbacks.add(String(reason));
    const weigh: Strategy['weights'] = weights && ((input) => this.timed(() => weights(input)));
    return {
      allocator: {
        name: allocator.name,
        leavesScratch: allocator.leavesScratch,
        wantsSsa: allocator.wantsSsa,
        place: (input) => this.timed(() => allocator.place({ ...input, noteFallback })),
      },
      weights: weigh && Object.defineProperty(weigh, 'name', { value: weights?.name }),
      split: split && { name: split.name, cut: (input) => this.timed(() => split.cut({ ...input, noteFallback })) },
    };
  }

  /** A split method may call the allocator, whose time must not count twice. */
  private timed<Result>(action: () => Result): Result {
    const [before, start] = [this.milliseconds, this.clock()];
    const result = action();
    this.milliseconds = before + this.clock() - start;
    return result;
  }
}
