import { earlyPoint, PlacementBuilder, placeOutsideRegisters, STACK, ValueTrait } from '@placement/contracts';
import type { Allocator, AllocatorInput, InstructionId, Place, Placement, Point, ValueId } from '@placement/contracts';
import type { RegisterId, UnitId } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { Random } from './random.js';

/**
 * An allocator that cuts each value's life at random, and gives each piece any free register that its mask admits, the
 * stack, or rematerialisation. Its choices are valid and senseless, so they reach what good allocators never do.
 */
export function randomCutter(seed: number): Allocator {
  return { name: `random-cutter-${seed}`, place: (input) => new Cutter(input, new Random(seed, 'cutter')).run() };
}

/** A wide class offers only its first and last few, so that values still meet. */
const MOST_CANDIDATES = 32;

class Cutter {
  /** By unit, and then by point. */
  private readonly taken = new Map<UnitId, Uint8Array>();
  private readonly cutRate: number;
  private readonly registerRate: number;

  constructor(
    private readonly input: AllocatorInput,
    private readonly random: Random,
  ) {
    this.cutRate = random.pick([0.05, 0.2, 0.5, 1]);
    this.registerRate = random.pick([0.3, 0.7, 0.9, 1]);
  }

  run(): Placement {
    const { machine, problem, liveness } = this.input;
    const placement = new PlacementBuilder(problem);
    for (const value of this.random.shuffled(between(0, problem.valueCount))) {
      if (!liveness.isEverLive(value) || problem.valueIs(value, ValueTrait.MemoryBound | ValueTrait.Pinned)) continue;
      // Pieces could leave it no register, or make a cycle of moves with no way out.
      if (!machine.classes[problem.classOf(value)].spillable) {
        placement.setHome(value, this.placePiece(value, 0, problem.instructionCount));
        continue;
      }
      const starts = between(0, problem.instructionCount).filter((at) => at === 0 || this.random.chance(this.cutRate));
      for (const [index, from] of starts.entries()) {
        placement.addSegment(value, from, this.placePiece(value, from, starts[index + 1] ?? problem.instructionCount));
      }
    }
    return placement.build();
  }

  private placePiece(value: ValueId, from: InstructionId, to: InstructionId): Place {
    const { machine, problem, liveness, masks } = this.input;
    const { random } = this;
    const { id, spillable } = machine.classes[problem.classOf(value)];
    const points = between(earlyPoint(from), earlyPoint(to)).filter((point: Point) => liveness.covers(value, point));
    const admitted = machine.membersOf(id, masks.over(value, from, to));
    if (spillable && admitted.length > MOST_CANDIDATES) admitted.splice(8, admitted.length - 16);
    const free = admitted.filter((register) =>
      this.takenOf(register).every((taken) => points.every((point) => taken[point] === 0)),
    );
    if (free.length === 0 || (spillable && !random.chance(this.registerRate))) {
      return spillable && random.chance(0.25) ? STACK : placeOutsideRegisters(problem, value);
    }
    const register = random.pick(free);
    for (const taken of this.takenOf(register)) for (const point of points) taken[point] = 1;
    return register;
  }

  private takenOf(register: RegisterId): Uint8Array[] {
    const { machine, problem } = this.input;
    return machine.registers[register].units.map((unit) => {
      const taken = this.taken.get(unit) ?? new Uint8Array(earlyPoint(problem.instructionCount));
      this.taken.set(unit, taken);
      return taken;
    });
  }
}
