/** One SVG file, with a panel for each file and measure: a line for each allocator over a sweep, and else a bar. */
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { type Panel, panelsOf, type Results } from './results.js';

const HEIGHT = 340;
const CHART_WIDTH = 520;
const FONT_SIZE = 12;
/** A generous guess, since nothing measures text here. */
const LETTER_WIDTH = 7;
const KEY_LINE = 18;
const MOST_TICKS = 16;

type Point = ReturnType<typeof pointsOf>[number];

export function plotResults(results: Results): string {
  const { document } = parseHTML('<html></html>');
  const panels = panelsOf(results);
  const names = results.allocators.map(legible);
  const namesWidth = Math.max(...names.map(({ length }) => length)) * LETTER_WIDTH + 50;
  const width = CHART_WIDTH + namesWidth;
  const height = Math.max(HEIGHT, names.length * KEY_LINE + 100);
  const columns = Math.min(results.measures.length, 2);
  const drawn = panels.map((panel, index) => {
    const points = pointsOf(results, panel);
    const scale = { zero: true, nice: true, grid: true, label: null, tickFormat };
    const { marks = [], ...chart } =
      results.axis === undefined
        ? bars(points, names, namesWidth, scale)
        : lines(results, points, names, namesWidth, scale);
    const title = Plot.text([legible(panel.title)], { frameAnchor: 'top-left', dy: -28, fontWeight: 'bold' });
    const frame = { document, width, height, marginTop: 40, marginBottom: 44, style: { fontSize: `${FONT_SIZE}px` } };
    const svg = Plot.plot({ ...frame, ...chart, color: { domain: names }, marks: [...marks, title] });
    return `<g transform="translate(${(index % columns) * width} ${Math.floor(index / columns) * height})">${svg}</g>`;
  });
  const [across, down] = [columns * width, Math.max(1, Math.ceil(panels.length / columns)) * height];
  const root = `<svg xmlns="http://www.w3.org/2000/svg" width="${across}" height="${down}" viewBox="0 0 ${across} ${down}" color="black">`;
  return [root, '<rect width="100%" height="100%" fill="white"/>', ...drawn, '</svg>\n'].join('\n');
}

function tickFormat(value: number): string {
  return value.toLocaleString('en', { notation: value < 10_000 ? 'standard' : 'compact', maximumSignificantDigits: 4 });
}

/** XML has no way to write a control character. */
function legible(text: string): string {
  return text.replace(/\p{C}/gu, '?');
}

function pointsOf({ outcomes }: Results, { file, measure }: Panel) {
  return outcomes.flatMap(({ at, totals }) =>
    totals
      .filter((total) => total.file === file && total.measure === measure)
      .map((total) => ({
        ...total,
        allocator: legible(total.allocator),
        at: typeof at === 'number' ? at : String(at),
      })),
  );
}

function withSpread(points: readonly Point[]): Point[] {
  return points.filter(({ samples = 1 }) => samples > 1);
}

function bars(points: Point[], names: string[], namesWidth: number, scale: Plot.ScaleOptions): Plot.PlotOptions {
  return {
    marginLeft: namesWidth,
    x: scale,
    y: { domain: names, label: null },
    marks: [
      Plot.barX(points, { y: 'allocator', x: 'value', fill: 'allocator' }),
      Plot.ruleY(withSpread(points), { y: 'allocator', x1: 'least', x2: 'most', marker: 'tick' }),
    ],
  };
}

/** Each allocator has a symbol too, for a page in black and white. */
function lines(
  { axis, outcomes }: Results,
  points: Point[],
  names: string[],
  namesWidth: number,
  scale: Plot.ScaleOptions,
): Plot.PlotOptions {
  const values = outcomes.flatMap(({ at }) => (typeof at === 'number' ? at : []));
  const ticks = values.length > 0 && values.length <= MOST_TICKS ? { ticks: values, tickFormat: String } : {};
  // Plot's own legend is HTML, which a file of SVG can't hold.
  const key = names.flatMap((name, index) => {
    const corner = { frameAnchor: 'top-right', dy: 6 + index * KEY_LINE } as const;
    return [
      Plot.dot([{ name }], { ...corner, dx: 20, r: 4, fill: 'name', symbol: 'name' }),
      Plot.text([name], { ...corner, dx: 32, textAnchor: 'start', lineAnchor: 'middle' }),
    ];
  });
  return {
    marginLeft: 56,
    marginRight: namesWidth,
    x: { label: axis, labelAnchor: 'center', labelArrow: 'none', inset: 10, ...ticks },
    y: scale,
    symbol: { domain: names },
    marks: [
      Plot.ruleY([0]),
      Plot.line(points, { x: 'at', y: 'value', stroke: 'allocator', sort: 'at' }),
      Plot.ruleX(withSpread(points), { x: 'at', y1: 'least', y2: 'most', stroke: 'allocator' }),
      Plot.dot(points, { x: 'at', y: 'value', r: 4, fill: 'allocator', symbol: 'allocator' }),
      ...key,
    ],
  };
}
