import type { FunctionHeader } from '@placement/ir';
import { type FinishedFunction, type InstructionSet, spellLine, STACK_MAP, UNWINDS } from '@placement/machine-ir';
import { announceExceptionTable, printExceptionTable, returnLabel } from './exception-table.js';
import type { ModuleAssembly } from './module-assembly.js';
import { stackMapEntry } from './stack-maps.js';

/** An entry is a whole address, which the loader relocates, or 4 bytes that count from the table's start. */
export type TableForm = 'addresses' | 'offsets';

/** Text that is joined takes a byte a character, and text that is only added up takes 32 bytes for each piece. */
const LINES_IN_A_CHUNK = 1024;

/** `notesBefore` gives the labels and directives of debug information that stand before a line, or after the last. */
export function printFunction(
  assembly: ModuleAssembly,
  header: FunctionHeader,
  { lines, jumpTables, landings, handlers }: FinishedFunction,
  set: InstructionSet,
  tableForm: TableForm,
  notesBefore?: (line: number) => string,
): string[] {
  const prefix = assembly.labelPrefixOf(header.name);
  const chunks = [assembly.openFunction(header)];
  if (handlers && header.personality) chunks.push(announceExceptionTable(assembly, header.name, header.personality));
  for (let first = 0; first < lines.length; first += LINES_IN_A_CHUNK) {
    const texts: string[] = [];
    for (let index = first; index < Math.min(first + LINES_IN_A_CHUNK, lines.length); index++) {
      const line = lines[index];
      let text: string;
      if (line.opcode === STACK_MAP) text = stackMapEntry(line.args.map(({ offset }) => offset));
      else text = line.opcode === UNWINDS ? `${returnLabel(prefix, index)}:` : spellLine(line, set, prefix);
      texts.push(notesBefore === undefined ? text : notesBefore(index) + text);
    }
    texts.push('');
    chunks.push(texts.join('\n'));
  }
  landings.forEach((label, name) => assembly.placeBlock(header.name, name, prefix + label));

  let text = (notesBefore?.(lines.length) ?? '') + assembly.closeFunction(header);
  if (handlers !== undefined) text += printExceptionTable(assembly, header, lines, handlers);
  for (const { symbol, labels } of jumpTables) {
    const entries = labels.map((label) => (tableForm === 'addresses' ? prefix + label : `${prefix}${label}-${symbol}`));
    const [align, word] = tableForm === 'addresses' ? [8, 'quad'] : [4, 'long'];
    text += assembly.enterTableSection(header, tableForm === 'addresses');
    text += `\t.balign ${align}\n${symbol}:\n\t.${word} ${entries.join(',')}\n`;
  }
  chunks.push(text);
  return chunks;
}
