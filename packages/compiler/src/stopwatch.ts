/** Charges the time between two calls to a phase. */
export class Stopwatch {
  /** Milliseconds by phase, in the order in which they first ran. */
  phases: Record<string, number> = {};
  private last: number;

  constructor(private readonly clock: () => number = Date.now) {
    this.last = clock();
  }

  readonly observe = (phase: string): void => {
    const now = this.clock();
    this.add(phase, now - this.last);
    this.last = now;
  };

  /** Gives the times so far, and starts again from none. */
  take(): Record<string, number> {
    const { phases } = this;
    this.phases = {};
    return phases;
  }

  add(phase: string, milliseconds: number): void {
    this.phases[phase] = (this.phases[phase] ?? 0) + milliseconds;
  }
}
