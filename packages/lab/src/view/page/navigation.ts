import type { Picture } from '../picture.js';
import type { Focus, Move } from './page.js';
import type { Search } from './search.js';

export type Navigation = ReturnType<typeof createNavigation>;
type Keys = Readonly<Partial<Record<string, Move>>>;

/** Where each key takes the focus. */
export function createNavigation(picture: Picture, search: Search, rowsInSight: () => number) {
  const { rows, panes, blocks, edges } = picture;
  const to = (row: number): Partial<Focus> => ({ row: Math.min(Math.max(row, 0), rows.length - 1) });
  /** The index after or before another, going round the ends. From none, it is the first or the last. */
  const turn = (index: number, step: number, length: number): number =>
    index < 0 ? (step > 0 ? 0 : length - 1) : (index + step + length) % length;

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

  /** To the next value that is live at the row, in the order of the lanes. */
  function across(step: number): Move {
    return ({ row, value }) => {
      const bars = panes.flatMap((pane) =>
        pane.bars.filter(({ top, bottom }) => top < row + 1 && bottom > row).sort((a, b) => a.lane - b.lane),
      );
      const live = [...new Set(bars.map((bar) => bar.value))];
      return { value: live[turn(live.indexOf(value ?? -1), step, live.length)] };
    };
  }

  /** To an edge into the block. From an edge, to the next that has the same target. */
  function predecessor(step: number): Move {
    return ({ row }) => {
      const { block, edge } = rows[row];
      const { incoming } = blocks[edge === undefined ? block : edges[edge].target];
      if (incoming.length === 0) return {};
      return { row: edges[incoming[turn(incoming.indexOf(edge ?? -1), step, incoming.length)]].row };
    };
  }

  function toResult(result: number): Move {
    return ({ query, value }) => {
      const found = search(query)[result];
      return found ? { result, row: found.row, value: found.edit ? found.value : (found.value ?? value) } : {};
    };
  }

  const nextResult =
    (step: number): Move =>
    (focus) =>
      toResult(turn(focus.result ?? -1, step, search(focus.query).length))(focus);
  const mentions = (row: number, { value = -1 }: Focus): boolean =>
    panes.some(({ lines, standsFor }) =>
      lines[row].some((part) => typeof part === 'object' && 'value' in part && part.value === standsFor[value]),
    );
  const startsEdits = (row: number): boolean => rows[row].kind === 'edit' && rows[row - 1].kind !== 'edit';
  const startsBlock = (row: number): boolean => rows[row].kind === 'block';
  const isMarked = (mark: string) => (row: number) => panes.some(({ marks }) => marks[row] === mark);

  /** Back passes over these. */
  const steps: Keys = {
    ArrowDown: ({ row }) => to(row + 1),
    ArrowUp: ({ row }) => to(row - 1),
    PageDown: ({ row }) => to(row + rowsInSight()),
    PageUp: ({ row }) => to(row - rowsInSight()),
    ArrowRight: across(1),
    ArrowLeft: across(-1),
    Escape: () => ({ value: undefined }),
  };
  const jumps: Keys = {
    Home: () => to(0),
    End: () => to(rows.length),
    Enter: ({ row }) => ({ row: blocks[edges[rows[row].edge ?? -1]?.target]?.row ?? row }),
    e: nextResult(1),
    E: nextResult(-1),
    d: seek(1, isMarked('≠')),
    D: seek(-1, isMarked('≠')),
    l: seek(1, isMarked('≈')),
    L: seek(-1, isMarked('≈')),
    n: seek(1, mentions),
    N: seek(-1, mentions),
    i: seek(1, startsEdits),
    I: seek(-1, startsEdits),
    b: seek(1, startsBlock),
    B: seek(-1, startsBlock),
    p: predecessor(1),
    P: predecessor(-1),
    r: seek(1, (row) => panes.some(({ rejection }) => rejection?.row === row)),
  };

  return { steps, jumps, toResult, nextResult };
}
