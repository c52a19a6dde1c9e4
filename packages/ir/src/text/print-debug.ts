/** Debug information is spelt as it is held: each object is its kind, if it has one, and then `(key: value, ...)`. */
import { type DebugInfo, type FunctionDebugInfo, locationAt } from '../debug/debug-info.js';
import type { BlockId, Operand } from '../operands.js';
import type { Position } from '../source.js';
import { TABLES } from '../validate/check-debug-tables.js';
import { quoteText } from './lexicon.js';

export function printDebugTables(info: DebugInfo): string {
  const { language, producer, directory } = info;
  const entries = TABLES.flatMap((table) =>
    info[`${table}s`].map((entry, id) => `debug ${table} ${id} = ${printField(entry)}`),
  );
  return [`debug unit ${printField({ language, producer, directory })}`, ...entries].join('\n');
}

/** Gives the `debug` lines of one body, as its printer passes each point in order. */
export class DebugLinePrinter {
  private nextBinding = 0;
  private location: number | undefined;

  constructor(
    private readonly debug: FunctionDebugInfo,
    private readonly printOperand: (operand: Operand) => string,
    private readonly lines: string[],
  ) {}

  printHead(): void {
    this.lines.push(`  debug subprogram ${this.debug.subprogram}`);
    for (const home of this.debug.homes) this.printPlace('home', home);
  }

  printBindings(block: BlockId, index: number): void {
    const { bindings } = this.debug;
    for (; bindings.at(this.nextBinding)?.block === block; this.nextBinding++) {
      if (bindings[this.nextBinding].index > index) return;
      this.printPlace('bind', bindings[this.nextBinding]);
    }
  }

  printLocation(position: Position): void {
    const location = locationAt(this.debug, position);
    if (location !== this.location) this.lines.push(`  debug at ${location ?? 'none'}`);
    this.location = location;
  }

  private printPlace(word: string, subject: FunctionDebugInfo['homes' | 'bindings'][number]): void {
    const { variable, inlinedAt, piece, place } = subject;
    let fields = '';
    if (place.kind === 'value') fields = `value: ${this.printOperand(place.value)}, addend: ${place.addend}`;
    else if (place.kind === 'memory') {
      fields = `address: ${this.printOperand(place.address)}, offsets: ${printField(place.offsets)}`;
    }
    this.lines.push(`  debug ${word} ${printField({ variable, inlinedAt, piece })} = ${place.kind}(${fields})`);
  }
}

function printField(field: unknown): string {
  if (typeof field === 'string') return quoteText(field);
  if (Array.isArray(field)) return `[${field.map(printField).join(', ')}]`;
  if (typeof field !== 'object' || field === null) return String(field);
  const entries = Object.entries(field).filter(([key, value]) => key !== 'kind' && value !== undefined);
  // Sorted, so that equal modules have one text.
  entries.sort(([one], [other]) => Number(other === 'name') - Number(one === 'name') || (one < other ? -1 : 1));
  const kind = 'kind' in field ? String(field.kind) : '';
  return `${kind}(${entries.map(([key, value]) => `${key}: ${printField(value)}`).join(', ')})`;
}
