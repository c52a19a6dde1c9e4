import { type AllocatorInput, HintKind, Registers, type ValueId, ValueTrait } from '@placement/contracts';
import { RangeUnion } from '@placement/liveness';
import { addAffinities } from './affinities.js';
import type { Costs } from './costs.js';
import { Bundle, type Pieces } from './piece.js';

interface Group {
  readonly values: ValueId[];
  readonly ranges: RangeUnion;
}

/** Merges partners that don't overlap, heaviest first. It can afford to be eager, since a split undoes it. */
export function formBundles(input: AllocatorInput, costs: Costs, pieces: Pieces): void {
  const { machine, problem, liveness } = input;
  const groupOf = mergePartners(input);
  const bundleOf = new Array<Bundle | undefined>(problem.valueCount).fill(undefined);
  const bundles: Bundle[] = [];
  for (let value = 0; value < problem.valueCount; value++) {
    if (bundleOf[value] !== undefined || !liveness.isEverLive(value)) continue;
    if (problem.valueIs(value, ValueTrait.MemoryBound | ValueTrait.Pinned)) continue;
    // No other value competes for the registers of a class that can't be spilled. `startingHomes` gives those out.
    if (!machine.classes[problem.classOf(value)].spillable) continue;
    const values = groupOf[value]?.values ?? [value];
    const bundle = new Bundle(problem.classOf(value), values, problem.valueIs(value, ValueTrait.Rematerialisable));
    for (let member = 0; member < values.length; member++) bundleOf[values[member]] = bundle;
    bundles.push(bundle);
  }
  addAffinities(input, costs, bundleOf);
  for (let index = 0; index < bundles.length; index++) {
    const bundle = bundles[index];
    addRanges(input, pieces, bundle.values[0], groupOf[bundle.values[0]]);
    addWholePiece(input, costs, pieces, bundle);
  }
}

function mergePartners({ problem, liveness, hints }: AllocatorInput): (Group | undefined)[] {
  const canMerge = (value: ValueId): boolean =>
    !problem.valueIs(value, ValueTrait.Rematerialisable | ValueTrait.MemoryBound | ValueTrait.Pinned);
  const pairs: { value: ValueId; partner: ValueId; weight: number }[] = [];
  for (let value = 0; value < problem.valueCount; value++) {
    for (let hint = hints.firstHint(value); hint < hints.endHint(value); hint++) {
      const partner = hints.targetOf(hint);
      if (hints.kindOf(hint) !== HintKind.Partner || partner < value) continue;
      if (canMerge(value) && canMerge(partner) && problem.classOf(value) === problem.classOf(partner)) {
        pairs.push({ value, partner, weight: hints.weightOf(hint) });
      }
    }
  }
  const groupOf = new Array<Group | undefined>(problem.valueCount).fill(undefined);
  if (pairs.length > 1) pairs.sort((a, b) => b.weight - a.weight);
  for (const { value, partner } of pairs) {
    const isLarger = (groupOf[value]?.values.length ?? 1) >= (groupOf[partner]?.values.length ?? 1);
    const host = isLarger ? value : partner;
    const kept = (groupOf[host] ??= { values: [host], ranges: new RangeUnion(liveness, host) });
    const guest = isLarger ? partner : value;
    const joining = groupOf[guest];
    if (kept === joining) continue;
    if (joining === undefined ? kept.ranges.overlapsValue(guest) : kept.ranges.overlaps(joining.ranges)) continue;
    for (const member of joining?.values ?? [guest]) {
      kept.ranges.absorbValue(member);
      kept.values.push(member);
      groupOf[member] = kept;
    }
  }
  return groupOf;
}

function addRanges({ liveness }: AllocatorInput, pieces: Pieces, value: ValueId, group: Group | undefined): void {
  if (group === undefined) {
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      pieces.addRange(liveness.from(range), liveness.to(range));
    }
    return;
  }
  const { ranges } = pieces;
  const first = ranges.count;
  ranges.reserve(group.ranges.size);
  // Adding them joins those that touch, and so never overtakes what is still to be read.
  group.ranges.writeTo(ranges.from, ranges.to, first);
  for (let range = first; range < first + group.ranges.size; range++)
    pieces.addRange(ranges.from[range], ranges.to[range]);
}

function addWholePiece({ machine, masks }: AllocatorInput, costs: Costs, pieces: Pieces, bundle: Bundle): void {
  const { values, affinities } = bundle;
  let allowed = machine.classes[bundle.classId].allocatable;
  for (let member = 0; member < values.length; member++) {
    allowed = Registers.intersect(allowed, masks.of(values[member]));
  }
  pieces.add(bundle, allowed, costs.gainOfWhole(bundle) + costs.likelySaving(affinities, allowed), affinities);
}
