/** `-ffunction-sections` and its kin. clang leaves them to the code generator, so its IR has no trace of them. */
import type { DataDefinition, DataItem, SsaSymbol } from '@placement/ir';
import { isZeroItem } from '@placement/ir/internal';
import { type Outline, usualSectionOf } from './sections.js';

/** Which definitions get a section to themselves, so that the linker's `--gc-sections` can drop them one by one. */
export interface SectionChoices {
  readonly forEachFunction?: boolean;
  readonly forEachDatum?: boolean;
  /** Data that starts as zeros is in the file too, for programs whose start-up clears no `.bss`. */
  readonly storesZeros?: boolean;
}

/** Gives a section to each definition that names none. */
export function withSections<Form extends Outline>(module: Form, choices: SectionChoices = {}): Form {
  if (!Object.values(choices).includes(true)) return module;
  const tied = tiedByDistances(module);
  const place = (symbol: SsaSymbol): SsaSymbol => {
    if (!('section' in symbol) || symbol.section !== undefined) return symbol;
    const suffix = tied.has(symbol.name) ? '' : suffixFor(symbol.name);
    if (symbol.kind === 'function')
      return choices.forEachFunction && suffix ? { ...symbol, section: `.text${suffix}` } : symbol;
    const isMoved = choices.forEachDatum || (choices.storesZeros && symbol.items.every(isZeroItem));
    if (!isMoved || symbol.linkage === 'common' || symbol.items.every(isEmpty) || !suffix) return symbol;
    return { ...symbol, section: familyOf(symbol, choices) + (choices.forEachDatum ? suffix : '') };
  };
  return { ...module, symbols: module.symbols.map(place) };
}

/** The linker would make `.data.rel.ro` read-only, and that is the name of `static int ro` in a function `rel`. */
function suffixFor(name: string): string {
  return name.startsWith('rel.') ? `..${name}` : `.${name}`;
}

function familyOf(data: DataDefinition, { storesZeros }: SectionChoices): string {
  if (storesZeros && !data.readOnly) return data.threadLocal ? '.tdata' : '.data';
  return usualSectionOf(data).name;
}

/** The assembler can subtract a symbol only from one in the same section, or from the place that it is filling. */
function tiedByDistances({ symbols }: Outline): Set<string> {
  const tied = new Set<string>();
  for (const data of symbols) {
    for (const item of data.kind === 'data' ? data.items : []) {
      if (item.kind !== 'distance') continue;
      const [from, to] = [item.from, item.to].map((end) => (end.kind === 'symbol' ? end.symbol : end.function));
      if (from !== data.name && from !== to) tied.add(from).add(to).add(data.name);
    }
  }
  return tied;
}

function isEmpty(item: DataItem): boolean {
  return (item.kind === 'zeros' && item.size === 0) || (item.kind === 'bytes' && item.bytes.length === 0);
}
