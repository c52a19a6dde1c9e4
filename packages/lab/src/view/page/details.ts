import type { Bar, Line, Pane } from '../picture.js';
import type { Child } from './elements.js';
import type { Page } from './page.js';

/** Gives the function that explains a value: what each allocator knew, and who has the registers that it lacks. */
export function createDetails({ picture, elements }: Page): (value: number | undefined, first?: Pane) => void {
  const { html, byId, button, joined, folded, figure } = elements;
  const panes = picture.panes.filter(({ isTranscript }) => !isTranscript);

  const link = (value: number): HTMLElement => button('value', value, picture.values[value].name);
  const entry = (term: string, ...content: Child[]): HTMLElement =>
    html('tr', {}, html('th', {}, term), html('td', {}, ...(content.length > 0 ? content : ['none'])));
  const entryIfAny = (term: string, content: Child[]): HTMLElement[] =>
    content.length > 0 ? [entry(term, ...content)] : [];

  /** The value's own bars, and those of other values that overlap them. */
  function barsAround({ bars }: Pane, value: number): { own: Bar[]; others: Bar[] } {
    const own = bars.filter((bar) => bar.value === value);
    // By point: how many points before it the value is live at.
    const livePoints = new Int32Array(picture.rowOfInstruction.length * 2 + 1);
    for (const { from, to } of own) livePoints.fill(1, from + 1, to + 1);
    for (let point = 1; point < livePoints.length; point++) livePoints[point] += livePoints[point - 1];
    const meets = ({ from, to }: Bar): boolean => livePoints[to] > livePoints[from];
    return { own, others: bars.filter((bar) => bar.value !== value && meets(bar)) };
  }

  function heaviestFirst(bars: readonly Bar[], { verdicts }: Pane): Child[] {
    const sorted = [...new Set(bars.map(({ value }) => value))].sort((a, b) => verdicts[b].weight - verdicts[a].weight);
    return folded(sorted, (value) => [
      html('span', { class: 'unbroken' }, link(value), ` (${figure(verdicts[value].weight)})`),
    ]);
  }

  function homes(pane: Pane, own: readonly Bar[]): Child[] {
    const nameOf = (bar: Bar): string => pane.lanes[bar.lane].name;
    const changes = own.filter((bar, index) => index === 0 || nameOf(bar) !== nameOf(own[index - 1]));
    return folded(changes, (bar) => [`${nameOf(bar)} from `, button('row', Math.floor(bar.top), `#${bar.from >> 1}`)]);
  }

  function editsOf(pane: Pane, value: number): Child[] {
    const costs = pane.edits.filter((edit) => edit.value === value).map(({ cost }) => cost);
    const query = `${picture.panes.length > 1 ? `${pane.name} ` : ''}${picture.values[value].name}`;
    const total = figure(costs.reduce((sum, cost) => sum + cost, 0));
    return costs.length > 0 ? [button('query', query, `${costs.length}, costing ${total}`)] : [];
  }

  function holders(pane: Pane, value: number, own: readonly Bar[], others: readonly Bar[]): HTMLElement[] {
    const lacked = pane.verdicts[value].allowed
      .filter((register) => own.some((bar) => pane.lanes[bar.lane].register !== register))
      .map((register) => {
        const { name, aliases } = picture.registers[register];
        const inTheWay = others.filter((bar) => aliases.includes(pane.lanes[bar.lane].register ?? -1));
        return entry(name, ...(inTheWay.length > 0 ? heaviestFirst(inTheWay, pane) : ['free']));
      });
    const caption = html('caption', {}, 'Who has its registers over its life (weight)');
    return lacked.length > 0 ? [html('table', { class: 'holders' }, caption, ...lacked)] : [];
  }

  function verdict(pane: Pane, value: number): HTMLElement[] {
    const { weight, hints, slot, allowed } = pane.verdicts[value];
    const { own, others } = barsAround(pane, value);
    const bankOf = (each: number): number => picture.classes[picture.values[each].classId].bank;
    const neighbours = others.filter((bar) => bankOf(bar.value) === bankOf(value));
    const drawHint = (hint: Line): Child[] =>
      hint.map((part) => (typeof part === 'object' && 'value' in part ? link(part.value) : String(part)));
    const facts = [
      entry('weight', figure(weight)),
      entry('edits', ...editsOf(pane, value)),
      entry('home', ...homes(pane, own)),
    ];
    const rest = [
      ...entryIfAny('slot', slot === undefined ? [] : [String(slot)]),
      entry('allowed', ...joined(allowed.map((register) => [picture.registers[register].name]))),
      entry('hints', ...folded(hints, drawHint)),
      entry('neighbours', ...heaviestFirst(neighbours, pane)),
    ];
    return [
      html('h3', {}, pane.name),
      html('table', {}, ...facts),
      ...holders(pane, value, own, others),
      html('table', {}, ...rest),
    ];
  }

  function explain(value: number, first: Pane | undefined): HTMLElement[] {
    const { name, classId, traits, variables = [], merged = [] } = picture.values[value];
    const roots = new Set(panes.map(({ standsFor }) => standsFor[value]).filter((root) => root !== value));
    const names = [
      ...entryIfAny('variables', joined(variables.map((variable) => [variable]))),
      ...entryIfAny(
        'merges',
        folded(merged, (each) => [picture.values[each].name]),
      ),
      ...entryIfAny('merged into', [...roots].map(link)),
    ];
    return [
      html('h2', {}, name, html('small', {}, [picture.classes[classId].name, ...traits].join(', '))),
      html('table', {}, ...names),
      ...panes
        .toSorted((a, b) => Number(b === first) - Number(a === first))
        .flatMap((pane) => verdict(pane, pane.standsFor[value])),
    ];
  }

  let shown: readonly [number | undefined, Pane | undefined] = [undefined, undefined];
  return (value, first) => {
    if (value === shown[0] && first === shown[1]) return;
    shown = [value, first];
    byId('help').hidden = value !== undefined;
    byId('details').replaceChildren(...(value === undefined ? [] : explain(value, first)));
    byId('explanation').scrollTop = 0;
  };
}
