/** Chooses each definition's section. The assembler takes a section's flags from its first mention, so they must suit all that it holds. */
import { type DataDefinition, type FunctionHeader, type SsaModule, ModuleError } from '@placement/ir';
import { isZeroItem, type SectionGroup } from '@placement/ir';
import { quoteText } from './quoting.js';

/** A module in either form, less its functions' bodies. */
export type Outline = Omit<SsaModule, 'bodyOf'>;

type Definition = FunctionHeader | DataDefinition;

export interface Section {
  /** As the assembler reads it. */
  readonly name: string;
  readonly flags: string;
  readonly type: string;
  /** Kept apart from the section of the same name and other flags, which the rest of the object uses. */
  readonly isUnique?: boolean;
}

const TEXT: Section = { name: '.text', flags: 'ax', type: 'progbits' };
const DATA: Section = { name: '.data', flags: 'aw', type: 'progbits' };
const ZEROS: Section = { name: '.bss', flags: 'aw', type: 'nobits' };
const THREAD_DATA: Section = { name: '.tdata', flags: 'awT', type: 'progbits' };
const THREAD_ZEROS: Section = { name: '.tbss', flags: 'awT', type: 'nobits' };
export const CONSTANTS: Section = { name: '.rodata', flags: 'a', type: 'progbits' };
export const RELOCATED_CONSTANTS: Section = { name: '.data.rel.ro', flags: 'aw', type: 'progbits' };
/** gold's `--gc-sections` does not follow call-frame information to it, and keeps it only for the word in its name. */
export const PERSONALITIES: Section = { name: '.data.rel.ro.personality', flags: 'aw', type: 'progbits' };
export const EXCEPTION_TABLES: Section = { name: '.gcc_except_table', flags: 'a', type: 'progbits' };

/** Linkers gather `.bss.x` into `.bss` and so on, so such a name says what its section is. */
const FAMILIES: readonly Section[] = [
  ...[TEXT, DATA, ZEROS, THREAD_DATA, THREAD_ZEROS, CONSTANTS],
  ...['init_array', 'fini_array', 'preinit_array'].map((type) => ({ name: `.${type}`, flags: 'aw', type })),
  { name: '.gnu.linkonce.b', flags: 'aw', type: 'nobits' },
  { name: '.note', flags: 'a', type: 'note' },
];
/** The assembler or another part of the back end makes these, with flags that no definition has. */
const TAKEN = /^\.(?:rodata\.cst\d+|note\.GNU-stack|debug_(?:info|abbrev|line\w*|str|\w+lists))$/;
/** The GNU assembler expects these to take no room in the file, but clang allows them to hold more than zeros. */
const USUALLY_ZEROS = /^\.(?:noinit|[ls]bss|persistent\.bss|gnu\.linkonce\.lb)(?:\.|$)/;

export class Sections {
  private readonly named = new Map<string, Section>();

  constructor(
    private readonly module: Outline,
    private readonly anchorOf: (symbol: string) => string,
  ) {
    const members = new Map<string, Definition[]>();
    for (const symbol of module.symbols) {
      if (!('section' in symbol) || symbol.section === undefined) continue;
      const list = members.get(symbol.section) ?? [];
      members.set(symbol.section, list);
      list.push(symbol);
    }
    for (const [name, list] of members) this.named.set(name, this.describe(name, list));
  }

  /** The directive that enters the definition's section. Two share a section if they have the same directive. */
  directiveOf(definition: Definition): string {
    const named = definition.section === undefined ? undefined : this.named.get(definition.section);
    const { group, retained, associated } = definition;
    const anchor = associated === undefined ? undefined : this.anchorOf(associated);
    return enterSection(named ?? usualSectionOf(definition), group, retained, anchor);
  }

  private describe(name: string, members: readonly Definition[]): Section {
    const family = FAMILIES.find((section) => name === section.name || name.startsWith(`${section.name}.`));
    const isThreadLocal = family?.flags.includes('T') ?? holdsThreadLocal(members[0]);
    let needed = family?.flags ?? 'a';
    for (const member of members) {
      if (holdsThreadLocal(member) !== isThreadLocal) {
        this.refuse(member, name, isThreadLocal ? 'holds thread-local data' : 'is shared by all threads');
      }
      if (family?.type === 'nobits' && (member.kind === 'function' || !member.items.every(isZeroItem))) {
        this.refuse(member, name, 'holds only zeros');
      }
      if (member.kind === 'function') needed += 'x';
      else if (isWritten(member)) needed += 'w';
    }
    const flags = ['a', 'w', 'x'].filter((flag) => needed.includes(flag)).join('') + (isThreadLocal ? 'T' : '');
    if (name === family?.name && flags === family.flags) return family;
    const isZeroFilled = members.every(
      (member) =>
        member.kind === 'data' &&
        (member.zeroFilled || (USUALLY_ZEROS.test(name) && !member.readOnly && member.items.every(isZeroItem))),
    );
    const type = TAKEN.test(name) ? 'progbits' : (family?.type ?? (isZeroFilled ? 'nobits' : 'progbits'));
    return { name: quoteText(name), flags, type, isUnique: name === family?.name || TAKEN.test(name) };
  }

  private refuse({ name, position }: Definition, section: string, why: string): never {
    const reason = `@${name} cannot lie in the section ${JSON.stringify(section)}, which ${why}`;
    throw new ModuleError(this.module.source, position, reason);
  }
}

/** The linker keeps the section for as long as it keeps the one that holds the label `anchor`. */
export function enterSection(
  section: Section,
  group: SectionGroup | undefined,
  retained = false,
  anchor?: string,
): string {
  if (group === undefined && !retained && anchor === undefined) {
    if (section === TEXT) return '\t.text\n';
    if (section === DATA || section === ZEROS || section === CONSTANTS) return `\t.section ${section.name}\n`;
  }
  const flags = `${section.flags}${anchor ? 'o' : ''}${group ? 'G' : ''}${retained ? 'R' : ''}`;
  const fields = [section.name, `"${flags}"`, `%${section.type}`, ...(anchor ? [anchor] : [])];
  if (group !== undefined) fields.push(quoteText(group.name), ...(group.comdat ? ['comdat'] : []));
  // LLVM's assembler needs a number to tell a retained section from the plain one of its name.
  if (retained || section.isUnique) fields.push('unique', retained ? (section.isUnique ? '3' : '2') : '1');
  return `\t.section ${fields.join(',')}\n`;
}

export function usualSectionOf(definition: Definition): Section {
  if (definition.kind === 'function') return TEXT;
  if (definition.threadLocal) return definition.items.every(isZeroItem) ? THREAD_ZEROS : THREAD_DATA;
  if (definition.readOnly) return isWritten(definition) ? RELOCATED_CONSTANTS : CONSTANTS;
  return definition.items.every(isZeroItem) ? ZEROS : DATA;
}

function holdsThreadLocal(definition: Definition): boolean {
  return definition.kind === 'data' && definition.threadLocal;
}

/** Whether the program or the loader writes to it. */
function isWritten({ readOnly, items }: DataDefinition): boolean {
  return !readOnly || items.some(({ kind }) => kind === 'symbol' || kind === 'blockAddress');
}
