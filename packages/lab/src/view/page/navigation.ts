import type { Picture } from '../picture.js';
import type { Focus } from './page.js';

export type Move = (focus: Focus) => Partial<Focus>;
export type Navigation = ReturnType<typeof createNavigation>;

/** Where each key, and each search, takes the focus. */
export function createNavigation(picture: Picture, rowsInSight: () => number) {
  const { rows, panes, values, blocks } = picture;
  const firstBars = panes.find(({ bars }) => bars.length > 0)?.bars ?? [];
  const to = (row: number): Partial<Focus> => ({ row: Math.min(Math.max(row, 0), rows.length - 1) });

  /** To the next row that is wanted, going round the ends. */
  function seek(step: number, isWanted: (row: number, focus: Focus) => boolean): Move {
    return (focus) => {
      for (let distance = 1; distance <= rows.length; distance++) {
        const row = (focus.row + step * distance + rows.length) % rows.length;
        if (isWanted(row, focus)) return { row };
      }
      return {};
    };
  }

  /** To the next value that is live at the row, in the order of the first pane's lanes. */
  function across(step: number): Move {
    return ({ row, value }) => {
      const bars = firstBars.filter(({ top, bottom }) => top < row + 1 && bottom > row);
      const live = [...new Set(bars.sort((a, b) => a.lane - b.lane).map((bar) => bar.value))];
      const index = value === undefined ? -1 : live.indexOf(value);
      return { value: index < 0 ? live.at(step > 0 ? 0 : -1) : live.at((index + step) % live.length) };
    };
  }

  const mentions = (row: number, { value }: Focus): boolean =>
    panes.some(({ lines }) =>
      lines[row].some((part) => typeof part === 'object' && 'value' in part && part.value === value),
    );
  const startsEdits = (row: number): boolean => rows[row].kind === 'edit' && rows[row - 1].kind !== 'edit';
  const startsBlock = (row: number): boolean => rows[row].kind === 'block';

  const keys: Readonly<Partial<Record<string, Move>>> = {
    ArrowDown: ({ row }) => to(row + 1),
    ArrowUp: ({ row }) => to(row - 1),
    PageDown: ({ row }) => to(row + rowsInSight()),
    PageUp: ({ row }) => to(row - rowsInSight()),
    Home: () => to(0),
    End: () => to(rows.length),
    ArrowRight: across(1),
    ArrowLeft: across(-1),
    n: seek(1, mentions),
    N: seek(-1, mentions),
    i: seek(1, startsEdits),
    I: seek(-1, startsEdits),
    b: seek(1, startsBlock),
    B: seek(-1, startsBlock),
    r: seek(1, (row) => panes.some(({ rejection }) => rejection?.row === row)),
    Escape: () => ({ value: undefined }),
  };

  /** A block by its name, an instruction as `#12`, or a value with or without its `%`. */
  function find(text: string): Partial<Focus> | undefined {
    const row = /^#\d+$/.test(text)
      ? picture.rowOfInstruction.at(Number(text.slice(1)))
      : blocks.find(({ name }) => name === text)?.row;
    if (row !== undefined) return { row };
    const bar = firstBars.find(({ value }) => [text, `%${text}`].includes(values[value].name));
    return bar && { value: bar.value, row: Math.floor(bar.top) };
  }

  return { keys, find };
}
