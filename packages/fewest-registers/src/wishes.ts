import { type AllocatorInput, Constraint, InstructionTrait, type Liveness, NONE } from '@placement/contracts';
import type { RegisterId, ValueId } from '@placement/contracts';
import { RangeUnion } from '@placement/liveness';
import { Partition } from './partition.js';

/** Two leaders, between which a move stands unless they have one register. */
interface Affinity {
  readonly one: ValueId;
  readonly other: ValueId;
  readonly weight: number;
}

/** What would spare a move. All is by leader. */
export interface Wishes {
  /** The registers that its operands are fixed to. */
  readonly fixed: readonly (readonly RegisterId[])[];
  /** The other ends of its copies, ties and edge arguments, heaviest first. */
  readonly partners: readonly (readonly ValueId[])[];
  /** A bundle is partners, and theirs, of which no two are ever live at once. */
  readonly bundles: Partition;
}

export function findWishes(input: AllocatorInput, leaders: Int32Array, lives: Liveness): Wishes {
  const { problem } = input;
  const fixed = Array.from(leaders, (): RegisterId[] => []);
  for (let operand = 0; operand < problem.operandCount; operand++) {
    const register = problem.fixedRegisterOf(problem.flow.instructionOf(operand), operand);
    if (register !== NONE) fixed[leaders[problem.valueOf(operand)]].push(register);
  }
  const affinities = findAffinities(input, leaders, lives).sort((a, b) => b.weight - a.weight);
  const partners = Array.from(leaders, (): ValueId[] => []);
  for (const { one, other } of affinities) {
    partners[one].push(other);
    partners[other].push(one);
  }
  return { fixed, partners, bundles: bundle(affinities, lives, problem.valueCount) };
}

function findAffinities({ problem, weights }: AllocatorInput, leaders: Int32Array, lives: Liveness): Affinity[] {
  const affinities: Affinity[] = [];
  const add = (first: ValueId, second: ValueId, weight: number): void => {
    const [one, other] = [leaders[first], leaders[second]];
    const areColoured = lives.isEverLive(one) && lives.isEverLive(other);
    if (one !== other && areColoured && problem.classOf(one) === problem.classOf(other)) {
      affinities.push({ one, other, weight });
    }
  };
  for (const block of problem.flow.reversePostorder) {
    const frequency = weights.frequencyOf(block);
    for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) {
      const isCopy = problem.instructionIs(at, InstructionTrait.Copy);
      for (let def = problem.firstOperand(at); def < problem.endOperand(at); def++) {
        if (isCopy && problem.isDef(def)) add(problem.valueOf(def), problem.valueOf(def + 1), frequency);
        if (problem.constraintOf(def) !== Constraint.Tied) continue;
        const use = problem.governorOf(at, def);
        const commuting = [problem.commutingOperand(at, 0), problem.commutingOperand(at, 1)];
        for (const each of commuting.includes(use) ? commuting : [use]) {
          add(problem.valueOf(def), problem.valueOf(each), frequency);
        }
      }
    }
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const target = problem.targetOf(edge);
      // A sealed edge has no room for a move.
      const weight = problem.flow.isSealed(edge) ? Number.MAX_VALUE : weights.edgeFrequency(problem, edge);
      for (let index = 0; index < problem.parameterCount(target); index++) {
        add(problem.parameterOf(target, index), problem.argumentOf(edge, index), weight);
      }
    }
  }
  return affinities;
}

/** Aggressive coalescing, heaviest first. The smaller union always moves into the larger. */
function bundle(affinities: readonly Affinity[], lives: Liveness, valueCount: number): Partition {
  const bundles = new Partition(valueCount);
  const unions = new Array<RangeUnion | undefined>(valueCount).fill(undefined);
  const unionOf = (root: ValueId): RangeUnion => (unions[root] ??= new RangeUnion(lives, root));
  // Unions only grow, so two that overlap always will.
  const overlapping = new Set<number>();
  for (const { one, other } of affinities) {
    const [smaller, larger] = [bundles.rootOf(one), bundles.rootOf(other)].sort(
      (a, b) => unionOf(a).size - unionOf(b).size,
    );
    const pair = smaller * valueCount + larger;
    if (smaller === larger || overlapping.has(pair)) continue;
    if (unionOf(larger).overlaps(unionOf(smaller))) {
      overlapping.add(pair);
      continue;
    }
    unionOf(larger).absorb(unionOf(smaller));
    unions[smaller] = undefined;
    bundles.join(smaller, larger);
  }
  return bundles;
}
