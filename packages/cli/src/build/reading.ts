import { type SectionChoices, withSections } from '@placement/compiler';
import { type AnyModule, parseModule, type Source } from '@placement/ir';
import { readLlvm } from '@placement/llvm-import';
import { type CodeChoices, withCodeChoices, withReserved } from './code-choices.js';

/** All that decides an input's module. It is plain data, from which each thread makes the same one. */
export interface Reading {
  /** For C, the source is clang's IR. */
  readonly language: 'pir' | 'ir' | 'c';
  readonly source: Source;
  readonly ignoreAttributes?: readonly string[];
  /** For inputs that are IR. */
  readonly code?: CodeChoices;
  readonly reservedRegisters?: readonly string[];
  readonly sections?: SectionChoices;
}

/** The functions of LLVM IR are read later, each when it is compiled. */
export function moduleOf(reading: Reading): AnyModule {
  const { language, source, ignoreAttributes, code, reservedRegisters, sections } = reading;
  const read = language === 'pir' ? parseModule(source) : readLlvm({ ...source, ignoreAttributes });
  const marked = language === 'c' ? withOurName(read) : withCodeChoices(read, code);
  return withSections(withReserved(marked, reservedRegisters), sections);
}

/** The producer that DWARF names is whoever made the code, which clang does not. */
function withOurName(module: AnyModule): AnyModule {
  return module.debug === undefined ? module : { ...module, debug: { ...module.debug, producer: 'Placement' } };
}
