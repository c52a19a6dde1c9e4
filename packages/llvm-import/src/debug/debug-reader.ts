/** Collects what refers to debug metadata while the file is read, and resolves it at the end, where the nodes stand. */
import type { DebugInfo, DebugMark, FunctionDefinition, ModuleSymbol, Position } from '@placement/ir';
import type { Name, Scanner } from '../syntax/scanner.js';
import { markAggregateCalls } from './aggregate-calls.js';
import { BindingReader } from './bindings.js';
import { constantOf } from './expressions.js';
import type { FunctionNotes } from './function-notes.js';
import { Metadata, type MetadataNode } from './metadata.js';
import { Tables } from './tables.js';

export class DebugReader {
  readonly metadata: Metadata;
  private readonly functions: { definition: FunctionDefinition; notes: FunctionNotes }[] = [];
  private readonly globals: { symbol: string; reference: Name; position: Position }[] = [];

  constructor(scanner: Scanner) {
    this.metadata = new Metadata(scanner);
  }

  noteFunction(definition: FunctionDefinition, notes: FunctionNotes): void {
    notes.finish();
    this.functions.push({ definition, notes });
  }

  noteGlobal(symbol: string, reference: Name, position: Position): void {
    this.globals.push({ symbol, reference, position });
  }

  /** Gives each function its `debug` too. Units that were linked into one module become one. */
  finish(symbols: readonly ModuleSymbol[]): DebugInfo | undefined {
    const { metadata } = this;
    const units = metadata.namedList('llvm.dbg.cu').filter(({ fields }) => fields.emissionKind !== 'NoDebug');
    if (units.length === 0) return undefined;
    const tables = new Tables(metadata, units[0]);
    // The address of a symbol from elsewhere would make the linker look for it.
    const defined = new Set(symbols.flatMap(({ kind, name }) => (kind === 'declaration' ? [] : [name])));
    const isDefined = (symbol: string): boolean => defined.has(symbol);

    for (const { definition, notes } of this.functions) {
      const { position } = definition;
      const node = metadata.required({ reference: notes.subprogram, position }, position, 'DISubprogram');
      definition.debug = {
        subprogram: tables.scope(node, position),
        marks: marksOf(notes, tables),
        ...new BindingReader(metadata, tables, definition, notes, isDefined).read(),
      };
    }
    this.addGlobals(units, tables, isDefined);
    for (const { fields } of units) {
      for (const node of [...metadata.list(fields.enums), ...metadata.list(fields.retainedTypes)]) {
        if (node.kind !== 'DISubprogram') tables.types.idOf(node);
      }
    }
    markAggregateCalls(tables.info);
    return tables.info;
  }

  private addGlobals(units: readonly MetadataNode[], tables: Tables, isDefined: (symbol: string) => boolean): void {
    const { metadata } = this;
    const places = new Map<MetadataNode, { symbol?: string; constant?: bigint }>();
    const add = ({ fields, position }: MetadataNode, symbol?: string): void => {
      const variable = metadata.required(fields.var, position, 'DIGlobalVariable');
      const expression = metadata.required(fields.expr, position, 'DIExpression');
      if (symbol !== undefined && expression.elements.length === 0) places.set(variable, { symbol });
      else if (!places.has(variable)) places.set(variable, { constant: constantOf(expression) });
    };
    for (const { fields } of units) for (const node of metadata.list(fields.globals)) add(node);
    for (const global of this.globals) {
      if (isDefined(global.symbol))
        add(metadata.required(global, global.position, 'DIGlobalVariableExpression'), global.symbol);
    }
    for (const [variable, place] of places) tables.addGlobal(variable, place);
  }
}

function marksOf({ positions, locations }: FunctionNotes, tables: Tables): DebugMark[] {
  const marks: DebugMark[] = [];
  let previous: Name | undefined;
  for (let index = 0; index < positions.length; index++) {
    const [position, reference] = [positions[index], locations[index]];
    if (reference === previous) continue;
    previous = reference;
    const location = reference === undefined ? undefined : tables.location({ reference, position }, position);
    marks.push({ position, location });
  }
  return marks;
}
