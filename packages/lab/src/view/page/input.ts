import type { Move, Navigation } from './navigation.js';
import type { Page } from './page.js';

/** Turns clicks, keys and searches into moves of the focus. */
export function listen({ elements: { byId } }: Page, { keys, find }: Navigation, move: (move: Move) => void): void {
  const [listing, search] = [byId('listing'), byId('search')];

  function activate(target: EventTarget | null): void {
    if (!(target instanceof Element)) return;
    const [row, value] = ['data-row', 'data-value'].map((name) => target.closest(`[${name}]`)?.getAttribute(name));
    if (!row && !value) return;
    move(() => ({ ...(row && { row: Number(row) }), ...(value && { value: Number(value) }) }));
    // What had the keyboard may have been drawn anew.
    if (!target.isConnected) listing.focus({ preventScroll: true });
  }

  function submit(field: HTMLInputElement): void {
    const found = find(field.value.trim());
    byId('missing').hidden = found !== undefined;
    if (found === undefined) return;
    field.value = '';
    move(() => found);
    listing.focus();
  }

  /** Gives whether the page has a use for the key. */
  function press({ key, target }: KeyboardEvent): boolean {
    const binding = keys[key];
    if (target instanceof HTMLInputElement) {
      if (key === 'Enter') submit(target);
      if (key === 'Escape') listing.focus();
      return false;
    }
    // Elsewhere the arrows and their like scroll what has the keyboard.
    const isOurs = target === listing || target === document.body || key.length === 1 || key === 'Escape';
    if (key === '/') search.focus();
    else if (target instanceof SVGElement && ['Enter', ' '].includes(key)) activate(target);
    else if (binding !== undefined && isOurs) move(binding);
    else return false;
    return true;
  }

  // A drag that selects text ends in a click too.
  addEventListener('click', (event) => getSelection()?.isCollapsed !== false && activate(event.target));
  addEventListener('keydown', (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && press(event)) event.preventDefault();
  });
}
