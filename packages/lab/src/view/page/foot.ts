import type { Holding, Pane } from '../picture.js';
import type { Child } from './elements.js';
import type { Focus, Page } from './page.js';

export type Foot = ReturnType<typeof createFoot>;

/** Under a pane: the current line in full, where the chosen value is, and what each register holds as the line starts. */
export function createFoot({ picture, elements }: Page, pane: Pane) {
  const { html, valueLink, figure } = elements;
  // The same in each pane, so that the eye can compare them.
  const registers = new Set(picture.panes.flatMap(({ lanes }) => lanes.flatMap(({ register }) => register ?? [])));
  for (const { holdings } of picture.panes)
    for (const [location] of holdings) if (location >= 0) registers.add(location);

  const line = html('div', { class: 'line', 'aria-live': 'polite' });
  const whereabouts = html('div', { class: 'whereabouts', 'aria-live': 'polite' });
  const table = html('div', { class: 'registers', role: 'list', 'aria-label': 'What each register holds' });
  const element = html('div', { class: 'foot' }, line, whereabouts, table);
  const nameOf = (location: number): string => picture.registers[location]?.name ?? `slot${-2 - location}`;

  function locate(value: number, row: number, held: readonly Holding[], home: string | undefined): Child[] {
    const places = held.flatMap(([location, each]) => (each === value ? [location] : [])).sort((a, b) => b - a);
    const isDefined = pane.lines[row].some(
      (part) => typeof part === 'object' && 'value' in part && part.value === value && part.isDef,
    );
    const elsewhere = { remat: 'is rematerialised', stack: 'is on the stack' }[home ?? ''] ?? 'is not live here';
    const nowhere = isDefined ? 'is defined here' : elsewhere;
    return [valueLink(value, value), ' ', places.length > 0 ? `is in ${places.map(nameOf).join(' and ')}` : nowhere];
  }

  function drawRegister(register: number, held: readonly Holding[], homes: Map<number, string>, chosen?: number) {
    const { name, aliases } = picture.registers[register];
    const isAtHome = (value: number): boolean => homes.get(value) === name;
    const own = held.flatMap(([location, value]) => (location === register ? [value] : []));
    own.sort((a, b) => Number(isAtHome(b)) - Number(isAtHome(a)));
    const overlap = held.find(([location]) => aliases.includes(location));
    const shown = own.map((value) => [valueLink(value, chosen)]);
    const isVisit = own.length > 0 && !own.some(isAtHome);
    const content = isVisit ? ['(', ...elements.joined(shown), ')'] : elements.joined(shown);
    const vacancy = overlap === undefined ? 'free' : `see ${nameOf(overlap[0])}`;
    const holder = html(
      'span',
      { class: own.length > 0 ? 'holder' : 'holder vacant' },
      ...(own.length > 0 ? content : [vacancy]),
    );
    const weight = html('span', { class: 'weight' }, own.length > 0 ? figure(pane.verdicts[own[0]].weight) : '');
    const variables = own.flatMap((value) => picture.values[value].variables ?? []);
    if (variables.length > 0) holder.append(html('i', {}, ` ${[...new Set(variables)].join(' ')}`));
    const title = `${name}: ${holder.textContent}${own.length > 0 ? `, of weight ${weight.textContent}` : ''}`;
    return html('div', { role: 'listitem', title }, html('span', { class: 'location' }, name), holder, weight);
  }

  function draw({ row, value }: Focus): void {
    const chosen = value === undefined ? undefined : pane.standsFor[value];
    line.replaceChildren(...elements.line(pane.lines[row], chosen));
    if (pane.isTranscript) {
      whereabouts.textContent = `${pane.name} doesn't report what its registers hold`;
      return;
    }
    const held = pane.holdings.filter(([, , first, end]) => first <= row && row < end);
    // The rows after an instruction see what it has defined, and the rest what it reads.
    const { at } = picture.rows[row];
    const point = at * 2 + Number(row > picture.rowOfInstruction[at]);
    const bars = pane.bars.filter(({ from, to }) => from <= point && point < to);
    const homes = new Map(bars.map((bar) => [bar.value, pane.lanes[bar.lane].name]));
    const heading = html('span', { class: 'vacant' }, 'As the line starts: ');
    const rest =
      chosen === undefined ? ["each register's value, and its weight"] : locate(chosen, row, held, homes.get(chosen));
    whereabouts.replaceChildren(heading, ...rest);
    table.replaceChildren(...[...registers].map((register) => drawRegister(register, held, homes, chosen)));
  }

  return { element, draw };
}
