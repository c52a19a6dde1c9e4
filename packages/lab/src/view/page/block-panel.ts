import type { Page } from './page.js';

/** Gives the function that names a block and its predecessors. Each links to its edge, where that edge's edits are. */
export function createBlockPanel({ picture: { blocks, edges }, elements }: Page): (block: number) => void {
  const { html, byId, button, folded, figure } = elements;
  const mostListed = 3;
  let shown: number | undefined;

  function drawEdge(edge: number): HTMLElement[] {
    const { row, source, frequency } = edges[edge];
    return [html('span', { class: 'unbroken' }, button('row', row, blocks[source].name), ` ×${figure(frequency)}`)];
  }

  return (block) => {
    if (block === shown) return;
    shown = block;
    const { name, frequency, incoming } = blocks[block];
    byId('block').textContent = `${name} ×${figure(frequency)}`;
    const list = incoming.length > 0 ? ['from ', ...folded(incoming, drawEdge, mostListed)] : ['no predecessors'];
    byId('predecessors').replaceChildren(...list);
  };
}
