import {
  type AllocatorInput,
  type ClassId,
  Constraint,
  InstructionTrait,
  type Machine,
  newIntegers,
} from '@placement/contracts';
import { newReals, type RegisterId, Registers, type RegisterSet, type UnitId } from '@placement/contracts';
import { Price } from '@placement/costs';
import type { Settings } from './options.js';
import type { Prices } from './prices.js';

/** The units of one class's allocatable registers. All values that can only lie within them press on it. */
export interface Pool {
  readonly units: ReadonlySet<UnitId>;
  /** Those that a call keeps. */
  readonly keptUnits: number;
  /** By class: the units that one of its values takes from the pool, or 0 if it may lie elsewhere. */
  readonly shares: Int32Array;
}

let poolsByMachine: WeakMap<Machine, readonly Pool[]> | undefined;

/** The papers' number of registers, k. It counts units, since registers may overlap, and it is lower at a call. */
export class Room {
  /** By class. */
  readonly pools: readonly Pool[];
  /** The classes that the function's values have. */
  readonly classes: readonly ClassId[];
  /** By class: the units that may be held over a call. Those of the other callee-saved registers aren't worth a save. */
  readonly overCalls: Int32Array;
  /** The callee-saved registers that some operand is fixed to. They need no save for the allocator's sake. */
  private readonly named: readonly RegisterId[];

  constructor(input: AllocatorInput, candidates: Uint8Array, prices: Prices, settings: Settings) {
    const { machine, problem } = input;
    this.pools = (poolsByMachine ??= new WeakMap()).get(machine) ?? poolsOf(machine);
    poolsByMachine.set(machine, this.pools);
    this.classes = machine.classes.map(({ id }) => id).filter((id) => problem.columns.valueClass.includes(id));
    this.overCalls = newIntegers(machine.classes.length);
    this.named = fixedCalleeSaved(input);
    if (!problem.columns.instructionTraits.some((traits) => (traits & InstructionTrait.Call) !== 0)) return;
    for (const id of this.classes) {
      const pool = this.pools[id];
      if (pool.keptUnits === 0) continue;
      const changes = crossingChanges(input, candidates, pool);
      const worthSaving = unitsWorthSaving(input, pool, pool.shares[id], changes, prices, settings);
      const named = this.named.filter((register) => machine.registers[register].classId === id);
      this.overCalls[id] = Math.max(worthSaving, named.length * pool.shares[id]);
    }
  }

  /** The callee-saved registers whose saves the spiller has counted on. */
  paidFor(machine: Machine, classId: ClassId): RegisterSet {
    const count = Math.ceil(this.overCalls[classId] / this.pools[classId].shares[classId]);
    const members = machine.membersOf(classId, machine.classes[classId].calleeSaved);
    members.sort((one, other) => Number(this.named.includes(other)) - Number(this.named.includes(one)));
    return Registers.of(members.slice(0, count));
  }
}

function fixedCalleeSaved({ machine, problem }: AllocatorInput): RegisterId[] {
  const named: RegisterId[] = [];
  for (let operand = 0; operand < problem.operandCount; operand++) {
    if (problem.constraintOf(operand) !== Constraint.Fixed) continue;
    const register = problem.detailOf(operand);
    const { allocatable, savedSize } = machine.registers[register];
    if (allocatable && savedSize > 0 && !named.includes(register)) named.push(register);
  }
  return named;
}

function poolsOf({ classes, registers }: Machine): Pool[] {
  const unitsOf = (members: readonly RegisterId[]): Set<UnitId> =>
    new Set(members.flatMap((register) => registers[register].units));
  const unitSets = classes.map(({ order }) => unitsOf(order));
  return classes.map(({ id, order, sharers }) => {
    const units = unitSets[id];
    const shares = new Int32Array(classes.length);
    for (const other of sharers) {
      if (![...unitSets[other]].every((unit) => units.has(unit))) continue;
      shares[other] = Math.max(1, ...classes[other].order.map((register) => registers[register].units.length));
    }
    return { units, shares, keptUnits: unitsOf(order.filter((register) => registers[register].savedSize > 0)).size };
  });
}

/** The nth callee-saved register serves each call that n values cross. It is free where pressure opens it anyway. */
function unitsWorthSaving(
  { problem }: AllocatorInput,
  pool: Pool,
  size: number,
  changes: Int32Array,
  prices: Prices,
  settings: Settings,
): number {
  const most = Math.ceil(pool.keptUnits / size);
  const callRates = newReals(most + 1);
  let peak = 0;
  for (let at = 0, crossing = 0; at < problem.instructionCount; at++) {
    crossing += changes[at];
    peak = Math.max(peak, crossing + size);
    if (problem.instructionIs(at, InstructionTrait.Call))
      callRates[Math.min(most, Math.ceil(crossing / size))] += prices.blockRate(problem.flow.blockOf(at));
  }
  const save = Price.save * prices.blockRate(0);
  let count = most;
  for (let rate = callRates[count]; count > 0 && rate * settings.callSaving < save;) rate += callRates[--count];
  const opened = peak - (pool.units.size - pool.keptUnits);
  return Math.min(pool.keptUnits, Math.max(count * size, opened));
}

/** By instruction: how many more units live through it than through the one before. */
function crossingChanges({ problem, liveness }: AllocatorInput, candidates: Uint8Array, pool: Pool): Int32Array {
  const changes = newIntegers(problem.instructionCount + 1);
  for (let value = 0; value < problem.valueCount; value++) {
    const share = pool.shares[problem.classOf(value)];
    if (share === 0 || candidates[value] === 0) continue;
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      if (liveness.firstCrossed(range) >= liveness.endCrossed(range)) continue;
      changes[liveness.firstCrossed(range)] += share;
      changes[liveness.endCrossed(range)] -= share;
    }
  }
  return changes;
}
