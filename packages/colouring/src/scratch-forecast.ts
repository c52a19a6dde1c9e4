import { type AllocatorInput, Registers, type ValueId } from '@placement/contracts';
import { RegisterTimeline, type Runs } from '@placement/interference';

/** In points. A longer value is likely to meet an instruction that needs every scratch register for staging. */
const LONGEST_RESCUED = 64;
/** Stands for the one scratch register that a bank is taken to spare. */
const SPARE = 0;

/**
 * Guesses which uncoloured values `scratch-pass` will rescue, as if each bank had one scratch register to spare.
 * Nothing rests on it but the choice of spills: a value that is not rescued after all stays on the stack.
 */
export class ScratchForecast {
  /** By bank. */
  private readonly rescued: (RegisterTimeline | undefined)[] = [];
  private readonly ranges: Runs;

  constructor(private readonly input: AllocatorInput) {
    this.ranges = { from: input.liveness.columns.rangeFrom, to: input.liveness.columns.rangeTo };
  }

  hasRoomFor(values: readonly ValueId[]): boolean {
    const { machine, problem, liveness, masks } = this.input;
    const { scratchShared } = machine.classes[problem.classOf(values[0])];
    return values.every(
      (value) =>
        liveness.to(liveness.endRange(value) - 1) - liveness.from(liveness.firstRange(value)) <= LONGEST_RESCUED &&
        !Registers.isEmpty(Registers.intersect(masks.of(value), scratchShared)) &&
        this.timelineOf(value).isFreeOver(SPARE, this.ranges, liveness.firstRange(value), liveness.endRange(value)),
    );
  }

  /** Notes that these values have no colour. */
  add(values: readonly ValueId[]): void {
    if (!this.hasRoomFor(values)) return;
    const { liveness } = this.input;
    for (const value of values) {
      for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
        this.timelineOf(value).take(SPARE, liveness.from(range), liveness.to(range));
      }
    }
  }

  private timelineOf(value: ValueId): RegisterTimeline {
    const { machine, problem } = this.input;
    return (this.rescued[machine.classes[problem.classOf(value)].bank] ??= new RegisterTimeline(problem));
  }
}
