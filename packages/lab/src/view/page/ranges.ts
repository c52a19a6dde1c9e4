import type { Bar, Pane } from '../picture.js';
import type { Focus, Page, Window } from './page.js';

export type Ranges = ReturnType<typeof createRanges>;

/** Draws live ranges in lanes, within `room` pixels if it can. A lane's heading and pattern say the home: colour only helps. */
export function createRanges({ picture, elements, rowHeight }: Page, pane: Pane, room: number) {
  const { svg } = elements;
  const [widest, leastForNames, leastForHeading, narrow, characterHeight, headingHeight] = [15, 12, 8, 3, 6, 36];
  const registerLanes = pane.lanes.filter(({ kind }) => kind === 'register').length;
  const otherLanes = pane.lanes.length - registerLanes;
  const share = (pixels: number, lanes: number, most: number, least: number): number =>
    Math.max(Math.min(Math.floor(pixels / Math.max(lanes, 1)), most), least);
  // The registers are served first.
  const wide = share(room - otherLanes * narrow, registerLanes, widest, narrow + 1);
  const other = share(room - registerLanes * wide, otherLanes, wide, narrow);
  const widths = pane.lanes.map(({ kind }) => (kind === 'register' ? wide : other));
  const lefts = [4];
  for (const laneWidth of widths) lefts.push(lefts[lefts.length - 1] + laneWidth);
  const width = lefts[widths.length] + wide - other + 3;
  const middleOf = (lane: number): number => lefts[lane] + widths[lane] / 2;
  const upright = (x: number, y: number, turn: number, text: string): SVGElement =>
    svg('text', { transform: `translate(${x} ${y}) rotate(${turn})` }, text);

  const heading = svg('svg', { width, height: headingHeight, class: wide < leastForNames ? 'close' : '' });
  let latestTitle = -Infinity;
  pane.lanes.forEach(({ name }, lane) => {
    if (name === pane.lanes[lane - 1]?.name || lefts[lane] - latestTitle < leastForHeading) return;
    latestTitle = lefts[lane];
    heading.append(upright(lefts[lane] + Math.max(wide, leastForHeading) / 2, headingHeight - 2, -90, name));
    if (wide >= leastForNames) heading.append(svg('path', { class: 'rule', d: `M${lefts[lane]} 0v${headingHeight}` }));
  });
  const element = svg('svg', { width, class: 'ranges', 'aria-hidden': 'true' });

  /** By lane: those of the other registers that overlap its own. */
  const overlapped = pane.lanes.map(({ register }) => {
    const others = register === undefined ? [] : picture.registers[register].aliases.filter((id) => id !== register);
    return others.length === 0
      ? []
      : [...pane.lanes.keys()].filter((lane) => others.includes(pane.lanes[lane].register ?? -1));
  });

  function drawShadows(bar: Bar, { first, end }: Window): SVGElement[] {
    const [top, bottom] = [Math.max(bar.top, first - 1) * rowHeight, Math.min(bar.bottom, end + 1) * rowHeight];
    return overlapped[bar.lane].map((lane) =>
      svg('rect', { class: 'shadow', x: middleOf(lane) - 1.5, y: top, width: 3, height: bottom - top }),
    );
  }

  function drawBar(bar: Bar, { first, end }: Window, focus: Focus): SVGElement {
    const { value, lane, splitFrom } = bar;
    const { kind, name: home, register } = pane.lanes[lane];
    const { name } = picture.values[value];
    const [top, bottom] = [Math.max(bar.top, first - 1) * rowHeight, Math.min(bar.bottom, end + 1) * rowHeight];
    const looks = [
      'bar',
      kind,
      value === pane.standsFor[focus.value ?? -1] && 'selected',
      pane.rejection?.values.includes(value) && 'blamed',
    ];
    const shape = svg('rect', {
      x: lefts[lane] + 0.5,
      y: top + 0.5,
      width: widths[lane] - (widths[lane] > narrow ? 2 : 1),
      height: bottom - top - 1,
      rx: 2,
    });
    const group = svg(
      'g',
      { class: looks.filter(Boolean).join(' '), 'data-value': value },
      svg('title', {}, `${name}: ${home}`),
      shape,
    );
    if (register !== undefined) group.style.setProperty('--hue', String((register * 67 + 205) % 360));
    const labelTop = Math.max(top, first * rowHeight + rowHeight / 2) + 7;
    const hasRoom = widths[lane] >= leastForNames && bottom - labelTop > name.length * characterHeight + 4;
    if (hasRoom) group.append(upright(middleOf(lane), labelTop, 90, name));
    if (splitFrom !== undefined && bar.top >= first) {
      const d = `M${middleOf(splitFrom)} ${top}H${middleOf(lane)}m-4 0l4 -4l4 4l-4 4z`;
      group.append(svg('path', { class: 'split', d }));
    }
    return group;
  }

  /** A filled dot for a def and a hollow one for a use, at the edge of the bar, where they hide no name. */
  function drawMentions(row: number, bars: readonly Bar[]): SVGElement[] {
    if (picture.rows[row].kind !== 'instruction') return [];
    return pane.lines[row].flatMap((part) => {
      if (typeof part === 'string' || !('value' in part)) return [];
      const point = picture.rows[row].at * 2 + Number(part.isDef);
      const bar = bars.find(({ value, from, to }) => value === part.value && from <= point && point < to);
      if (bar === undefined) return [];
      const cy = (row + 0.5) * rowHeight + (part.isDef ? 3 : -3);
      return [svg('circle', { class: part.isDef ? 'def' : 'use', cx: lefts[bar.lane] + 1, cy, r: 2.2 })];
    });
  }

  function draw(window: Window, focus: Focus): void {
    const { first, end } = window;
    const rows = Array.from({ length: end - first }, (_, index) => first + index);
    const bars = pane.bars.filter(({ top, bottom }) => bottom > first && top < end);
    const band = (row: number, look: string): SVGElement =>
      svg('rect', { class: look, x: 0, y: row * rowHeight, width, height: rowHeight });
    element.setAttribute('height', String(rows.length * rowHeight));
    element.setAttribute('viewBox', `0 ${first * rowHeight} ${width} ${rows.length * rowHeight}`);
    element.replaceChildren(
      ...rows.filter((row) => picture.rows[row].kind === 'block').map((row) => band(row, 'block')),
      band(focus.row, 'cursor'),
      ...bars.flatMap((bar) => drawShadows(bar, window)),
      ...bars.filter(({ splitFrom }) => splitFrom === undefined).map((bar) => drawBar(bar, window, focus)),
      ...bars.filter(({ splitFrom }) => splitFrom !== undefined).map((bar) => drawBar(bar, window, focus)),
      ...rows.flatMap((row) => drawMentions(row, bars)),
    );
  }

  return { heading, element, draw };
}
