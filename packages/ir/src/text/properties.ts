/** The words that say where a definition goes, and how a function's frame and entry are made. */
import type { DataDefinition, DataItem, FunctionDefinition, Hook, SectionGroup } from '../module.js';
import { quoteText, spellName, textOfString } from './lexicon.js';
import type { ModuleScope } from './module-scope.js';
import { parseSymbol } from './parse-constants.js';
import { parseBytes } from './parse-structs.js';
import type { Scanner } from './scanner.js';

type Layout = Pick<FunctionDefinition, 'section' | 'align' | 'group' | 'retained' | 'associated'>;
type Manner = Pick<
  FunctionDefinition,
  (typeof SWITCHES)[number][0] | 'framePointer' | 'features' | (typeof ENTRY_DATA)[number]
>;

const SWITCHES = [
  ['probeStack', 'probe_stack'],
  ['noRedZone', 'no_red_zone'],
  ['noJumpTables', 'no_jump_tables'],
] as const;
const ENTRY_DATA = ['prefix', 'prologue'] as const;

export function parseGroup(scanner: Scanner): Pick<Hook, 'group'> {
  const word = scanner.acceptOneOf(['comdat', 'group']);
  return word === undefined ? {} : { group: { name: textOfString(scanner.stringBody()), comdat: word === 'comdat' } };
}

export function printGroup(group: SectionGroup | undefined): string {
  return group === undefined ? '' : ` ${group.comdat ? 'comdat' : 'group'} ${quoteText(group.name)}`;
}

export function parseLayout({ scanner, mention }: ModuleScope): Layout {
  return {
    section: scanner.accept('section') ? textOfString(scanner.stringBody()) : undefined,
    align: scanner.accept('align') ? parseBytes(scanner) : undefined,
    ...parseGroup(scanner),
    ...(scanner.accept('retained') && { retained: true }),
    ...(scanner.accept('associated') && { associated: parseSymbol(scanner, mention) }),
  };
}

export function printLayout(definition: FunctionDefinition | DataDefinition, align: number | undefined): string {
  const { section, group, retained, associated } = definition;
  let text = section === undefined ? '' : ` section ${quoteText(section)}`;
  if (align !== undefined) text += ` align ${align}`;
  text += `${printGroup(group)}${retained ? ' retained' : ''}`;
  return associated === undefined ? text : `${text} associated @${spellName(associated)}`;
}

export function parseManner(scanner: Scanner, parseItem: () => DataItem): Manner {
  const manner: Manner = {};
  if (scanner.accept('frame_pointer')) manner.framePointer = scanner.expectOneOf(['always', 'calls']);
  for (const [field, word] of SWITCHES) if (scanner.accept(word)) manner[field] = true;
  if (scanner.accept('features')) manner.features = scanner.bracketed('[]', () => textOfString(scanner.stringBody()));
  for (const field of ENTRY_DATA) if (scanner.accept(field)) manner[field] = scanner.bracketed('[]', parseItem);
  return manner;
}

export function printManner(manner: Manner, printItem: (item: DataItem) => string): string {
  let text = manner.framePointer === undefined ? '' : ` frame_pointer ${manner.framePointer}`;
  for (const [field, word] of SWITCHES) if (manner[field]) text += ` ${word}`;
  if (manner.features) text += ` features [${manner.features.map((name) => quoteText(name)).join(', ')}]`;
  for (const field of ENTRY_DATA) if (manner[field]) text += ` ${field} [${manner[field].map(printItem).join(', ')}]`;
  return text;
}
