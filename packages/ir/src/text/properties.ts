/** The words that say where a definition goes, and how a function's frame and entry are made. */
import type { DataDefinition, DataItem, FunctionDefinition, Hook, SectionGroup, ThreadModel } from '../module.js';
import { quoteText, quoteTexts, spellName } from './lexicon.js';
import type { ModuleScope } from './module-scope.js';
import { parseSymbol } from './parse-constants.js';
import { parseBytes } from './parse-structs.js';
import type { Scanner } from './scanner.js';

type Layout = Pick<FunctionDefinition, 'section' | 'align' | 'group' | 'retained' | 'associated'>;
type Manner = Pick<
  FunctionDefinition,
  | (typeof SWITCHES | typeof NAME_LISTS)[number][0]
  | (typeof ENTRY_DATA)[number]
  | 'framePointer'
  | 'realignStack'
  | 'signReturn'
  | 'secondKey'
  | 'personality'
>;

const SWITCHES = [
  ['probeStack', 'probe_stack'],
  ['noRedZone', 'no_red_zone'],
  ['noJumpTables', 'no_jump_tables'],
  ['naked', 'naked'],
  ['stackProtector', 'stack_protector'],
  ['markBranchTargets', 'mark_branch_targets'],
  ['unmarkedEntry', 'unmarked_entry'],
] as const;
const NAME_LISTS = [
  ['features', 'features'],
  ['reservedRegisters', 'reserved_registers'],
] as const;
const ENTRY_DATA = ['prefix', 'prologue'] as const;
const THREAD_MODELS = [
  ['localDynamic', 'local_dynamic'],
  ['initialExec', 'initial_exec'],
  ['localExec', 'local_exec'],
] as const;

export function parseThreadModel(scanner: Scanner): ThreadModel {
  const field = THREAD_MODELS.find(([, word]) => scanner.accept(word))?.[0];
  return field === undefined ? {} : { [field]: true };
}

export function printThreadModel(model: ThreadModel): string {
  return THREAD_MODELS.map(([field, word]) => (model[field] ? `${word} ` : '')).join('');
}

export function parseGroup(scanner: Scanner): Pick<Hook, 'group'> {
  const word = scanner.acceptOneOf(['comdat', 'group']);
  return word === undefined ? {} : { group: { name: scanner.string(), comdat: word === 'comdat' } };
}

export function printGroup(group: SectionGroup | undefined): string {
  return group === undefined ? '' : ` ${group.comdat ? 'comdat' : 'group'} ${quoteText(group.name)}`;
}

export function parseLayout({ scanner, mention }: ModuleScope): Layout {
  return {
    section: scanner.accept('section') ? scanner.string() : undefined,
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
  if (scanner.accept('sign_return')) manner.signReturn = scanner.expectOneOf(['always', 'calls']);
  if (scanner.accept('second_key')) manner.secondKey = true;
  if (scanner.accept('realign_stack')) manner.realignStack = parseBytes(scanner);
  for (const [field, word] of NAME_LISTS) if (scanner.accept(word)) manner[field] = scanner.strings();
  if (scanner.accept('personality')) manner.personality = scanner.symbolName();
  for (const field of ENTRY_DATA) if (scanner.accept(field)) manner[field] = scanner.bracketed('[]', parseItem);
  return manner;
}

export function printManner(manner: Manner, printItem: (item: DataItem) => string): string {
  let text = manner.framePointer === undefined ? '' : ` frame_pointer ${manner.framePointer}`;
  for (const [field, word] of SWITCHES) if (manner[field]) text += ` ${word}`;
  if (manner.signReturn) text += ` sign_return ${manner.signReturn}`;
  if (manner.secondKey) text += ' second_key';
  if (manner.realignStack) text += ` realign_stack ${manner.realignStack}`;
  for (const [field, word] of NAME_LISTS) if (manner[field]) text += ` ${word} ${quoteTexts(manner[field])}`;
  if (manner.personality !== undefined) text += ` personality @${spellName(manner.personality)}`;
  for (const field of ENTRY_DATA) if (manner[field]) text += ` ${field} [${manner[field].map(printItem).join(', ')}]`;
  return text;
}
