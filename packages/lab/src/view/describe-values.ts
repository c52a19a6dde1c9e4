import { type AllocatorInput, BindingKind, type Problem, type ValueId, ValueTrait } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import type { Attempt } from './attempt.js';
import type { Listing } from './listing.js';
import type { ValueFacts } from './picture.js';

const TRAITS = [
  [ValueTrait.Reference, 'a reference'],
  [ValueTrait.Rematerialisable, 'rematerialisable'],
  [ValueTrait.MemoryBound, 'bound to memory'],
  [ValueTrait.Pinned, 'pinned to a reserved register'],
] as const;

/** What holds of each value under any allocator, with each name that a reader may know it by. */
export function describeValues(
  { problem, masks }: AllocatorInput,
  attempts: readonly Attempt[],
  listing: Listing,
): ValueFacts[] {
  const merged = new Map<ValueId, ValueId[]>();
  attempts
    .find(({ keepsSsa }) => !keepsSsa)
    ?.standsFor.forEach((root, value) => root !== value && addTo(merged, root, value));
  const bound = boundVariables(problem);
  const rows = rowsOfDefs(attempts[0].given, listing);
  return between(0, problem.valueCount).map((value) => {
    const traits = TRAITS.filter(([trait]) => problem.valueIs(value, trait)).map(([, words]) => words);
    const variables = commonestFirst([value, ...(merged.get(value) ?? [])].flatMap((each) => bound.get(each) ?? []));
    return {
      name: problem.describeValue(value),
      classId: problem.classOf(value),
      traits: [`${problem.sizeOf(value)} bytes`, ...traits, ...(masks.crossesCall(value) ? ['crosses a call'] : [])],
      row: rows[value],
      merged: merged.get(value),
      variables: variables.length > 0 ? variables : undefined,
    };
  });
}

function rowsOfDefs(given: Problem, { rowOfBlock, rowOfInstruction }: Listing): (number | undefined)[] {
  const rows: (number | undefined)[] = [];
  for (let block = 0; block < given.blockCount; block++) {
    for (const index of between(0, given.parameterCount(block)))
      rows[given.parameterOf(block, index)] ??= rowOfBlock[block];
  }
  for (let operand = 0; operand < given.operandCount; operand++) {
    if (given.isDef(operand)) rows[given.valueOf(operand)] ??= rowOfInstruction[given.flow.instructionOf(operand)];
  }
  return rows;
}

function commonestFirst(names: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([name]) => name);
}

function boundVariables({ columns }: Problem): Map<ValueId, string[]> {
  const bound = new Map<ValueId, string[]>();
  columns.bindingKind.forEach((kind, binding) => {
    const name = columns.variableNames[columns.bindingVariable[binding]];
    if (kind === BindingKind.Value && name) addTo(bound, columns.bindingTarget[binding], name);
  });
  return bound;
}

function addTo<Item>(lists: Map<ValueId, Item[]>, value: ValueId, item: Item): void {
  if (lists.get(value)?.push(item) === undefined) lists.set(value, [item]);
}
