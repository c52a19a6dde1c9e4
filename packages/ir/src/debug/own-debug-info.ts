/** Describes a module in terms of its own text, so that a debugger steps through its lines and shows its locals. */
import type { DataDefinition, FunctionDefinition, Module, ModuleSymbol } from '../module.js';
import { bytesOf } from '../types.js';
import type { DebugHome, DebugInfo, DebugMark, FunctionDebugInfo } from './debug-info.js';
import { emptyDebugInfo } from './empty-debug-info.js';
import { LineIndex } from './line-index.js';
import { OwnTypes } from './own-types.js';

/** Gives the module itself if it has debug information or has no source. It never changes its input. */
export function withOwnDebugInfo(module: Module, directory?: string): Module {
  const { source } = module;
  if (module.debug !== undefined || source === undefined) return module;
  const debug = emptyDebugInfo({ file: source.file, directory });
  const describer = new Describer(debug, new LineIndex(source.text));
  const symbols = module.symbols.map((symbol): ModuleSymbol => {
    if (symbol.kind === 'data' && symbol.linkage !== 'private') describer.describeData(symbol);
    return symbol.kind === 'function' ? { ...symbol, debug: describer.describeFunction(symbol) } : symbol;
  });
  return { ...module, symbols, debug };
}

class Describer {
  private readonly types: OwnTypes;

  constructor(
    private readonly info: DebugInfo,
    private readonly lines: LineIndex,
  ) {
    this.types = new OwnTypes(info.types);
  }

  describeFunction(definition: FunctionDefinition): FunctionDebugInfo {
    const { name, file, line, external } = this.declared(definition);
    const type = this.types.ofSignature(definition.signature);
    const scope = this.info.scopes.push({ kind: 'subprogram', name, file, line, type, external }) - 1;

    const homes: DebugHome[] = [];
    definition.locals.forEach((local, value) => {
      if (local.name === '') return;
      const parameter = definition.parameters.indexOf(value) + 1 || undefined;
      const passed = parameter === undefined ? undefined : definition.signature.parameters[parameter - 1];
      const type = passed === undefined ? this.types.of(local.type) : this.types.ofPassed(passed);
      const variable = this.info.variables.push({ name: local.name, file, line, type, scope, parameter }) - 1;
      if (passed?.passing.kind === 'byValue')
        homes.push({ variable, place: { kind: 'memory', address: value, offsets: [0] } });
      else homes.push({ variable, place: { kind: 'value', value, addend: 0 } });
    });
    return { subprogram: scope, marks: this.marksOf(definition, scope), homes, bindings: [] };
  }

  describeData(data: DataDefinition): void {
    const types = new Set(data.items.map((item) => ('type' in item ? item.type : 'i8')));
    const [element] = types.size === 1 ? types : (['i8'] as const);
    let bytes = 0;
    for (const item of data.items) {
      bytes += item.kind === 'bytes' ? item.bytes.length : item.kind === 'zeros' ? item.size : bytesOf(item.type);
    }
    const count = bytes / bytesOf(element);
    let type = this.types.of(element);
    if (count !== 1) type = this.types.arrayOf(type, count);
    this.info.globals.push({ ...this.declared(data), type, symbol: data.name });
  }

  private marksOf({ blocks }: FunctionDefinition, scope: number): DebugMark[] {
    const steps = blocks.flatMap(({ phis, instructions, terminator }) => [...phis, ...instructions, terminator]);
    const positions = [...new Set(steps.map(({ position }) => position))].filter((position) => position >= 0);
    return positions
      .sort((one, other) => one - other)
      .map((position) => {
        const location = this.info.locations.push({ file: 0, ...this.lines.placeOf(position), scope }) - 1;
        return { position, location };
      });
  }

  private declared({ name, position, linkage }: ModuleSymbol) {
    const external = linkage !== 'internal' && linkage !== 'private';
    return { name, file: 0, line: this.lines.placeOf(position).line, external };
  }
}
