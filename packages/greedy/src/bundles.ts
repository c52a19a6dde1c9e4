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
  const { problem, liveness } = input;
  const groupOf = mergePartners(input);
  const bundleOf = new Array<Bundle | undefined>(problem.valueCount).fill(undefined);
  const bundles: Bundle[] = [];
  for (let value = 0; value < problem.valueCount; value++) {
    if (bundleOf[value] !== undefined || !liveness.isEverLive(value)) continue;
    if (problem.valueIs(value, ValueTrait.MemoryBound)) continue;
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
    !problem.valueIs(value, ValueTrait.Rematerialisable | ValueTrait.MemoryBound);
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
  const group = (value: ValueId): Group =>
    (groupOf[value] ??= { values: [value], ranges: new RangeUnion(liveness, value) });
  for (const { value, partner } of pairs.sort((a, b) => b.weight - a.weight)) {
    const isLarger = group(value).values.length >= group(partner).values.length;
    const kept = group(isLarger ? value : partner);
    const joining = group(isLarger ? partner : value);
    if (kept === joining || kept.ranges.overlaps(joining.ranges)) continue;
    kept.ranges.absorb(joining.ranges);
    for (const member of joining.values) {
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
  const { froms, tos } = group.ranges;
  for (let range = 0; range < froms.length; range++) pieces.addRange(froms[range], tos[range]);
}

function addWholePiece({ machine, masks }: AllocatorInput, costs: Costs, pieces: Pieces, bundle: Bundle): void {
  const { values, affinities } = bundle;
  let allowed = machine.classes[bundle.classId].allocatable;
  for (let member = 0; member < values.length; member++) {
    allowed = Registers.intersect(allowed, masks.of(values[member]));
  }
  pieces.add(bundle, allowed, costs.gainOfWhole(bundle) + costs.likelySaving(affinities, allowed), affinities);
}
