/// <reference lib="dom" preserve="true" />
import type { Picture } from '../picture.js';
import type { createBlockPanel } from './block-panel.js';
import type { createDetails } from './details.js';
import type { createElements } from './elements.js';
import type { createFoot } from './foot.js';
import type { createGraph } from './graph.js';
import type { createHistory } from './history.js';
import type { listen } from './input.js';
import type { createNavigation } from './navigation.js';
import type { Focus } from './page.js';
import type { createPane } from './pane.js';
import type { createRanges } from './ranges.js';
import type { createResults } from './results.js';
import type { createSearch } from './search.js';

export interface Parts {
  readonly createBlockPanel: typeof createBlockPanel;
  readonly createDetails: typeof createDetails;
  readonly createElements: typeof createElements;
  readonly createFoot: typeof createFoot;
  readonly createGraph: typeof createGraph;
  readonly createHistory: typeof createHistory;
  readonly createNavigation: typeof createNavigation;
  readonly createPane: typeof createPane;
  readonly createRanges: typeof createRanges;
  readonly createResults: typeof createResults;
  readonly createSearch: typeof createSearch;
  readonly listen: typeof listen;
}

/** The page's entry. Only the rows in sight are in the document, so a function's size doesn't slow it. */
export function start(picture: Picture, parts: Parts): void {
  const rowHeight = 18;
  const rowsBeyondSight = 2;
  const leastRegisterWidth = 160;
  const elements = parts.createElements(picture);
  const { byId, html, button } = elements;
  const page = { picture, elements, rowHeight };
  const panes = picture.panes.map((pane) =>
    parts.createPane(page, pane, parts.createFoot(page, pane), (room) => parts.createRanges(page, pane, room)),
  );
  const search = parts.createSearch(page);
  const [showDetails, showResults] = [parts.createDetails(page), parts.createResults(page, search)];
  const [showBlock, showGraph] = [parts.createBlockPanel(page), parts.createGraph(page)];
  const scroller = byId('listing');
  const rejected = picture.panes.find(({ rejection }) => rejection)?.rejection?.row;
  const opening: Focus = { row: rejected ?? 0, value: undefined, query: '', result: undefined };
  let focus = opening;
  let drawnFrom: number | undefined;

  const firstInSight = (): number => Math.floor(scroller.scrollTop / rowHeight);
  const footHeight = (): number => Math.max(...panes.map(({ foot }) => foot.element.offsetHeight));
  const heightInSight = (): number => scroller.clientHeight - panes[0].heading.offsetHeight - footHeight();
  const history = parts.createHistory(page, () => ({ ...focus, top: Math.round(scroller.scrollTop / rowHeight) }));

  function draw(): void {
    const first = (drawnFrom = firstInSight());
    const end = Math.min(first + Math.ceil(heightInSight() / rowHeight) + rowsBeyondSight, picture.rows.length);
    for (const pane of panes) pane.draw({ first, end }, focus);
  }

  function layOut(): void {
    for (const pane of panes) pane.layOut();
    const narrowest = Math.min(...panes.map(({ element }) => element.clientWidth));
    scroller.style.setProperty('--columns', String(Math.max(Math.floor(narrowest / leastRegisterWidth), 1)));
    scroller.style.setProperty('--foot', '0px');
    scroller.style.setProperty('--foot', `${footHeight()}px`);
  }

  /** A step scrolls by a row. After a jump, what leads up to the row is in sight too. */
  function reveal(row: number, isStep: boolean): void {
    const [top, height] = [row * rowHeight, heightInSight()];
    const nearest = Math.min(Math.max(scroller.scrollTop, top + rowHeight - height), top);
    if (nearest === scroller.scrollTop) return;
    scroller.scrollTop = isStep ? nearest : top - Math.floor(height / 3 / rowHeight) * rowHeight;
  }

  function change(next: Partial<Focus>, top?: number): void {
    const before = focus;
    focus = { ...focus, ...next };
    for (const { foot } of panes) foot.draw(focus);
    if (top !== undefined) scroller.scrollTop = top * rowHeight;
    else if (next.row !== undefined) reveal(focus.row, Math.abs(focus.row - before.row) === 1);
    showDetails(focus.value, search(focus.query)[focus.result ?? -1]?.pane);
    showResults(focus);
    showBlock(picture.rows[focus.row].block);
    showGraph(picture.rows[focus.row].block);
    draw();
  }

  function restore(): void {
    const { top, ...place } = history.read() ?? { ...opening, top: undefined };
    change(place, top);
  }

  document.title = byId('name').textContent = picture.name;
  byId('comparing').hidden = panes.length < 2;
  for (const { name, rejection } of picture.panes) {
    if (rejection === undefined) continue;
    const link = rejection.row === undefined ? '' : button('row', rejection.row, 'show');
    byId('rejections').append(html('p', {}, `✖ ${name}: ${rejection.message} `, link));
  }
  scroller.append(...panes.map(({ element }) => element));
  for (const { foot } of panes) foot.draw(focus);
  layOut();
  restore();
  scroller.focus();

  scroller.addEventListener('scroll', () => {
    if (firstInSight() === drawnFrom) return;
    draw();
    history.update();
  });
  addEventListener('resize', () => {
    layOut();
    draw();
  });
  addEventListener('popstate', restore);
  const navigation = parts.createNavigation(picture, search, () => Math.floor(heightInSight() / rowHeight));
  parts.listen(page, navigation, (move, manner) => {
    if (manner === 'jump') return history.jump(() => change(move(focus)));
    change(move(focus));
    history.update();
  });
}
