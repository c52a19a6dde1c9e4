/**
 * A function's language-specific data area, in the form that the personality routines of GCC, LLVM and Rust read. A call
 * site's range is just the last byte of its call, where they look, so a signal elsewhere enters no landing pad.
 */
import type { FunctionHeader } from '@placement/ir';
import { type Handlers, type LandingPad, type Line, Meaning, UNWINDS } from '@placement/machine-ir';
import type { ModuleAssembly } from './module-assembly.js';

// DWARF's encodings of pointers.
const OMITTED = 0xff;
const ULEB128 = 0x01;
const RELATIVE = 0x1b;
const RELATIVE_INDIRECT = 0x9b;

/** The directives that follow `.cfi_startproc`. */
export function announceExceptionTable(assembly: ModuleAssembly, name: string, personality: string): string {
  const routine = `\t.cfi_personality ${RELATIVE_INDIRECT},${assembly.personalityPointerOf(personality)}\n`;
  return `${routine}\t.cfi_lsda ${RELATIVE},${assembly.labelPrefixOf(name)}lsda\n`;
}

/** The label that stands for the `UNWINDS` line of this index. */
export function returnLabel(prefix: string, line: number): string {
  return `${prefix}return${line}`;
}

/** It starts in the function's section, at its end. */
export function printExceptionTable(
  assembly: ModuleAssembly,
  header: FunctionHeader,
  lines: readonly Line[],
  { types, pads }: Handlers,
): string {
  const prefix = assembly.labelPrefixOf(header.name);
  const actions = new Actions();
  const sites = printCallSites(prefix, lines, (block) => actions.firstOf(pads.get(block)));
  const hasTypes = actions.records.length > 0;
  let text = `${prefix}end:\n${assembly.enterExceptionSection(header)}\t.balign 4\n${prefix}lsda:\n`;
  text += `\t.byte ${OMITTED},${hasTypes ? RELATIVE_INDIRECT : OMITTED}\n`;
  if (hasTypes) text += `\t.uleb128 ${prefix}types-${prefix}header\n${prefix}header:\n`;
  text += `\t.byte ${ULEB128}\n\t.uleb128 ${prefix}actions-${prefix}sites\n${prefix}sites:\n${sites}${prefix}actions:\n`;
  if (!hasTypes) return text;

  // An entry is the distance to a word that the loader fills, so that the table itself needs no relocation.
  const entries = types.map((type, index) => `\t.long ${type === undefined ? 0 : `${prefix}type${index}-.`}\n`);
  text += `\t.sleb128 ${actions.records.join(',')}\n\t.balign 4\n${entries.reverse().join('')}${prefix}types:\n`;
  if (actions.filters.length > 0) text += `\t.uleb128 ${actions.filters.join(',')}\n`;
  const words = types.map((type, index) => (type ? `${prefix}type${index}:\n\t.quad ${assembly.labelOf(type)}\n` : ''));
  return words.some(Boolean)
    ? `${text}${assembly.enterTableSection(header, true)}\t.balign 8\n${words.join('')}`
    : text;
}

/** C++ ends the program at a call that has no entry, so the other calls get entries too, with no landing pad. */
function printCallSites(prefix: string, lines: readonly Line[], actionOf: (block: number) => number): string {
  const start = `${prefix}start`;
  const entries: string[] = [];
  let covered = start;
  let calls = 0;
  for (let index = 0; index < lines.length; index++) {
    const { opcode, args } = lines[index];
    if (opcode.meaning === Meaning.Call || opcode.meaning === Meaning.Assembly) calls++;
    if (opcode !== UNWINDS) continue;
    const end = returnLabel(prefix, index);
    if (calls > 1) entries.push(`\t.uleb128 ${covered}-${start},${end}-${covered}-1,0,0\n`);
    entries.push(`\t.uleb128 ${end}-${start}-1,1,${prefix}${args[0].id}-${start},${actionOf(args[1].offset)}\n`);
    [covered, calls] = [end, 0];
  }
  if (calls > 0) entries.push(`\t.uleb128 ${covered}-${start},${prefix}end-${covered},0,0\n`);
  return entries.join('');
}

/** The chains of what landing pads take. Pads that take the same share one. */
class Actions {
  /** Pairs: a type's id, a filter's negative offset or 0 for a cleanup; and 1 if the chain goes on. */
  readonly records: number[] = [];
  /** Lists of ids, each ended by 0. */
  readonly filters: number[] = [];
  private recordBytes = 0;
  private filterBytes = 0;
  private readonly known = new Map<string, number>();

  /** One more than the offset of the pad's first record, or 0 if it only cleans up. */
  firstOf(pad: LandingPad | undefined): number {
    if (pad === undefined || pad.clauses.length === 0) return 0;
    const key = JSON.stringify(pad);
    const known = this.known.get(key);
    if (known !== undefined) return known;
    const first = this.recordBytes + 1;
    const chain = pad.clauses.map((clause) => (typeof clause === 'number' ? clause : this.addFilter(clause)));
    if (pad.cleanup) chain.push(0);
    chain.forEach((selector, index) => {
      this.records.push(selector, index + 1 < chain.length ? 1 : 0);
      this.recordBytes += lebSize(2 * (selector < 0 ? ~selector : selector)) + 1;
    });
    this.known.set(key, first);
    return first;
  }

  private addFilter(ids: readonly number[]): number {
    const selector = -1 - this.filterBytes;
    for (const id of [...ids, 0]) {
      this.filters.push(id);
      this.filterBytes += lebSize(id);
    }
    return selector;
  }
}

/** Of an unsigned number. A signed one has a bit more. */
function lebSize(number: number): number {
  return Math.max(Math.ceil((32 - Math.clz32(number)) / 7), 1);
}
