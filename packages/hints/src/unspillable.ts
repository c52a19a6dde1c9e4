import { type AllocatorInput, NONE, type RegisterId, Registers, type RegisterSetColumn } from '@placement/contracts';
import { type ValueId, ValueTrait } from '@placement/contracts';

/** What the search asks of a `RegisterChooser`. */
interface Placer {
  readonly pools: RegisterSetColumn;
  place(value: ValueId): RegisterId;
  evict(value: ValueId): void;
}

const MOST_ROUNDS = 12;

/**
 * Places the values of the classes that can't be spilled, and then empties their pools, so that no allocator decides
 * about them again. They go in the order in which they become live. Where some find no register, all start again with
 * those in front (Joslin and Clements's squeaky wheel, 1999).
 */
export function placeUnspillable({ machine, problem, liveness }: AllocatorInput, placer: Placer): void {
  const { pools } = placer;
  const startOf = (value: ValueId): number => liveness.from(liveness.firstRange(value));
  const values = Array.from({ length: problem.valueCount }, (_, value) => value)
    .filter((value) => !machine.classes[problem.classOf(value)].spillable && !Registers.isEmpty(pools[value]))
    .sort((a, b) => startOf(a) - startOf(b));
  const isConstant = (value: ValueId): boolean => problem.valueIs(value, ValueTrait.Rematerialisable);
  const failuresOf = (order: readonly ValueId[]): ValueId[] => order.filter((value) => placer.place(value) === NONE);

  let order = values.filter((value) => !isConstant(value));
  for (let round = 1, failed = failuresOf(order); failed.length > 0 && round < MOST_ROUNDS; round++) {
    for (const value of order) placer.evict(value);
    order = [...new Set([...failed, ...order])];
    failed = failuresOf(order);
  }

  // A constant that is left out must be repeated into a register, which no other constant may then be holding.
  const constants = values.filter(isConstant);
  if (failuresOf(constants).length > 0) for (const value of constants) placer.evict(value);
  for (const value of values) pools[value] = Registers.none;
}
