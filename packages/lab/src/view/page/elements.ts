import type { Line, Picture } from '../picture.js';

type Attributes = Readonly<Record<string, string | number>>;
export type Child = Node | string;
export type Elements = ReturnType<typeof createElements>;

/** Each string becomes a text node or an attribute, so no name is ever read as markup. */
export function createElements(picture: Picture) {
  const mostListed = 6;
  const [small, large] = [{ maximumSignificantDigits: 3 }, { maximumFractionDigits: 0 }].map(
    (digits) => new Intl.NumberFormat('en', digits),
  );
  const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
  const figure = (number: number): string => (number < 100 ? small : number < 1e5 ? large : compact).format(number);

  function fill<Made extends Element>(element: Made, attributes: Attributes, children: readonly Child[]): Made {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.append(...children);
    return element;
  }

  function html(tag: string, attributes: Attributes, ...children: Child[]): HTMLElement {
    return fill(document.createElement(tag), attributes, children);
  }

  function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
    return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
  }

  function byId(id: string): HTMLElement {
    const element = document.getElementById(id);
    if (element === null) throw new Error(`the page has no element #${id}`);
    return element;
  }

  /** A click on it moves the focus to this row, value or query. */
  function button(kind: 'row' | 'value' | 'query', target: number | string, text: string): HTMLElement {
    return html('button', { [`data-${kind}`]: target }, text);
  }

  function valueLink(value: number, selected?: number): HTMLElement {
    const look = value === selected ? 'value selected' : 'value';
    return html('a', { class: look, 'data-value': value }, picture.values[value].name);
  }

  function line(parts: Line, selected?: number): Child[] {
    const { blocks, edges } = picture;
    return parts.flatMap((part): Child[] => {
      if (typeof part === 'string') return [part];
      if ('block' in part) return [html('a', { 'data-row': blocks[part.block].row }, blocks[part.block].name)];
      if ('edge' in part)
        return [html('a', { 'data-row': edges[part.edge].row }, blocks[edges[part.edge].source].name)];
      const name = valueLink(part.value, selected);
      return part.location === undefined ? [name] : [name, html('span', { class: 'location' }, `:${part.location}`)];
    });
  }

  function joined(items: readonly Child[][]): Child[] {
    return items.flatMap((item, index) => (index > 0 ? [', ', ...item] : item));
  }

  /** A long list is folded after its first few. The rest are drawn when it is opened. */
  function folded<Item>(items: readonly Item[], draw: (item: Item) => Child[], most = mostListed): Child[] {
    const [first, rest] = [joined(items.slice(0, most).map(draw)), items.slice(most)];
    const more = html('details', {}, html('summary', {}, `${rest.length} more`));
    more.addEventListener('toggle', () => more.append(...joined(rest.map(draw))), { once: true });
    return rest.length > 0 ? [...first, ' ', more] : first;
  }

  return { html, svg, byId, button, valueLink, line, joined, folded, figure };
}
