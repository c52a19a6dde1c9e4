import { type BlockId, type Cut, earlyPoint, isRegister, NONE, type Placement } from '@placement/contracts';
import type { SplitMethod, ValueId } from '@placement/contracts';
import { type Span, Terrain } from './terrain.js';

/**
 * Splitting at phi points and loop boundaries (Briggs, "Register Allocation via Graph Coloring", 1992, chapter 6). The
 * pieces are copies of each other on the edges between them, so biased colouring rejoins them where it can.
 *
 * Briggs cuts every range before colouring, and reports mixed results. Here each of three rounds colours first, and cuts
 * only where that left something uncoloured.
 */
export const briggs: SplitMethod = {
  name: 'briggs',
  cut(input) {
    const plan = new Plan(new Terrain(input));
    let cuts: readonly Cut[] = [];
    for (const round of [cutAtPhis, cutAroundIdleLoops, cutAroundOwnLoops]) {
      const placement = input.place(cuts);
      const troubles = plan.troubles(placement);
      if (troubles.size === 0) break;
      round(plan, troubles, placement);
      cuts = plan.cuts();
    }
    return cuts;
  },
};

/** Each value that has an operand outside the registers, with the blocks of those operands. */
type Troubles = Map<ValueId, BlockId[]>;

function cutAtPhis(plan: Plan, troubles: Troubles): void {
  for (const value of troubles.keys()) plan.atPhis.add(value);
}

/** A range that spans a troubled loop, with no reference in it, can then leave its register for that loop. */
function cutAroundIdleLoops(plan: Plan, troubles: Troubles, placement: Placement): void {
  const { terrain } = plan;
  const { machine, problem, liveness } = terrain.input;
  const bankOf = (value: ValueId): number => machine.classes[problem.classOf(value)].bank;
  const troubled = new Map<BlockId, Set<number>>();
  for (const [value, blocks] of troubles) {
    for (const header of blocks.flatMap((block) => terrain.loopsAround(block))) {
      troubled.set(header, (troubled.get(header) ?? new Set<number>()).add(bankOf(value)));
    }
  }
  for (let value = 0; value < problem.valueCount && troubled.size > 0 && !terrain.isExhausted; value++) {
    if (!liveness.isEverLive(value) || !terrain.isWorthSplitting(value)) continue;
    for (const { block, from } of terrain.spansOf(value)) {
      const spansLoop = troubled.get(block)?.has(bankOf(value)) && liveness.covers(value, earlyPoint(from));
      const holdsRegister = isRegister(placement.placeAt(value, from));
      if (spansLoop && holdsRegister && terrain.idleLoopAround(value, block) === block) plan.cutAround(value, block);
    }
  }
}

/** A range that is still uncoloured gets a piece for each innermost loop that refers to it. */
function cutAroundOwnLoops(plan: Plan, troubles: Troubles): void {
  for (const [value, blocks] of troubles) {
    for (const block of blocks) {
      const [innermost] = plan.terrain.loopsAround(block);
      if (innermost !== undefined) plan.cutAround(value, innermost);
    }
  }
}

class Plan {
  readonly atPhis = new Set<ValueId>();
  private readonly aroundLoops = new Map<ValueId, Set<BlockId>>();

  constructor(readonly terrain: Terrain) {}

  troubles(placement: Placement): Troubles {
    const { terrain } = this;
    const { problem } = terrain.input;
    const troubles: Troubles = new Map();
    for (let value = 0; value < problem.valueCount && !terrain.isExhausted; value++) {
      if (!terrain.isWorthSplitting(value) || (!placement.isSplit(value) && isRegister(placement.homeOf(value))))
        continue;
      const staged = terrain.mentionsOf(value).filter((at) => !isRegister(placement.placeAt(value, at)));
      const blocks = staged.map((at) => problem.flow.blockOf(at)).filter((block) => problem.flow.isReachable(block));
      if (blocks.length > 0) troubles.set(value, blocks);
    }
    return troubles;
  }

  cutAround(value: ValueId, header: BlockId): void {
    this.aroundLoops.set(value, (this.aroundLoops.get(value) ?? new Set<BlockId>()).add(header));
  }

  cuts(): Cut[] {
    const { terrain } = this;
    const { blockCount } = terrain.input.problem;
    return [...new Set([...this.atPhis, ...this.aroundLoops.keys()])].flatMap((value) => {
      const spans = terrain.spansOf(value);
      const names = this.atPhis.has(value) ? this.namesBetweenPhis(value, spans) : undefined;
      const loops = this.aroundLoops.get(value);
      const cuts = spans.map(({ block, from, to }, index) => {
        const loop = (loops && terrain.loopsAround(block).find((header) => loops.has(header))) ?? NONE;
        return { value, from, to, piece: (names?.[index] ?? 0) * (blockCount + 1) + loop + 1 };
      });
      return cuts.some(({ piece }) => piece !== cuts[0].piece) ? cuts : [];
    });
  }

  /** For each span, the span whose def or phi reaches it, as SSA would name the value there. */
  private namesBetweenPhis(value: ValueId, spans: readonly Span[]): number[] {
    const { problem, liveness } = this.terrain.input;
    const { flow } = problem;
    const defs = this.terrain.mentionsOf(value).filter((at) => problem.defOf(at, value) !== NONE);
    const definingLoops = new Set(defs.flatMap((at) => this.terrain.loopsAround(flow.blockOf(at))));
    const names = spans.map((_, index) => index);
    const leaving = new Map<BlockId, number>();
    for (const index of names.toSorted((a, b) => flow.rankOf(spans[a].block) - flow.rankOf(spans[b].block) || a - b)) {
      const { block, from } = spans[index];
      const isLiveIn = from === problem.firstInstruction(block) && liveness.covers(value, earlyPoint(from));
      if (isLiveIn && !problem.startsBlock(block, value) && !definingLoops.has(block)) {
        const arriving = new Set<number | undefined>();
        for (let incoming = 0; incoming < flow.incomingCount(block); incoming++) {
          arriving.add(leaving.get(flow.sourceOf(flow.incomingEdge(block, incoming))));
        }
        // A back edge has no name yet, and brings no new one, since its loop has no def.
        arriving.delete(undefined);
        if (arriving.size === 1) names[index] = [...arriving][0] ?? index;
      }
      leaving.set(block, names[index]);
    }
    return names;
  }
}
