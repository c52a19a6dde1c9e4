import type { Pane } from '../picture.js';
import type { Ranges } from './ranges.js';
import type { Focus, Page, Window } from './page.js';

/** One allocator's column: its live ranges, and beside them the code with each instruction's pressure. */
export function createPane({ picture, elements, rowHeight }: Page, pane: Pane, ranges: Ranges) {
  const { html } = elements;
  const classes = [...picture.classes.keys()].filter((id) => picture.pressure[id].some((live) => live > 0));
  const titles = classes.map((id) => {
    const { name, registers } = picture.classes[id];
    return html(
      'span',
      { class: 'pressure', title: `live values of class ${name}` },
      name,
      html('br', {}),
      `/${registers}`,
    );
  });
  const columns = html('div', { class: 'row' }, html('span', { class: 'number' }, '#'), ...titles);
  const heading = html(
    'div',
    { class: 'heading' },
    html('h2', {}, pane.name, html('small', {}, pane.summary)),
    html('div', { class: 'beside' }, ranges.heading, columns),
  );
  const code = html('div', { class: 'code' });
  const sight = html('div', { class: 'beside sight' }, ranges.element, code);
  const body = html('div', {}, sight);
  body.style.height = `${picture.rows.length * rowHeight}px`;
  const element = html('section', { class: 'pane', 'aria-label': pane.name }, heading, body);
  element.style.setProperty('--ranges', `${ranges.width}px`);

  function pressureCell(classId: number, at: number | undefined): HTMLElement {
    const live = at === undefined ? 0 : picture.pressure[classId][at];
    const isOver = live > picture.classes[classId].registers;
    return html(
      'span',
      { class: isOver ? 'pressure over' : 'pressure' },
      live === 0 ? '' : `${live}${isOver ? '!' : ''}`,
    );
  }

  function drawRow(row: number, focus: Focus): HTMLElement {
    const { kind, at } = picture.rows[row];
    const instruction = kind === 'instruction' ? at : undefined;
    const isRejected = row === pane.rejection?.row;
    const looks = ['row', pane.lines[row].length > 0 && kind, row === focus.row && 'cursor', isRejected && 'rejected'];
    const text = html(
      'span',
      { class: 'text' },
      isRejected ? '✖ ' : '',
      ...elements.line(pane.lines[row], focus.value),
    );
    text.title = isRejected ? (pane.rejection?.message ?? '') : text.textContent;
    const number = html('span', { class: 'number' }, String(instruction ?? ''));
    const cells = classes.map((id) => pressureCell(id, instruction));
    return html('div', { class: looks.filter(Boolean).join(' '), 'data-row': row }, number, ...cells, text);
  }

  function draw(window: Window, focus: Focus): void {
    const rows = Array.from({ length: window.end - window.first }, (_, index) => drawRow(window.first + index, focus));
    sight.style.transform = `translateY(${window.first * rowHeight}px)`;
    code.replaceChildren(...rows);
    ranges.draw(window, focus);
  }

  return { element, heading, draw };
}
