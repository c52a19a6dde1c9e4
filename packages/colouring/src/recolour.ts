import { type AllocatorInput, isRegister, NONE, type RegisterId, Registers, type ValueId } from '@placement/contracts';
import type { RegisterChooser } from '@placement/hints';
import type { CoalescedGraph, Node } from './coalesced-graph.js';
import { ScratchForecast } from './scratch-forecast.js';

// The share of its spill cost that a displaced neighbour is charged, if it has somewhere to go.
const TO_ANOTHER_COLOUR = 0.01;
const TO_SCRATCH = 0.02;
/** How many values the pass may examine for each instruction. */
const EXAMINED_AN_INSTRUCTION = 16;
/** For how many of a node's colours it asks where their holders could go. Only a wide class has more. */
const MOST_EXAMINED_COLOURS = 32;

/**
 * Gives a second chance to the nodes that found no colour, heaviest first, and returns the nodes that end without one.
 *
 * `simplify` spills long values, to spare many short ones. But a short one may fit another colour, or a scratch-shared
 * register, which a long one seldom does. So a node takes the colour that is cheapest to clear, where that costs less
 * than it would lose. A displaced node displaces no other.
 */
export function recolour(
  input: AllocatorInput,
  graph: CoalescedGraph,
  chooser: RegisterChooser,
  failed: Node[],
): Node[] {
  if (failed.length === 0) return failed;
  const recolourer = new Recolourer(input, graph, chooser);
  failed.sort((first, second) => graph.spillCosts[second] - graph.spillCosts[first]);
  for (const node of failed) recolourer.retry(node);
  return recolourer.uncoloured;
}

class Recolourer {
  readonly uncoloured: Node[] = [];
  private readonly forecast: ScratchForecast;
  private budget: number;

  constructor(
    private readonly input: AllocatorInput,
    private readonly graph: CoalescedGraph,
    private readonly chooser: RegisterChooser,
  ) {
    this.forecast = new ScratchForecast(input);
    this.budget = EXAMINED_AN_INSTRUCTION * input.problem.instructionCount;
  }

  retry(node: Node): void {
    const { graph, chooser } = this;
    if (chooser.placeTogether(graph.membersOf(node)) !== NONE) return;
    const displaced = this.cheapestToDisplace(node);
    for (const blocker of displaced) for (const member of graph.membersOf(blocker)) chooser.evict(member);
    this.place(node);
    for (const blocker of displaced) this.place(blocker);
  }

  private place(node: Node): void {
    const members = this.graph.membersOf(node);
    if (this.chooser.placeTogether(members) !== NONE) return;
    this.uncoloured.push(node);
    this.forecast.add(members);
  }

  private cheapestToDisplace(node: Node): Node[] {
    let cheapest: Node[] = [];
    let lowestCost = this.graph.spillCosts[node];
    let examined = 0;
    for (const blockers of this.neighboursByColour(node).values()) {
      const isExamined = examined++ < MOST_EXAMINED_COLOURS;
      let cost = 0;
      for (let index = 0; index < blockers.length && cost < lowestCost; index++) {
        cost += isExamined ? this.costToDisplace(blockers[index]) : this.graph.spillCosts[blockers[index]];
      }
      if (cost >= lowestCost) continue;
      cheapest = blockers;
      lowestCost = cost;
    }
    return cheapest;
  }

  private costToDisplace(node: Node): number {
    if (this.budget <= 0) return Infinity;
    const members = this.graph.membersOf(node);
    const cost = this.graph.spillCosts[node];
    this.budget -= members.length;
    // In another colour it would be out of line, which costs about as much as to have none.
    if (members.some((member) => this.isInGroup(member))) return cost;
    if (!Registers.isEmpty(this.chooser.freeFor(members))) return cost * TO_ANOTHER_COLOUR;
    return this.forecast.hasRoomFor(members) ? cost * TO_SCRATCH : cost;
  }

  private isInGroup(value: ValueId): boolean {
    const { problem } = this.input;
    for (let index = 0; problem.groupCount > 0 && index < problem.occurrences.count(value); index++) {
      if (problem.groupOf(problem.occurrences.operandOf(value, index)) !== NONE) return true;
    }
    return false;
  }

  /** For each of the node's colours, the neighbours that block it. */
  private neighboursByColour(node: Node): Map<RegisterId, Node[]> {
    const { graph } = this;
    const { machine, problem } = this.input;
    const byColour = new Map<RegisterId, Node[]>();
    const count = graph.listNeighbours(node);
    for (let index = 0; index < count; index++) {
      const neighbour = graph.listed[index];
      const colour = this.chooser.homes.homeOf(neighbour);
      if (!isRegister(colour)) continue;
      for (const blocked of machine.registers[colour].aliases) {
        if (machine.registers[blocked].classId !== problem.classOf(node)) continue;
        const others = byColour.get(blocked);
        if (others !== undefined) others.push(neighbour);
        else if (Registers.has(graph.masks[node], blocked)) byColour.set(blocked, [neighbour]);
      }
    }
    return byColour;
  }
}
