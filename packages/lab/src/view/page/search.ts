import type { Edit, Pane } from '../picture.js';
import type { Page } from './page.js';

export interface Result {
  readonly row: number;
  readonly value?: number;
  /** An edit has these two. A result without them is a value, or else a block or an instruction. */
  readonly edit?: Edit;
  readonly pane?: Pane;
}

export type Search = (query: string) => readonly Result[];

/**
 * With no words, the results are all the edits, the costliest first. Words leave those that match each of them, and put
 * the instruction, blocks and values of that name before them.
 */
export function createSearch({ picture }: Page): Search {
  const { panes, values, blocks, edges, rows } = picture;
  const wordsOf = (text: string): string[] => text.split(/\s+/).flatMap((word) => word.replace(/^%(?=.)/, '') || []);
  /** Compilers number the values that they make of one variable: `pc.4`, `ci.addr.0`. */
  const withStems = (name: string): string[] => wordsOf(name).flatMap((word) => [word, word.replace(/(?<=.)\..*/, '')]);

  const termsOfValues = values.map(({ name, merged = [], variables = [] }) => [
    ...new Set([name, ...merged.map((each) => values[each].name), ...variables].flatMap(withStems)),
  ]);

  function termsOfEdit(pane: Pane, { kind, value, row }: Edit): string[] {
    const { block, edge } = rows[row];
    const line = pane.lines[row].map((part) => (typeof part === 'string' ? part : 'value' in part && part.location));
    const where = edge === undefined ? [] : ['edge', blocks[edges[edge].target].name];
    const text = [kind, `${kind}s`, pane.name, blocks[block].name, ...where, ...line.filter(Boolean)].join(' ');
    return [...wordsOf(text.replace(/[$,]/g, ' ')), ...wordsOf(pane.name), ...(termsOfValues[value ?? -1] ?? [])];
  }

  /** Each value at its def, the heaviest first. One that all the allocators saw merged goes by its own name alone. */
  function valueEntries() {
    const weightOf = (value: number): number => Math.max(...panes.map(({ verdicts }) => verdicts[value].weight));
    const entries = values.flatMap(({ name, row }, value) => {
      const isMerged = panes.every(({ standsFor }) => standsFor[value] !== value);
      const terms = isMerged ? wordsOf(name) : termsOfValues[value];
      return row === undefined ? [] : [{ result: { row, value }, name, terms, weight: weightOf(value) }];
    });
    return entries.sort((a, b) => b.weight - a.weight);
  }

  const edits = panes
    .flatMap((pane) => pane.edits.map((edit) => ({ row: edit.row, value: edit.value, edit, pane })))
    .sort((a, b) => b.edit.cost - a.edit.cost || a.row - b.row);

  function buildIndex() {
    const entries = [
      ...blocks.map(({ name, row }) => ({ result: { row }, name, terms: wordsOf(name) })),
      ...valueEntries(),
      ...edits.map((result) => ({ result, name: '', terms: termsOfEdit(result.pane, result.edit) })),
    ];
    return { entries, known: new Set(entries.flatMap(({ terms }) => terms)) };
  }
  let index: ReturnType<typeof buildIndex> | undefined;

  function find(query: string): readonly Result[] {
    const words = wordsOf(query);
    if (words.length === 0) return edits;
    const row = /^#\d+$/.test(query) ? picture.rowOfInstruction.at(Number(query.slice(1))) : undefined;
    if (row !== undefined) return [{ row }];
    const { entries, known } = (index ??= buildIndex());
    // `r1` doesn't find `r12`. Only a word that is nothing's whole name may be a part of one.
    const tests = words.map((word) =>
      known.has(word)
        ? (term: string) => term === word
        : (term: string) => term.toLowerCase().includes(word.toLowerCase()),
    );
    const isNamed = ({ name }: { name: string }): number => Number(name === query) * 2 + Number(name === `%${query}`);
    return entries
      .filter(({ terms }) => tests.every((test) => terms.some(test)))
      .sort((a, b) => isNamed(b) - isNamed(a))
      .map(({ result }) => result);
  }

  let latest = { query: '', results: find('') };
  return (query) => {
    if (query !== latest.query) latest = { query, results: find(query.trim()) };
    return latest.results;
  };
}
