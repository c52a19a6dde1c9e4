import { integerType, type SsaFunction, type StepId, StepWriter } from '@placement/ir';
import { type Definitions, haveOneBase, sizeOf, type Touch } from './touches.js';

/** Stores neighbouring constants as one. */
export class ConstantStores {
  /** The plain stores since memory was last touched in another way, from the first of a constant on. */
  readonly stores: StepId[] = [];

  constructor(
    private readonly ssa: SsaFunction,
    private readonly definitions: Definitions,
  ) {}

  join(): void {
    const { stores } = this;
    let constants = 0;
    for (let index = 0; index < stores.length; index++) if (this.isNarrowConstant(stores[index])) constants++;
    if (constants > 1) this.cutIntoRuns();
    stores.length = 0;
  }

  private isNarrowConstant(store: StepId): boolean {
    const value = this.ssa.storedOf(store);
    return this.ssa.integerOf(value) !== undefined && sizeOf(this.ssa.typeOf(value)) < 8;
  }

  private cutIntoRuns(): void {
    const { ssa, stores } = this;
    let run: Touch[] = [];
    for (let index = 0; index < stores.length; index++) {
      const touch = this.definitions.touchOf(stores[index], sizeOf(ssa.typeOf(ssa.storedOf(stores[index]))));
      // A store moves down only past those that are sure to write other bytes.
      if (touch.size === 0 || run.some((other) => !haveOneBase(other, touch) || overlap(other, touch))) {
        this.joinRun(run);
        run = [];
      }
      if (touch.size > 0) run.push(touch);
    }
    this.joinRun(run);
  }

  private joinRun(run: readonly Touch[]): void {
    if (run.length < 2) return;
    const { ssa } = this;
    const constants = run.filter(({ step }) => this.isNarrowConstant(step));
    constants.sort((one, other) => one.offset - other.offset);
    for (let first = 0; first + 1 < constants.length;) {
      const start = constants[first].offset;
      let [count, value, size] = [1, 0n, 0];
      let bits = 0n;
      for (let next = first, end = start; next < constants.length && constants[next].offset === end; next++) {
        bits |= (ssa.unsignedOf(ssa.storedOf(constants[next].step)) ?? 0n) << BigInt(8 * (end - start));
        end += constants[next].size;
        // A wider constant would take a register and an instruction of its own.
        const fits = end - start === 2 || end - start === 4 || (end - start === 8 && bits < 2n ** 31n);
        if (fits && start % (end - start) === 0) [count, value, size] = [next + 1 - first, bits, end - start];
      }
      if (count > 1) this.replaceStores(run, constants.slice(first, first + count), value, size);
      first += count;
    }
  }

  private replaceStores(run: readonly Touch[], joined: readonly Touch[], value: bigint, size: number): void {
    const { ssa } = this;
    const last = run.findLast((touch) => joined.includes(touch)) ?? joined[0];
    new StepWriter(ssa)
      .before(last.step)
      .store(ssa.addressOf(joined[0].step), ssa.integer(integerType(8 * size), value));
    for (const { step } of joined) ssa.remove(step);
  }
}

function overlap(one: Touch, other: Touch): boolean {
  return one.offset < other.offset + other.size && other.offset < one.offset + one.size;
}
