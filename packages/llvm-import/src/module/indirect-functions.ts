/**
 * An `ifunc` is a symbol whose address a resolver chooses when the program is loaded. To the module it is a function
 * from elsewhere, reached through the loader's tables, and assembly at file level defines it.
 */
import type { Alias, SsaSymbol } from '@placement/ir';
import type { Scanner } from '../syntax/scanner.js';

/** The assembler takes these as they are. */
const PLAIN_NAME = /^[A-Za-z_][\w.$]*$/;

/** `indirect` holds each as an alias of its resolver. It replaces those among `symbols`, and gives the assembly. */
export function defineIndirectFunctions(scanner: Scanner, symbols: SsaSymbol[], indirect: ReadonlySet<Alias>): string {
  const byName = new Map(symbols.map((symbol) => [symbol.name, symbol]));
  const lines: string[] = [];
  symbols.forEach((symbol, index) => {
    const chosen = symbol.kind === 'alias' ? indirectBehind(symbol, byName, indirect) : undefined;
    if (chosen === undefined) return;
    const { name, linkage, visibility, position } = symbol;
    const resolver = byName.get(chosen.target.symbol);
    if (resolver?.kind !== 'function' || chosen.target.offset !== 0) {
      throw scanner.error("an `ifunc`'s resolver is a function of this module", position);
    }
    const odd = [name, resolver.name].find((each) => !PLAIN_NAME.test(each));
    if (odd !== undefined)
      throw scanner.error(`the name ${JSON.stringify(odd)} is not supported in an \`ifunc\``, position);
    // A private symbol's label is not its name.
    if (resolver.linkage === 'private') resolver.linkage = 'internal';
    if (linkage === 'external') lines.push(`\t.globl ${name}`);
    lines.push(`\t.type ${name},%gnu_indirect_function`, `\t.set ${name},${resolver.name}`);
    const declared = linkage === 'weak' ? linkage : 'external';
    symbols[index] = {
      kind: 'declaration',
      name,
      linkage: declared,
      visibility,
      preemptible: true,
      position,
      threadLocal: false,
    };
  });
  return lines.join('\n');
}

/** An alias of an indirect function is another, with the same resolver. */
function indirectBehind(
  alias: Alias,
  byName: ReadonlyMap<string, SsaSymbol>,
  indirect: ReadonlySet<Alias>,
): Alias | undefined {
  let symbol: SsaSymbol | undefined = alias;
  for (let hops = 0; symbol?.kind === 'alias' && hops < byName.size; hops++) {
    if (indirect.has(symbol)) return symbol;
    symbol = symbol.target.offset === 0 ? byName.get(symbol.target.symbol) : undefined;
  }
  return undefined;
}
