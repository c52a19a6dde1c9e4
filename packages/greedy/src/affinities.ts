import {
  type AllocatorInput,
  Constraint,
  earlyPoint,
  type InstructionId,
  InstructionTrait,
} from '@placement/contracts';
import { type EdgeId, latePoint, NONE, type OperandId, type Point, type ValueId } from '@placement/contracts';
import { HintKind } from '@placement/contracts';
import { Price } from '@placement/costs';
import type { Costs } from './costs.js';
import { Affinity, type Bundle } from './piece.js';

type BundleOf = readonly (Bundle | undefined)[];

/** Finds each move that merging left. Unlike a hint, an affinity knows where it is, so it can follow a split. */
export function addAffinities(input: AllocatorInput, costs: Costs, bundleOf: BundleOf): void {
  const { problem } = input;
  const { operandConstraint, instructionTraits } = problem.columns;
  const { operandInstruction, instructionBlock, blockRank } = problem.flow;
  for (let operand = 0; operand < operandConstraint.length; operand++) {
    const at = operandInstruction[operand];
    const constraint = operandConstraint[operand];
    const isCopy = (instructionTraits[at] & InstructionTrait.Copy) !== 0;
    if (!isCopy && constraint !== Constraint.Fixed && constraint !== Constraint.Tied) continue;
    const block = instructionBlock[at];
    if (blockRank[block] !== NONE) addForOperand(input, bundleOf, at, operand, costs.blockRate[block] * Price.move);
  }
  if (problem.hasRareColumns) addLineups(input, costs, bundleOf);
  const { edgeArgumentStart } = problem.columns;
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    if (edgeArgumentStart[edge] < edgeArgumentStart[edge + 1]) addForEdge(input, bundleOf, edge, costs);
  }
}

function addLineups({ problem, hints }: AllocatorInput, costs: Costs, bundleOf: BundleOf): void {
  for (let value = 0; value < problem.valueCount; value++) {
    for (let hint = hints.firstHint(value); hint < hints.endHint(value); hint++) {
      const operand = hints.targetOf(hint);
      if (hints.kindOf(hint) !== HintKind.Beside || problem.valueOf(operand) !== value) continue;
      const at = problem.flow.instructionOf(operand);
      const point = problem.isDef(operand) ? latePoint(at) : earlyPoint(at);
      const affinity = new Affinity(point, costs.lineupStakeOf(operand), NONE);
      affinity.operand = operand;
      bundleOf[value]?.addAffinity(affinity);
    }
  }
}

function addForEdge({ problem }: AllocatorInput, bundleOf: BundleOf, edge: EdgeId, costs: Costs): void {
  const source = problem.flow.sourceOf(edge);
  if (!problem.flow.isReachable(source)) return;
  const target = problem.targetOf(edge);
  const start = earlyPoint(problem.firstInstruction(target));
  const end = latePoint(problem.terminatorOf(source));
  for (let index = 0; index < problem.parameterCount(target); index++) {
    const parameter = problem.parameterOf(target, index);
    const argument = problem.argumentOf(edge, index);
    if (parameter !== argument) join(bundleOf, parameter, start, argument, end, costs.edgeRate[edge] * Price.move);
  }
}

function addForOperand(
  input: AllocatorInput,
  bundleOf: BundleOf,
  at: InstructionId,
  operand: OperandId,
  weight: number,
): void {
  const { problem } = input;
  const value = problem.valueOf(operand);
  const register = problem.fixedRegisterOf(at, operand);
  if (register !== NONE) {
    const point = problem.isDef(operand) ? latePoint(at) : earlyPoint(at);
    bundleOf[value]?.addAffinity(new Affinity(point, weight, register));
  } else if (problem.isDef(operand) && problem.instructionIs(at, InstructionTrait.Copy)) {
    join(bundleOf, value, latePoint(at), problem.valueOf(operand + 1), earlyPoint(at), weight);
  } else if (problem.constraintOf(operand) === Constraint.Tied) {
    const source = tiedSource(input, bundleOf, at, operand);
    if (source !== NONE) join(bundleOf, value, latePoint(at), source, earlyPoint(at), weight);
  }
}

/** The input whose register a tied def could take over, if one ends here and none is in its bundle already. */
function tiedSource(
  { problem, liveness }: AllocatorInput,
  bundleOf: BundleOf,
  at: InstructionId,
  def: OperandId,
): ValueId {
  const tied = problem.governorOf(at, def);
  const first = problem.commutingOperand(at, 0);
  const second = problem.commutingOperand(at, 1);
  const other = tied === first ? second : tied === second ? first : tied;
  const bundle = bundleOf[problem.valueOf(def)];
  if (bundleOf[problem.valueOf(tied)] === bundle || bundleOf[problem.valueOf(other)] === bundle) return NONE;
  if (!liveness.crosses(problem.valueOf(tied), at)) return problem.valueOf(tied);
  return liveness.crosses(problem.valueOf(other), at) ? NONE : problem.valueOf(other);
}

function join(bundleOf: BundleOf, to: ValueId, toPoint: Point, from: ValueId, fromPoint: Point, weight: number): void {
  const destination = bundleOf[to];
  const source = bundleOf[from];
  // A constant can be repeated straight into the destination.
  if (destination === undefined || source === undefined || destination === source || source.isRematerialisable) return;
  const arriving = new Affinity(toPoint, weight, NONE);
  const leaving = new Affinity(fromPoint, weight, NONE);
  arriving.pairWith(leaving);
  destination.addAffinity(arriving);
  source.addAffinity(leaving);
}
