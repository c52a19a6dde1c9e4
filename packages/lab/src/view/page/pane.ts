import type { Pane } from '../picture.js';
import type { Child } from './elements.js';
import type { Foot } from './foot.js';
import type { Focus, Page, Window } from './page.js';
import type { Ranges } from './ranges.js';

/** One allocator's column: its live ranges beside its code. The first also has the numbers and the pressure. */
export function createPane(page: Page, pane: Pane, foot: Foot, rangesIn: (room: number) => Ranges) {
  const { picture, elements, rowHeight } = page;
  const { html, button } = elements;
  const [numberWidth, pressureWidth, shareOfRanges] = [32, 24, 0.4];
  const isFirst = pane === picture.panes[0];
  const classes = [...picture.classes.keys()].filter((id) => picture.pressure[id].some((live) => live > 0));
  const gutterWidth = isFirst ? numberWidth + classes.length * pressureWidth : 0;

  const titles = classes.map((id) => {
    const { name, registers } = picture.classes[id];
    const title = `live values of class ${name}`;
    return html('span', { class: 'pressure', title }, name, html('br', {}), `/${registers}`);
  });
  const columns = html(
    'div',
    { class: 'row' },
    ...(isFirst ? [html('span', { class: 'number' }, '#'), ...titles] : []),
  );
  const headings = html('div', { class: 'beside' });
  const name = html('h2', { title: pane.summary }, pane.name, html('small', {}, ...summaryWithLinks()));
  const heading = html('div', { class: 'heading' }, name, headings);
  const code = html('div', { class: 'code' });
  const sight = html('div', { class: 'beside' });
  const body = html('div', { class: 'body' }, sight);
  body.style.height = `${picture.rows.length * rowHeight}px`;
  const element = html('section', { class: 'pane', 'aria-label': pane.name }, heading, body, foot.element);
  element.style.setProperty('--gutter', `${gutterWidth}px`);
  let ranges: Ranges | undefined;

  /** A count of edits links to their list. */
  function summaryWithLinks(): Child[] {
    return pane.summary.split(/((?:spill|reload|move|remat)s [1-9]\d*)/).map((part, index) => {
      const query = `${picture.panes.length > 1 ? `${pane.name} ` : ''}${part.split(' ')[0]}`;
      return index % 2 === 1 ? button('query', query, part) : part;
    });
  }

  function gutter(at: number | undefined): HTMLElement[] {
    const cells = classes.map((id) => {
      const live = at === undefined ? 0 : picture.pressure[id][at];
      const isOver = live > picture.classes[id].registers;
      return html('span', { class: isOver ? 'pressure over' : 'pressure' }, `${live || ''}${isOver ? '!' : ''}`);
    });
    return [html('span', { class: 'number' }, String(at ?? '')), ...cells];
  }

  function drawRow(row: number, focus: Focus): HTMLElement {
    const { kind, at } = picture.rows[row];
    const [line, mark] = [pane.lines[row], pane.marks[row]];
    const isRejected = row === pane.rejection?.row;
    const looks = ['row', line.length > 0 && kind, row === focus.row && 'cursor', isRejected && 'rejected'];
    const parts = elements.line(line, pane.standsFor[focus.value ?? -1]);
    const text = html('span', { class: 'text' }, isRejected ? '✖ ' : '', ...parts);
    text.title = isRejected ? (pane.rejection?.message ?? '') : text.textContent;
    return html(
      'div',
      { class: looks.filter(Boolean).join(' '), 'data-row': row },
      ...(isFirst ? gutter(kind === 'instruction' ? at : undefined) : []),
      html('span', { class: mark === '≠' ? 'mark unequal' : 'mark' }, mark),
      text,
    );
  }

  /** Fits the lanes to the pane's width. */
  function layOut(): void {
    ranges = rangesIn((element.clientWidth - gutterWidth) * shareOfRanges);
    headings.replaceChildren(ranges.heading, columns);
    sight.replaceChildren(ranges.element, code);
  }

  function draw(window: Window, focus: Focus): void {
    const rows = Array.from({ length: window.end - window.first }, (_, index) => drawRow(window.first + index, focus));
    sight.style.transform = `translateY(${window.first * rowHeight}px)`;
    code.replaceChildren(...rows);
    ranges?.draw(window, focus);
  }

  return { element, heading, foot, layOut, draw };
}
