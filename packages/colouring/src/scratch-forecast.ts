import { type AllocatorInput, Registers, type ValueId } from '@placement/contracts';
import { RegisterMatrix } from '@placement/interference';

/** In points. A longer value is likely to meet an instruction that needs every scratch register for staging. */
const LONGEST_RESCUED = 64;
/** Stands for the one scratch register that a class is taken to spare. */
const SPARE = 0;

/**
 * Guesses which uncoloured values `scratch-pass` will rescue, as if each class had one scratch register to spare.
 * Nothing rests on it but the choice of spills: a value that is not rescued after all stays on the stack.
 */
export class ScratchForecast {
  private readonly rescued: RegisterMatrix;

  constructor(private readonly input: AllocatorInput) {
    this.rescued = new RegisterMatrix(input.problem, input.liveness);
  }

  hasRoomFor(values: readonly ValueId[]): boolean {
    const { machine, problem, liveness, masks } = this.input;
    const { scratchShared } = machine.classes[problem.classOf(values[0])];
    return values.every(
      (value) =>
        liveness.to(liveness.endRange(value) - 1) - liveness.from(liveness.firstRange(value)) <= LONGEST_RESCUED &&
        !Registers.isEmpty(Registers.intersect(masks.of(value), scratchShared)) &&
        this.rescued.isFree(SPARE, value),
    );
  }

  /** Notes that these values have no colour. */
  add(values: readonly ValueId[]): void {
    if (!this.hasRoomFor(values)) return;
    for (const value of values) this.rescued.assign(SPARE, value);
  }
}
