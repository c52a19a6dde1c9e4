/** Each stands beside its opposite. The last two read two flags, so only a pair of jumps can test them. */
const CONDITIONS = [
  ...(['e', 'ne', 'l', 'ge', 'le', 'g', 'b', 'ae', 'be', 'a', 's', 'ns', 'o', 'no', 'p', 'np'] as const),
  ...(['equalAndOrdered', 'unequalOrUnordered'] as const),
];

export type BranchCondition = (typeof CONDITIONS)[number];
/** A state of the flags, as the suffix of `j`, `set` and `cmov`. */
export type Condition = Exclude<BranchCondition, 'equalAndOrdered' | 'unequalOrUnordered'>;

export function negate(condition: Condition): Condition;
export function negate(condition: BranchCondition): BranchCondition;
export function negate(condition: BranchCondition): BranchCondition {
  return CONDITIONS[CONDITIONS.indexOf(condition) ^ 1];
}

/** The hexadecimal digit that ends the opcodes of `j`, `set` and `cmov`. */
export function codeOf(condition: Condition): string {
  return '45CDEF23678901AB'[CONDITIONS.indexOf(condition)];
}

const SYNONYMS = new Map<string, Condition>(Object.entries({ c: 'b', z: 'e', pe: 'p', po: 'np' } as const));

/** What an output of inline assembly such as `{@ccnbe}` asks of the flags. */
export function flagConditionOf(code: string): Condition | undefined {
  const [, not, name] = /^\{@cc(n?)([a-z]{1,2})\}$/.exec(code) ?? ['', '', ''];
  const condition = SYNONYMS.get(name) ?? (CONDITIONS.find((known) => known === name) as Condition | undefined);
  return condition !== undefined && not === 'n' ? negate(condition) : condition;
}
