import type { Definition } from '../mir/module-text.js';

/**
 * llc forgets that the targets of `asm goto` need labels, so it would give them no names, or leave them out. It never
 * does that to a block whose address is taken, which needs a block of the IR. Gives the function's document with each
 * target's address taken, and the blocks to add to its IR.
 */
export function labelGotoTargets(document: string, { symbol }: Definition): { document: string; irBlocks: string } {
  if (!document.includes('INLINEASM_BR')) return { document, irBlocks: '' };
  const addresses = new Map<string, string>();
  let irBlocks = '';
  const marked = document.replace(
    /^ {2}bb\.(\d+)(.*[( ])inlineasm-br-indirect-target(.*)$/gm,
    (line, number: string, before: string, after: string) => {
      const taken = /ir-block-address-taken (%ir-block\.(?:"[^"]*"|[^,)]+))/.exec(line)?.[1];
      addresses.set(number, taken ?? `%ir-block.placement.goto.${number}`);
      if (taken !== undefined) return line;
      irBlocks += `  placement.goto.${number}:\n    unreachable\n`;
      return `  bb.${number}${before}ir-block-address-taken ${addresses.get(number)}, inlineasm-br-indirect-target${after}`;
    },
  );
  const addressed = marked.replace(/^ {4}INLINEASM_BR .*$/gm, (line) =>
    line.replace(/"[^"]*"|%bb\.(\d+)/g, (text, number?: string) =>
      number === undefined ? text : `blockaddress(${symbol}, ${addresses.get(number)})`,
    ),
  );
  return { document: addressed, irBlocks };
}
