import { type Allocator, type AllocatorInput, Fields, NONE, type Placement, STACK } from '@placement/contracts';
import { type ValueId, ValueTrait } from '@placement/contracts';
import { startingHomes } from '@placement/hints';
import { Geometry, RegisterMatrix } from '@placement/interference';

/** Which values go to the stack for no reason. By default the seed is 1, and the share a quarter. */
export interface ContrarianOptions {
  /** Decides which values are refused a register. */
  readonly seed?: number;
  /** The share of values that are, from 0 to 1. */
  readonly stackShare?: number;
}

const OPTIONS = new Fields<ContrarianOptions>({ seed: 'number', stackShare: 'number' });

/** `contrarian` with other settings. */
export function createContrarian(options: ContrarianOptions = {}): Allocator {
  OPTIONS.check('options of createContrarian', options);
  const { seed = 1, stackShare = 0.25 } = options;
  if (!Number.isInteger(seed)) throw new RangeError(`seed must be an integer, not ${seed}`);
  if (!(stackShare >= 0 && stackShare <= 1)) throw new RangeError(`stackShare must be from 0 to 1, not ${stackShare}`);
  return { name: 'contrarian', place: (input) => place(input, seed, stackShare) };
}

/**
 * An allocator whose choices are valid and perverse, to show up code that relies on more than the contracts promise.
 */
export const contrarian: Allocator = createContrarian();

/**
 * It goes through the values backwards, takes the last register that is free, scratch-shared ones too, and reads neither
 * weights nor hints. It keeps a share of the values on the stack, even some that could be rematerialised, each in a
 * slot of its own. Only the values that can't be spilled get the registers that any allocator would give them.
 */
function place(input: AllocatorInput, seed: number, stackShare: number): Placement {
  const { machine, problem, liveness, masks } = input;
  const homes = startingHomes(input);
  const matrix = new RegisterMatrix(problem, liveness, machine);
  const geometry = Geometry.of(machine);
  let slotCount = 0;
  for (let value = problem.valueCount - 1; value >= 0; value--) {
    if (!liveness.isEverLive(value) || problem.valueIs(value, ValueTrait.MemoryBound | ValueTrait.Pinned)) continue;
    if (!machine.classes[problem.classOf(value)].spillable) continue;
    if (draw(seed, value) < stackShare) homes.setHome(value, STACK);
    else {
      const count = geometry.list(problem.classOf(value), matrix.freeAmong(masks.of(value), value));
      if (count > 0) {
        homes.setHome(value, geometry.listed[count - 1]);
        matrix.assign(geometry.listed[count - 1], value);
      }
    }
    if (homes.homeOf(value) === STACK && problem.frameObjectOf(value) === NONE) homes.setSlot(value, slotCount++);
  }
  return homes.build();
}

/** From 0 up to 1. A hash rather than a stream, so that a function's result doesn't depend on those before it. */
function draw(seed: number, value: ValueId): number {
  let hash = Math.imul(seed, 0x9e3779b1) + value;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}
