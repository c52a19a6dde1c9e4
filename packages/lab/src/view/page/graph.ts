import type { Sheet, SheetNode } from '../picture.js';
import type { Page } from './page.js';

/** Gives the function that shows a block in its sheet of the control-flow graph. */
export function createGraph({ picture, elements }: Page): (block: number) => void {
  const { svg, byId } = elements;
  const frame = byId('graph');
  let shown: Sheet | undefined;

  function drawNode({ block, label, x, y, width, height, depth, isElsewhere }: SheetNode): SVGElement {
    const { name, row } = picture.blocks[block];
    const node = svg(
      'g',
      { class: isElsewhere ? 'node elsewhere' : 'node', 'data-row': row },
      svg('title', {}, name),
      svg('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: 4 }),
      svg('text', { x, y }, label),
    );
    node.style.setProperty('--depth', String(Math.min(depth, 4)));
    return node;
  }

  function drawSheet({ width, height, nodes, edges }: Sheet): void {
    const paths = edges.map(({ path, isBackward }) => svg('path', { d: path, class: isBackward ? 'backward' : '' }));
    frame.replaceChildren(svg('svg', { width, height }, ...paths, ...nodes.map(drawNode)));
  }

  return (block) => {
    const { sheet, row } = picture.blocks[block];
    if (shown !== picture.sheets[sheet]) drawSheet((shown = picture.sheets[sheet]));
    byId('sheet').textContent = picture.sheets.length > 1 ? `sheet ${sheet + 1} of ${picture.sheets.length}` : '';
    const node = frame.querySelector(`[data-row="${row}"]`);
    if (node?.hasAttribute('aria-current')) return;
    frame.querySelector('[aria-current]')?.removeAttribute('aria-current');
    node?.setAttribute('aria-current', 'true');
    if (!node) return;
    const [inner, outer] = [node.getBoundingClientRect(), frame.getBoundingClientRect()];
    frame.scrollBy(
      inner.x + inner.width / 2 - outer.x - outer.width / 2,
      inner.y + inner.height / 2 - outer.y - outer.height / 2,
    );
  };
}
