import type { Child } from './elements.js';
import type { Focus, Page } from './page.js';
import type { Result, Search } from './search.js';

/** Gives the function that shows the search's results. Only those in sight are in the document. */
export function createResults({ picture, elements }: Page, search: Search): (focus: Focus) => void {
  const { html, byId, figure } = elements;
  const { rows, blocks, edges, values, panes } = picture;
  const [scroller, list, field] = [byId('results'), byId('result-list'), byId('search')];
  const height = 32;
  let results: readonly Result[] | undefined;
  let current: number | undefined;

  const textOf = (children: Child[]): string => html('span', {}, ...children).textContent;
  const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

  function placeOf(row: number): string {
    const { block, edge } = rows[row];
    const { name, frequency } = blocks[block];
    if (edge === undefined) return `${name} ×${figure(frequency)}`;
    return `${name} → ${blocks[edges[edge].target].name} ×${figure(edges[edge].frequency)}`;
  }

  /** What stands at the left, on the first line, and under it. */
  function describe({ row, value, edit, pane }: Result): [string, string, string] {
    if (edit !== undefined && pane !== undefined) {
      const line = textOf(elements.line(pane.lines[row])).replace(/^\+ /, '');
      const text =
        edit.kind === 'operand' ? `operand ${value === undefined ? '' : `${values[value].name} `}of ${line}` : line;
      const notes = [placeOf(row), panes.length > 1 && pane.name, values[value ?? -1]?.variables?.[0]];
      return [figure(edit.cost), text, notes.filter(Boolean).join(' · ')];
    }
    if (value === undefined) {
      const isBlock = rows[row].kind === 'block';
      return [isBlock ? 'block' : `#${rows[row].at}`, textOf(elements.line(panes[0].lines[row])), placeOf(row)];
    }
    const { name, variables = [], merged = [] } = values[value];
    const root = panes.map(({ standsFor }) => standsFor[value]).find((each) => each !== value);
    const notes = [
      placeOf(row),
      root !== undefined && `merged into ${values[root].name}`,
      merged.length > 0 && `merges ${merged.map((each) => values[each].name).join(' ')}`,
    ];
    return ['value', [name, ...variables].join(' '), notes.filter(Boolean).join(' · ')];
  }

  function drawResult(result: Result, index: number): HTMLElement {
    const [left, text, note] = describe(result);
    const option = { role: 'option', 'aria-selected': String(index === current), 'aria-posinset': index + 1 };
    return html(
      'div',
      {
        ...option,
        'aria-setsize': results?.length ?? 0,
        id: `result-${index}`,
        'data-result': index,
        title: `${text}\n${note}`,
      },
      html('span', { class: 'cost' }, left),
      html('span', { class: 'what' }, text),
      html('span', { class: 'where' }, note),
    );
  }

  function draw(): void {
    const first = Math.floor(scroller.scrollTop / height);
    const inSight = results?.slice(first, first + Math.ceil(scroller.clientHeight / height) + 1) ?? [];
    list.style.paddingTop = `${first * height}px`;
    list.replaceChildren(...inSight.map((result, offset) => drawResult(result, first + offset)));
  }

  function tally(found: readonly Result[]): string {
    const costs = found.flatMap(({ edit }) => edit?.cost ?? []);
    const total = `${counted(costs.length, 'edit')} by cost, ${figure(costs.reduce((sum, cost) => sum + cost, 0))} in all`;
    const names = found.length - costs.length;
    return [names > 0 && counted(names, 'name'), costs.length > 0 && total].filter(Boolean).join('; ');
  }

  scroller.addEventListener('scroll', draw);
  addEventListener('resize', draw);
  return ({ query, result }) => {
    if (field instanceof HTMLInputElement && field.value !== query) field.value = query;
    const found = search(query);
    if (found === results && result === current) return;
    [results, current] = [found, result];
    byId('tally').textContent = tally(found) || (query.trim() === '' ? 'no edits' : 'not found');
    list.style.height = `${found.length * height}px`;
    list.style.paddingTop = '0';
    const top = (result ?? 0) * height;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, top + height - scroller.clientHeight), top);
    field.setAttribute('aria-activedescendant', result === undefined ? '' : `result-${result}`);
    draw();
  };
}
