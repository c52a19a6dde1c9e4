import { type ClassId, type Machine, newIntegers, type Problem, Registers, type ValueId } from '@placement/contracts';
import { Geometry } from './geometry.js';
import type { InterferenceGraph } from './pair-list.js';

/**
 * How many of a node's colours its neighbours can block, at worst (Smith, Ramsey and Holloway, "A Generalized Algorithm
 * for Graph-Coloring Register Allocation", 2004). A neighbour in a quad blocks four singles, and one in a single blocks
 * one quad. Where no registers overlap, this is the degree.
 *
 * The neighbours of one class block no more than that class overlaps: on ARM, any number of singles leave 16 doubles.
 * The paper bounds each subtree of a tree of classes. This bounds each class alone, so the classes need not nest.
 */
export class Squeeze {
  /** By node. */
  readonly totals: Int32Array;
  private readonly valueClass: Int32Array;
  /** By the node's class, and then by the neighbour's: what one neighbour blocks, and what all can. */
  private readonly worst: readonly Int32Array[] | undefined = undefined;
  private readonly bounds: readonly (readonly number[])[] = [];
  /** By class, if a bound applies to it, and then by node: what its neighbours of that class would block without one. */
  private readonly unbounded: (Int32Array | undefined)[] = [];

  constructor(machine: Machine, problem: Problem, { start, neighbours }: InterferenceGraph) {
    this.totals = newIntegers(problem.valueCount);
    this.valueClass = problem.columns.valueClass;
    if (!machine.hasOverlap || !hasOverlappingValues(machine, problem)) {
      for (let node = 0; node < problem.valueCount; node++) this.totals[node] = start[node + 1] - start[node];
      return;
    }
    const { classes } = machine;
    const geometry = Geometry.of(machine);
    this.worst = classes.map(({ id }) => geometry.mostBlockedIn(id));
    this.bounds = classes.map(({ id, allocatable, sharers }) =>
      classes.map((other) => {
        if (other.id === id || !sharers.includes(other.id)) return Infinity;
        const reached = Registers.intersect(allocatable, geometry.overlapping(other.allocatable, other.id, id));
        return reached === allocatable ? Infinity : Registers.count(reached);
      }),
    );
    this.unbounded = classes.map(({ id }) =>
      this.bounds.some((row) => row[id] < Infinity) ? newIntegers(problem.valueCount) : undefined,
    );
    for (let node = 0; node < problem.valueCount; node++) {
      for (let edge = start[node]; edge < start[node + 1]; edge++) this.count(node, neighbours[edge], 1);
    }
  }

  /** How many of the node's colours this one neighbour can block. */
  blockedBy(node: ValueId, neighbour: ValueId): number {
    return this.worst === undefined ? 1 : this.worst[this.valueClass[node]][this.valueClass[neighbour]];
  }

  /** The node gains (1) or loses (-1) a neighbour. Gives its new total. */
  count(node: ValueId, neighbour: ValueId, change: 1 | -1): number {
    if (this.worst === undefined) return (this.totals[node] += change);
    return this.add(node, this.valueClass[neighbour], change * this.blockedBy(node, neighbour));
  }

  private add(node: ValueId, neighbourClass: ClassId, blocked: number): number {
    const unbounded = this.unbounded[neighbourClass];
    if (unbounded === undefined) return (this.totals[node] += blocked);
    const bound = this.bounds[this.valueClass[node]][neighbourClass];
    const before = Math.min(unbounded[node], bound);
    return (this.totals[node] += Math.min((unbounded[node] += blocked), bound) - before);
  }
}

/** The wider classes of a Machine may serve only groups. */
function hasOverlappingValues(machine: Machine, problem: Problem): boolean {
  const used = [...new Set(problem.columns.valueClass)];
  const geometry = Geometry.of(machine);
  return used.some((one) =>
    used.some((other) =>
      one === other ? geometry.mostBlockedIn(one)[one] > 1 : machine.classes[one].bank === machine.classes[other].bank,
    ),
  );
}
