/**
 * A function's language-specific data area, in the form that the personality routines of GCC, LLVM and Rust read. A call
 * site's range is just the last byte of its call, where they look, so a signal elsewhere enters no landing pad.
 */
import type { Writer } from '@placement/elf';
import { FrameEncoding, HERE, signedLeb128, unsignedLeb128 } from '@placement/elf/internal';
import type { FunctionHeader } from '@placement/ir';
import { type Handlers, type LandingPad, type Line, Meaning } from '@placement/machine-ir';
import { UNWINDS } from '@placement/machine-ir/internal';
import type { ModuleAssembly } from './module-assembly.js';
import { EXCEPTION_TABLES, RELOCATED_CONSTANTS, sectionBeside } from './sections.js';

// DWARF's encodings of pointers.
const OMITTED = 0xff;
const ULEB128 = 0x01;

/** The label that stands for the `UNWINDS` or `STACK_MAP` line of this index. */
export function returnLabel(prefix: string, line: number): string {
  return `${prefix}return${line}`;
}

/** It starts in the function's section, at its end. */
export function writeExceptionTable(
  assembly: ModuleAssembly,
  header: FunctionHeader,
  lines: readonly Line[],
  { types, pads }: Handlers,
): void {
  const { out } = assembly;
  const prefix = assembly.labelPrefixOf(header.name);
  const actions = new Actions();
  const firstActions = new Map<number, number>();
  for (const { opcode, args } of lines) {
    if (opcode === UNWINDS) firstActions.set(args[1].offset, actions.firstOf(pads.get(args[1].offset)));
  }
  const hasTypes = actions.records.length > 0;
  out.label(`${prefix}end`);
  out.enter(sectionBeside(header, EXCEPTION_TABLES));
  out.align(4);
  out.label(`${prefix}lsda`);
  out.bytes([OMITTED, hasTypes ? FrameEncoding.RelativeIndirect : OMITTED]);
  if (hasTypes) {
    out.unsignedDistance(`${prefix}types`, `${prefix}header`);
    out.label(`${prefix}header`);
  }
  out.integer(1, ULEB128);
  out.unsignedDistance(`${prefix}actions`, `${prefix}sites`);
  out.label(`${prefix}sites`);
  writeCallSites(out, prefix, lines, firstActions);
  out.label(`${prefix}actions`);
  if (!hasTypes) return;

  // The routines read the entries at any alignment. Padding would make the distance to them depend on its own length.
  out.bytes(actions.records);
  // An entry is the distance to a word that the loader fills, so that the table itself needs no relocation.
  for (let index = types.length - 1; index >= 0; index--) {
    if (types[index] === undefined) out.integer(4, 0);
    else out.distance(4, `${prefix}type${index}`, HERE);
  }
  out.label(`${prefix}types`);
  out.bytes(actions.filters);
  if (types.every((type) => type === undefined)) return;
  out.enter(sectionBeside(header, RELOCATED_CONSTANTS));
  out.align(8);
  types.forEach((type, index) => {
    if (type === undefined) return;
    out.label(`${prefix}type${index}`);
    out.address(8, assembly.labelOf(type));
  });
}

/** C++ ends the program at a call that has no entry, so the other calls get entries too, with no landing pad. */
function writeCallSites(
  out: Writer,
  prefix: string,
  lines: readonly Line[],
  firstActions: ReadonlyMap<number, number>,
): void {
  const start = `${prefix}start`;
  let covered = start;
  let calls = 0;
  const coverUpTo = (end: string, offset: number): void => {
    out.unsignedDistance(covered, start);
    out.unsignedDistance(end, covered, offset);
    out.bytes([0, 0]);
  };
  for (let index = 0; index < lines.length; index++) {
    const { opcode, args } = lines[index];
    if (opcode.meaning === Meaning.Call || opcode.meaning === Meaning.Assembly) calls++;
    if (opcode !== UNWINDS) continue;
    const end = returnLabel(prefix, index);
    if (calls > 1) coverUpTo(end, -1);
    out.unsignedDistance(end, start, -1);
    out.unsigned(1);
    out.unsignedDistance(prefix + args[0].id, start);
    out.unsigned(firstActions.get(args[1].offset) ?? 0);
    [covered, calls] = [end, 0];
  }
  if (calls > 0) coverUpTo(`${prefix}end`, 0);
}

/** The chains of what landing pads take. Pads that take the same share one. */
class Actions {
  /** In LEB128, pairs: a type's id, a filter's negative offset or 0 for a cleanup; and 1 if the chain goes on. */
  readonly records: number[] = [];
  /** In LEB128, lists of ids, each ended by 0. */
  readonly filters: number[] = [];
  private readonly known = new Map<string, number>();

  /** One more than the offset of the pad's first record, or 0 if it only cleans up. */
  firstOf(pad: LandingPad | undefined): number {
    if (pad === undefined || pad.clauses.length === 0) return 0;
    const key = JSON.stringify(pad);
    const known = this.known.get(key);
    if (known !== undefined) return known;
    const first = this.records.length + 1;
    const chain = pad.clauses.map((clause) => (typeof clause === 'number' ? clause : this.addFilter(clause)));
    if (pad.cleanup) chain.push(0);
    chain.forEach((selector, index) => this.records.push(...signedLeb128(selector), index + 1 < chain.length ? 1 : 0));
    this.known.set(key, first);
    return first;
  }

  private addFilter(ids: readonly number[]): number {
    const selector = -1 - this.filters.length;
    for (const id of [...ids, 0]) this.filters.push(...unsignedLeb128(id));
    return selector;
  }
}
