import type { Navigation } from './navigation.js';
import type { Move, Page } from './page.js';

/** Back undoes a jump, and passes over a step. */
export type Mover = (move: Move, manner: 'jump' | 'step') => void;

/** Turns clicks, keys and searches into moves of the focus. */
export function listen({ elements: { byId } }: Page, navigation: Navigation, mover: Mover): void {
  const { steps, jumps, toResult, nextResult } = navigation;
  const [listing, field] = [byId('listing'), byId('search')];
  const mostPixelsInAClick = 4;
  let pressedAt = { x: 0, y: 0 };

  const move: Mover = (change, manner) => {
    const holder = document.activeElement;
    mover(change, manner);
    // What had the keyboard may have been drawn anew.
    if (holder?.isConnected === false) listing.focus({ preventScroll: true });
  };

  function activate(target: Element): void {
    const [row, value, query, result] = ['row', 'value', 'query', 'result'].map((name) =>
      target.closest(`[data-${name}]`)?.getAttribute(`data-${name}`),
    );
    if (result) move(toResult(Number(result)), 'jump');
    else if (query) move((focus) => ({ query, result: undefined, ...toResult(0)({ ...focus, query }) }), 'jump');
    else if (row || value)
      move(() => ({ ...(row && { row: Number(row) }), ...(value && { value: Number(value) }) }), 'jump');
  }

  /** These two give whether the page has a use for the key. */
  function pressInField({ key, repeat, isComposing }: KeyboardEvent): boolean {
    if (isComposing) return false;
    if (key === 'ArrowDown' || key === 'ArrowUp')
      move(nextResult(key === 'ArrowUp' ? -1 : 1), repeat ? 'step' : 'jump');
    else if (key === 'Enter' || key === 'Escape') listing.focus();
    else return false;
    if (key === 'Enter') move((focus) => toResult(focus.result ?? 0)(focus), 'jump');
    return true;
  }

  function press({ key, repeat, target }: KeyboardEvent): boolean {
    const isIn = (selector: string): boolean => target instanceof Element && target.closest(selector) !== null;
    if (key === 'Enter' && isIn('button, summary')) return false;
    // There the arrows and their like scroll the text.
    if (key.length > 1 && key !== 'Escape' && isIn('#explanation')) return false;
    const binding = steps[key] ?? jumps[key];
    if (key === '/' && field instanceof HTMLInputElement) {
      field.focus();
      field.select();
    } else if (binding !== undefined) move(binding, key in steps || repeat ? 'step' : 'jump');
    else return false;
    return true;
  }

  addEventListener('mousedown', ({ x, y }) => (pressedAt = { x, y }));
  addEventListener('click', ({ target, x, y, detail }) => {
    // A drag that selects text ends in a click too. One that a key has made has no detail.
    const isDrag = detail > 0 && Math.hypot(x - pressedAt.x, y - pressedAt.y) > mostPixelsInAClick;
    if (target instanceof Element && !(isDrag && getSelection()?.isCollapsed === false)) activate(target);
  });
  addEventListener('input', ({ target }) => {
    if (target instanceof HTMLInputElement) move(() => ({ query: target.value, result: undefined }), 'step');
  });
  addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === field ? pressInField(event) : press(event)) event.preventDefault();
  });
}
