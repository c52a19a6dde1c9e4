/** Resolves what functions and globals say of debug metadata, once the module is read and the nodes are known. */
import type { DebugInfo, DebugMark, FunctionDebugInfo, Position, SsaSymbol } from '@placement/ir';
import type { Name } from '../syntax/scanner.js';
import { markAggregateCalls } from './aggregate-calls.js';
import { BindingReader } from './bindings.js';
import { constantOf } from './expressions.js';
import type { FunctionNotes } from './function-notes.js';
import type { Metadata, MetadataNode } from './metadata.js';
import { Tables } from './tables.js';

/** A global with its `!dbg` node. */
export interface DescribedGlobal {
  readonly symbol: string;
  readonly reference: Name;
  readonly position: Position;
}

export function compileUnitsOf(metadata: Metadata): MetadataNode[] {
  return metadata.namedList('llvm.dbg.cu').filter(({ fields }) => fields.emissionKind !== 'NoDebug');
}

/** Units that were linked into one module become one. */
export class DebugReader {
  private readonly tables = new Tables(this.metadata, this.units[0]);
  /** The address of a symbol from elsewhere would make the linker look for it. */
  private readonly defined: ReadonlySet<string>;

  constructor(
    private readonly metadata: Metadata,
    private readonly units: readonly MetadataNode[],
    symbols: readonly SsaSymbol[],
  ) {
    this.defined = new Set(symbols.flatMap(({ kind, name }) => (kind === 'declaration' ? [] : [name])));
  }

  describe(notes: FunctionNotes): FunctionDebugInfo {
    const { metadata, tables } = this;
    const { position } = notes.reader.emit.ssa.header;
    const node = metadata.required({ reference: notes.subprogram, position }, position, 'DISubprogram');
    return {
      subprogram: tables.scope(node, position),
      marks: marksOf(notes, tables),
      ...new BindingReader(metadata, tables, notes, this.defined).read(),
    };
  }

  finish(globals: readonly DescribedGlobal[]): DebugInfo {
    const { metadata, tables, units } = this;
    this.addGlobals(globals);
    for (const { fields } of units) {
      for (const node of [...metadata.list(fields.enums), ...metadata.list(fields.retainedTypes)]) {
        if (node.kind !== 'DISubprogram') tables.types.idOf(node);
      }
    }
    markAggregateCalls(tables.info);
    return tables.info;
  }

  private addGlobals(globals: readonly DescribedGlobal[]): void {
    const { metadata, tables, units } = this;
    const places = new Map<MetadataNode, { symbol?: string; constant?: bigint }>();
    const add = ({ fields, position }: MetadataNode, symbol?: string): void => {
      const variable = metadata.required(fields.var, position, 'DIGlobalVariable');
      const expression = metadata.required(fields.expr, position, 'DIExpression');
      if (symbol !== undefined && expression.elements.length === 0) places.set(variable, { symbol });
      else if (!places.has(variable)) places.set(variable, { constant: constantOf(expression) });
    };
    for (const { fields } of units) for (const node of metadata.list(fields.globals)) add(node);
    for (const global of globals) {
      if (this.defined.has(global.symbol))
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
