import type { Focus, Page } from './page.js';

export interface Place extends Focus {
  /** The first row in sight. */
  readonly top: number;
}

/**
 * Keeps the place in the address, for Back, Forward and reload. A row goes by its instruction, so the address still
 * serves when the page is written again with another allocator.
 */
export function createHistory({ picture }: Page, current: () => Place) {
  const { rows, rowOfInstruction, values } = picture;
  // Browsers refuse a page that changes its address as often as a held key repeats.
  const millisecondsBetweenWrites = 120;
  let pause: number | undefined;
  let isBehind = false;

  function addressOf({ row, value, query, result, top }: Place): string {
    const { at } = rows[row];
    const fields = { at, line: row - rowOfInstruction[at], top: top - row, value, query: query || undefined, result };
    const given = Object.entries(fields).flatMap(([key, each]) => (each === undefined ? [] : [[key, String(each)]]));
    return `#${new URLSearchParams(given)}`;
  }

  function read(): Place | undefined {
    isBehind = false;
    const fields = new URLSearchParams(location.hash.slice(1));
    const [at, line = 0, top = -3, value, result] = ['at', 'line', 'top', 'value', 'result'].map((key) =>
      /^-?\d+$/.test(fields.get(key) ?? '') ? Number(fields.get(key)) : undefined,
    );
    if (at === undefined || rowOfInstruction[at] === undefined) return undefined;
    const row = rowOfInstruction[at] + (rows[rowOfInstruction[at] + line]?.at === at ? line : 0);
    const chosen = value !== undefined && value in values ? value : undefined;
    return { row, top: row + top, value: chosen, query: fields.get('query') ?? '', result };
  }

  function write(): void {
    isBehind = false;
    if (location.hash !== addressOf(current())) history.replaceState(null, '', addressOf(current()));
  }

  /** After a small step, which Back passes over. */
  function update(): void {
    isBehind = true;
    if (pause !== undefined) return;
    write();
    pause = window.setTimeout(() => {
      pause = undefined;
      if (isBehind) update();
    }, millisecondsBetweenWrites);
  }

  /** Back will undo the change. */
  function jump(change: () => void): void {
    write();
    change();
    if (location.hash !== addressOf(current())) history.pushState(null, '', addressOf(current()));
  }

  return { read, update, jump };
}
