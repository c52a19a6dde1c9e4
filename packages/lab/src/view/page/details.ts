import type { Bar, Line, Pane, ValueFacts } from '../picture.js';
import type { Page } from './page.js';

type Child = Node | string;

/** Gives the function that explains a value: what each allocator knew, and who has the registers that it lacks. */
export function createDetails({ picture, elements }: Page): (value: number | undefined) => void {
  const { html, byId, button } = elements;
  const mostListed = 6;

  const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
  const link = (value: number): HTMLElement => button('value', value, picture.values[value].name);
  const meets = ({ ranges }: ValueFacts, from: number, to: number): boolean =>
    ranges.some((range) => range[0] < to && from < range[1]);
  const entry = (term: string, ...content: Child[]): HTMLElement =>
    html('tr', {}, html('th', {}, term), html('td', {}, ...(content.length > 0 ? content : ['none'])));
  const joined = (items: readonly Child[][]): Child[] =>
    items.flatMap((item, index) => (index > 0 ? [', ', ...item] : item));

  /** A long list is folded after its first few. The rest are drawn when it is opened. */
  function folded<Item>(items: readonly Item[], draw: (item: Item) => Child[]): Child[] {
    const [first, rest] = [joined(items.slice(0, mostListed).map(draw)), items.slice(mostListed)];
    const more = html('details', {}, html('summary', {}, `${rest.length} more`));
    more.addEventListener('toggle', () => more.append(...joined(rest.map(draw))), { once: true });
    return rest.length > 0 ? [...first, more] : first;
  }

  function heaviestFirst(values: Iterable<number>, { verdicts }: Pane): Child[] {
    const sorted = [...new Set(values)].sort((a, b) => verdicts[b].weight - verdicts[a].weight);
    return folded(sorted, (value) => [
      html('span', { class: 'unbroken' }, link(value), ` (${short.format(verdicts[value].weight)})`),
    ]);
  }

  function homes(pane: Pane, own: readonly Bar[]): Child[] {
    const nameOf = (bar: Bar): string => pane.lanes[bar.lane].name;
    const changes = own.filter((bar, index) => index === 0 || nameOf(bar) !== nameOf(own[index - 1]));
    return folded(changes, (bar) => [`${nameOf(bar)} from `, button('row', Math.floor(bar.top), `#${bar.from >> 1}`)]);
  }

  function holders(pane: Pane, value: number, own: readonly Bar[]): HTMLElement[] {
    const facts = picture.values[value];
    const others = pane.bars.filter((bar) => bar.value !== value && meets(facts, bar.from, bar.to));
    return pane.verdicts[value].allowed.flatMap((register) => {
      const isThere = (bar: Bar): boolean => pane.lanes[bar.lane].register === register;
      const { aliases } = picture.registers[register];
      const isInTheWay = (bar: Bar): boolean => aliases.includes(pane.lanes[bar.lane].register ?? -1);
      if (own.every(isThere)) return [];
      const held = heaviestFirst(
        others.filter(isInTheWay).map((bar) => bar.value),
        pane,
      );
      return [entry(picture.registers[register].name, ...(held.length > 0 ? held : ['free']))];
    });
  }

  function verdict(pane: Pane, value: number): HTMLElement[] {
    const { weight, hints, slot } = pane.verdicts[value];
    const own = pane.bars.filter((bar) => bar.value === value);
    const drawHint = (hint: Line): Child[] =>
      hint.map((part) => (typeof part === 'object' && 'value' in part ? link(part.value) : String(part)));
    const lacked = holders(pane, value, own);
    const facts = [entry('home', ...homes(pane, own)), ...(slot === undefined ? [] : [entry('slot', String(slot))])];
    return [
      html('h3', {}, pane.name),
      html(
        'table',
        {},
        ...facts,
        entry('weight', weight.toLocaleString('en')),
        entry('hints', ...folded(hints, drawHint)),
      ),
      ...(lacked.length > 0
        ? [
            html(
              'table',
              { class: 'holders' },
              html('caption', {}, 'Who holds the other registers (weight)'),
              ...lacked,
            ),
          ]
        : []),
    ];
  }

  function explain(value: number): HTMLElement[] {
    const facts = picture.values[value];
    const [pane] = picture.panes;
    const neighbours = [...picture.values.keys()].filter((other) => {
      const { classId, ranges } = picture.values[other];
      const competes = picture.classes[classId].bank === picture.classes[facts.classId].bank;
      return other !== value && competes && ranges.some(([from, to]) => meets(facts, from, to));
    });
    const allowed = pane.verdicts[value].allowed.map((register) => [picture.registers[register].name]);
    return [
      html('h2', {}, facts.name, html('small', {}, [picture.classes[facts.classId].name, ...facts.traits].join(', '))),
      html('table', {}, entry('allowed', ...joined(allowed)), entry('neighbours', ...heaviestFirst(neighbours, pane))),
      ...picture.panes.flatMap((each) => (each.lanes.length > 0 ? verdict(each, value) : [])),
    ];
  }

  return (value) => {
    byId('help').hidden = value !== undefined;
    byId('details').replaceChildren(...(value === undefined ? [] : explain(value)));
  };
}
