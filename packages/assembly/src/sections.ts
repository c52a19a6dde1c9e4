/** Chooses each definition's section. The assembler takes a section's flags from its first mention, so they must suit all that it holds. */
import { type Section, SectionFlag, SectionType } from '@placement/elf';
import {
  type DataDefinition,
  type FunctionHeader,
  ModuleError,
  type SectionGroup,
  type SsaModule,
} from '@placement/ir';
import { isZeroItem } from '@placement/ir/internal';

/** A module in either form, less its functions' bodies. */
export type Outline = Omit<SsaModule, 'bodyOf'>;

type Definition = FunctionHeader | DataDefinition;

const { Loaded, Writable, Executable, ThreadLocal, Retained } = SectionFlag;
const { Bits, Zeros } = SectionType;
const CHANGING = Loaded | Writable;

const TEXT: Section = { name: '.text', flags: Loaded | Executable, type: Bits };
const DATA: Section = { name: '.data', flags: CHANGING, type: Bits };
const ZEROS: Section = { name: '.bss', flags: CHANGING, type: Zeros };
const THREAD_DATA: Section = { name: '.tdata', flags: CHANGING | ThreadLocal, type: Bits };
const THREAD_ZEROS: Section = { name: '.tbss', flags: CHANGING | ThreadLocal, type: Zeros };
export const CONSTANTS: Section = { name: '.rodata', flags: Loaded, type: Bits };
export const RELOCATED_CONSTANTS: Section = { name: '.data.rel.ro', flags: CHANGING, type: Bits };
/** gold's `--gc-sections` does not follow call-frame information to it, and keeps it only for the word in its name. */
export const PERSONALITIES: Section = { name: '.data.rel.ro.personality', flags: CHANGING, type: Bits };
export const EXCEPTION_TABLES: Section = { name: '.gcc_except_table', flags: Loaded, type: Bits };
export const CONSTRUCTORS: Section = { name: '.init_array', flags: CHANGING, type: SectionType.Constructors };
export const DESTRUCTORS: Section = { name: '.fini_array', flags: CHANGING, type: SectionType.Destructors };

/** Linkers gather `.bss.x` into `.bss` and so on, so such a name says what its section is. */
const FAMILIES: readonly Section[] = [
  ...[TEXT, DATA, ZEROS, THREAD_DATA, THREAD_ZEROS, CONSTANTS, CONSTRUCTORS, DESTRUCTORS],
  { name: '.preinit_array', flags: CHANGING, type: SectionType.EarlyConstructors },
  { name: '.gnu.linkonce.b', flags: CHANGING, type: Zeros },
  { name: '.note', flags: Loaded, type: SectionType.Note },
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

  sectionOf(definition: Definition): Section {
    const named = definition.section === undefined ? undefined : this.named.get(definition.section);
    const { group, retained, associated } = definition;
    const anchor = associated === undefined ? undefined : this.anchorOf(associated);
    return variantOf(named ?? usualSectionOf(definition), group, retained, anchor);
  }

  private describe(name: string, members: readonly Definition[]): Section {
    const family = FAMILIES.find((section) => name === section.name || name.startsWith(`${section.name}.`));
    const isThreadLocal = family ? (family.flags & ThreadLocal) !== 0 : holdsThreadLocal(members[0]);
    let flags = (family?.flags ?? Loaded) | (isThreadLocal ? ThreadLocal : 0);
    for (const member of members) {
      if (holdsThreadLocal(member) !== isThreadLocal) {
        this.refuse(member, name, isThreadLocal ? 'holds thread-local data' : 'is shared by all threads');
      }
      if (family?.type === Zeros && (member.kind === 'function' || !member.items.every(isZeroItem))) {
        this.refuse(member, name, 'holds only zeros');
      }
      if (member.kind === 'function') flags |= Executable;
      else if (isWritten(member)) flags |= Writable;
    }
    if (name === family?.name && flags === family.flags) return family;
    const isZeroFilled = members.every(
      (member) =>
        member.kind === 'data' &&
        (member.zeroFilled || (USUALLY_ZEROS.test(name) && !member.readOnly && member.items.every(isZeroItem))),
    );
    const type = TAKEN.test(name) ? Bits : (family?.type ?? (isZeroFilled ? Zeros : Bits));
    // It is kept apart from the section of the same name and other flags, which the rest of the object uses.
    return { name, flags, type, unique: name === family?.name || TAKEN.test(name) ? 1 : undefined };
  }

  private refuse({ name, position }: Definition, section: string, why: string): never {
    const reason = `@${name} cannot lie in the section ${JSON.stringify(section)}, which ${why}`;
    throw new ModuleError(this.module.source, position, reason);
  }
}

export function variantOf(
  section: Section,
  group: SectionGroup | undefined,
  retained = false,
  anchor?: string,
): Section {
  if (group === undefined && !retained && anchor === undefined) return section;
  const { name, type, flags, unique } = section;
  if (!retained) return { name, type, flags, group, anchor, unique };
  // LLVM's assembler needs a number to tell a retained section from the plain one of its name.
  return { name, type, flags: flags | Retained, group, anchor, unique: 2 + (unique ?? 0) };
}

/** For a function's tables, which the linker must drop if it drops the function. */
export function sectionBeside({ group, section }: FunctionHeader, usual: Section): Section {
  return variantOf(section === undefined ? usual : { ...usual, name: `${usual.name}.tables.${section}` }, group);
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
