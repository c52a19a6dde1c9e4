import type { DebugGlobal, DebugInfo, DebugVariableId } from '@placement/ir';
import { bytesOfDebugType, checkFields, type Fields, optional } from '@placement/ir/internal';
import type { GlobalSymbol, VariablePlaces } from './code.js';
import { Attribute, Operation, Tag } from './constants.js';
import type { EntryWriter } from './entries.js';
import { Expression } from './expression.js';
import type { Lists } from './lists.js';
import { describe, listEntries } from './places.js';
import type { TypeWriter } from './types.js';

const SYMBOL: Fields<GlobalSymbol> = {
  label: ['string'],
  threadOffset: optional('string'),
  threadOffsetDirective: optional('string'),
  threadOffsetBias: optional('integer'),
};

export class VariableWriter {
  /** By variable: 1 once an entry has declared it. */
  private readonly declared: Uint8Array;
  /** The variables that hold the length of an array. */
  private readonly counts: ReadonlySet<DebugVariableId | undefined>;

  constructor(
    private readonly info: DebugInfo,
    private readonly writer: EntryWriter,
    private readonly lists: Lists,
    private readonly types: TypeWriter,
    private readonly symbolOf: (name: string) => GlobalSymbol | undefined,
  ) {
    this.declared = new Uint8Array(info.variables.length);
    const dimensions = info.types.flatMap((type) => ('dimensions' in type ? type.dimensions : []));
    this.counts = new Set(dimensions.map(({ countVariable }) => countVariable));
  }

  /** That of the entry that first declared the variable, if any has. */
  labelOf(id: DebugVariableId): string | undefined {
    return this.declared[id] === 0 ? undefined : `.Ldebug_variable${id}`;
  }

  declare(id: DebugVariableId): void {
    const variable = this.info.variables[id];
    const isFirst = this.declared[id] === 0;
    this.declared[id] = 1;
    this.writer.entry(this.tagOf(id), isFirst ? this.labelOf(id) : undefined).declared(variable);
    this.types.refer(variable.type).flag(Attribute.Artificial, variable.artificial === true);
  }

  /** Starts the entry of an instance of a variable that is already declared. */
  referTo(id: DebugVariableId): void {
    this.writer.entry(this.tagOf(id)).reference(Attribute.AbstractOrigin, this.labelOf(id));
  }

  /** Gives the open entry its location, if it has any. */
  locate(labels: readonly string[], places: VariablePlaces | undefined): void {
    if (places === undefined) return;
    const { variable, homes = [], ranges = [] } = places;
    const bytes = bytesOfDebugType(this.info.types, this.info.variables[variable].type);
    // gdb takes a count's lone register for its address, but reads a list rightly.
    const needsList = this.counts.has(variable) && homes.some(({ storage }) => storage.kind === 'register');
    if (ranges.length === 0 && !needsList) {
      if (homes.length > 0) this.writer.expression(Attribute.Location, describe(homes, bytes));
      return;
    }
    const throughout = homes.map((home) => ({ ...home, from: 0, to: labels.length - 1 }));
    const entries = listEntries([...throughout, ...ranges], bytes);
    if (entries.length > 0) this.writer.sectionOffset(Attribute.Location, this.lists.addLocations(labels, entries));
  }

  writeGlobal(global: DebugGlobal): void {
    this.writer.entry(Tag.Variable).declared(global).flag(Attribute.External, global.external);
    this.types.refer(global.type);
    const symbol = global.symbol === undefined ? undefined : this.symbolOf(global.symbol);
    if (symbol === undefined) this.writer.number(Attribute.ConstantValue, global.constant);
    else this.writer.expression(Attribute.Location, addressOf(symbol));
  }

  private tagOf(id: DebugVariableId): Tag {
    return this.info.variables[id].parameter === undefined ? Tag.Variable : Tag.FormalParameter;
  }
}

function addressOf(symbol: GlobalSymbol): Expression {
  checkFields("a global's symbol", symbol, SYMBOL);
  const { label, threadOffset, threadOffsetDirective = '.quad', threadOffsetBias = 0 } = symbol;
  if (threadOffset === undefined) return new Expression().operation(Operation.Address).relocated(label);
  return new Expression()
    .operation(Operation.Constant8)
    .relocated(label, `${threadOffsetDirective} ${threadOffset}`)
    .add(threadOffsetBias)
    .operation(Operation.ThreadAddress);
}
