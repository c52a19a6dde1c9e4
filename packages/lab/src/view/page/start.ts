/// <reference lib="dom" preserve="true" />
import type { Picture } from '../picture.js';
import type { createDetails } from './details.js';
import type { createElements } from './elements.js';
import type { createGraph } from './graph.js';
import type { listen } from './input.js';
import type { createNavigation } from './navigation.js';
import type { Focus } from './page.js';
import type { createPane } from './pane.js';
import type { createRanges } from './ranges.js';

export interface Parts {
  readonly createDetails: typeof createDetails;
  readonly createElements: typeof createElements;
  readonly createGraph: typeof createGraph;
  readonly createNavigation: typeof createNavigation;
  readonly createPane: typeof createPane;
  readonly createRanges: typeof createRanges;
  readonly listen: typeof listen;
}

/** The page's entry. Only the rows in sight are in the document, so a function's size doesn't slow it. */
export function start(picture: Picture, parts: Parts): void {
  const rowHeight = 18;
  const rowsBeyondSight = 8;
  const elements = parts.createElements(picture);
  const { byId, html, button } = elements;
  const page = { picture, elements, rowHeight };
  const panes = picture.panes.map((pane) => parts.createPane(page, pane, parts.createRanges(page, pane)));
  const [showDetails, showGraph] = [parts.createDetails(page), parts.createGraph(page)];
  const scroller = byId('listing');
  let focus: Focus = { row: picture.panes.find(({ rejection }) => rejection)?.rejection?.row ?? 0, value: undefined };

  const heightInSight = (): number => scroller.clientHeight - panes[0].heading.offsetHeight;

  function draw(): void {
    const first = Math.floor(scroller.scrollTop / rowHeight);
    const end = Math.min(first + Math.ceil(heightInSight() / rowHeight) + rowsBeyondSight, picture.rows.length);
    for (const pane of panes) pane.draw({ first, end }, focus);
  }

  function reveal(row: number): void {
    const [top, height] = [row * rowHeight, heightInSight()];
    const nearest = Math.min(Math.max(scroller.scrollTop, top + rowHeight - height), top);
    scroller.scrollTop = Math.abs(nearest - scroller.scrollTop) > rowHeight ? top - height / 3 : nearest;
  }

  function change(next: Partial<Focus>): void {
    const before = focus;
    focus = { ...focus, ...next };
    if (next.row !== undefined) reveal(focus.row);
    if (focus.value !== before.value) showDetails(focus.value);
    showGraph(picture.rows[focus.row].block);
    const lines = picture.panes.map(({ lines }) => html('span', {}, ...elements.line(lines[focus.row])).textContent);
    byId('line').textContent = [...new Set(lines)].filter(Boolean).join('  │  ');
    draw();
  }

  document.title = byId('name').textContent = picture.name;
  for (const { name, rejection } of picture.panes) {
    if (rejection === undefined) continue;
    const link = rejection.row === undefined ? '' : button('row', rejection.row, 'show');
    byId('rejections').append(html('p', {}, `✖ ${name}: ${rejection.message} `, link));
  }
  scroller.append(...panes.map(({ element }) => element));
  scroller.addEventListener('scroll', draw);
  addEventListener('resize', draw);
  const rowsInSight = (): number => Math.floor(heightInSight() / rowHeight);
  parts.listen(page, parts.createNavigation(picture, rowsInSight), (move) => change(move(focus)));
  showDetails(undefined);
  change(focus);
  scroller.focus();
}
