import { ObjectWriter, type TextWriter } from '@placement/elf';
import type { FunctionHeader } from '@placement/ir';
import { sizeOfItems } from '@placement/ir/internal';
import { alignUp, type FinishedFunction, type InstructionSet, type Line, spellLine } from '@placement/machine-ir';
import { STACK_MAP, UNWINDS } from '@placement/machine-ir/internal';
import { writeItems } from './data.js';
import { encodeLines, type Notes } from './encode-lines.js';
import { returnLabel, writeExceptionTable } from './exception-table.js';
import type { ModuleAssembly } from './module-assembly.js';
import { CONSTANTS, RELOCATED_CONSTANTS, sectionBeside } from './sections.js';
import { writeStackMaps } from './stack-maps.js';

/** An entry is a whole address, which the loader relocates, or 4 bytes that count from the table's start. */
export type TableForm = 'addresses' | 'offsets';

/** Tells the module's writer of a function and its tables. */
export function printFunction(
  assembly: ModuleAssembly,
  header: FunctionHeader,
  finished: FinishedFunction,
  set: InstructionSet,
  tableForm: TableForm,
  notes?: Notes,
): void {
  const { out } = assembly;
  const { lines, jumpTables, landings, handlers } = finished;
  const prefix = assembly.labelPrefixOf(header.name);
  openFunction(assembly, header, Math.max(header.align ?? 1, set.functionAlign ?? 16), handlers !== undefined);
  const hasSafepoints =
    out instanceof ObjectWriter
      ? encodeLines(out, finished, set, prefix, notes)
      : spellLines(out, lines, set, prefix, notes);
  notes?.(lines.length);
  out.endFrame();
  out.size(assembly.labelOf(header.name));
  landings.forEach((label, name) => assembly.placeBlock(header.name, name, prefix + label));

  if (handlers !== undefined) writeExceptionTable(assembly, header, lines, handlers);
  if (hasSafepoints) writeStackMaps(out, header, prefix, lines);
  for (const { symbol, labels } of jumpTables) {
    const holdsAddresses = tableForm === 'addresses';
    out.enter(sectionBeside(header, holdsAddresses ? RELOCATED_CONSTANTS : CONSTANTS));
    out.align(holdsAddresses ? 8 : 4);
    out.label(symbol);
    for (const label of labels) {
      if (holdsAddresses) out.address(8, prefix + label);
      else out.distance(4, prefix + label, symbol);
    }
  }
}

function openFunction(assembly: ModuleAssembly, header: FunctionHeader, align: number, hasHandlers: boolean): void {
  const { out } = assembly;
  const { name, prefix: before, prologue, personality } = header;
  const label = assembly.labelOf(name);
  const prefix = assembly.labelPrefixOf(name);
  out.enter(assembly.sections.sectionOf(header));
  assembly.writeBinding(out, header);
  out.type(label, 'function');
  out.align(align);
  if (before !== undefined) {
    const size = sizeOfItems(before);
    writeItems(out, assembly, header, [{ kind: 'zeros', size: alignUp(size, align) - size }, ...before]);
  }
  out.label(label);
  out.label(`${prefix}start`);
  if (!hasHandlers || !personality) out.startFrame();
  else out.startFrame({ personalityPointer: assembly.personalityPointerOf(personality), table: `${prefix}lsda` });
  if (prologue !== undefined) writeItems(out, assembly, header, prologue);
}

/** Says whether there is any safepoint. */
function spellLines(
  out: TextWriter,
  lines: readonly Line[],
  set: InstructionSet,
  prefix: string,
  notes?: Notes,
): boolean {
  let hasSafepoints = false;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    notes?.(index);
    hasSafepoints ||= line.opcode === STACK_MAP;
    if (line.opcode === STACK_MAP || line.opcode === UNWINDS) out.label(returnLabel(prefix, index));
    else out.line(spellLine(line, set, prefix));
  }
  return hasSafepoints;
}
