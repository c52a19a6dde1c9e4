/** Describes a module in terms of its own text, so that a debugger steps through its lines and shows its locals. */
import type { DataDefinition, FunctionHeader, Module } from '../module.js';
import type { SsaFunction } from '../ssa/ssa-function.js';
import { type SsaModule, type SsaSymbol, toModule, toSsaModule } from '../ssa/ssa-module.js';
import { sizeOfItems } from '../symbols.js';
import { bytesOf } from '../types.js';
import type { DebugHome, DebugInfo, DebugMark, FunctionDebugInfo } from './debug-info.js';
import { emptyDebugInfo } from './empty-debug-info.js';
import { LineIndex } from './line-index.js';
import { OwnTypes } from './own-types.js';

/**
 * Describes a module by its own text, so that a debugger steps through that. Gives the module itself if it has debug
 * information or has no source. It never changes its input.
 */
export function withOwnDebugInfo(module: Module, directory?: string): Module {
  const inColumns = toSsaModule(module);
  const described = describeByOwnText(inColumns, directory);
  return described === inColumns ? module : toModule(described);
}

/** The same for a module in columns. It reads each body once, and keeps only the description. */
export function describeByOwnText(module: SsaModule, directory?: string): SsaModule {
  const { source } = module;
  if (module.debug !== undefined || source === undefined) return module;
  const debug = emptyDebugInfo({ file: source.file, directory });
  const describer = new Describer(debug, new LineIndex(source.text));
  const descriptions = new Map<FunctionHeader, FunctionDebugInfo>();
  for (const symbol of module.symbols) {
    if (symbol.kind === 'data' && symbol.linkage !== 'private') describer.describeData(symbol);
    if (symbol.kind === 'function') descriptions.set(symbol, describer.describeFunction(module.bodyOf(symbol)));
  }
  const bodyOf = (header: FunctionHeader): SsaFunction =>
    Object.assign(module.bodyOf(header), { debug: descriptions.get(header) });
  return { ...module, debug, bodyOf };
}

class Describer {
  private readonly types: OwnTypes;

  constructor(
    private readonly info: DebugInfo,
    private readonly lines: LineIndex,
  ) {
    this.types = new OwnTypes(info.types);
  }

  describeFunction(ssa: SsaFunction): FunctionDebugInfo {
    const { name, file, line, external } = this.declared(ssa.header);
    const type = this.types.ofSignature(ssa.signature);
    const scope = this.info.scopes.push({ kind: 'subprogram', name, file, line, type, external }) - 1;

    const homes: DebugHome[] = [];
    ssa.localNames.forEach((name, value) => {
      if (name === '') return;
      const parameter = ssa.parameters.indexOf(value) + 1 || undefined;
      const passed = parameter === undefined ? undefined : ssa.signature.parameters[parameter - 1];
      const type = passed === undefined ? this.types.of(ssa.typeOf(value)) : this.types.ofPassed(passed);
      const variable = this.info.variables.push({ name, file, line, type, scope, parameter }) - 1;
      if (passed?.passing.kind === 'byValue')
        homes.push({ variable, place: { kind: 'memory', address: value, offsets: [0] } });
      else homes.push({ variable, place: { kind: 'value', value, addend: 0 } });
    });
    return { subprogram: scope, marks: this.marksOf(ssa, scope), homes, bindings: [] };
  }

  describeData(data: DataDefinition): void {
    const types = new Set(data.items.map((item) => ('type' in item ? item.type : 'i8')));
    // Items lie end to end, but the elements of an array of `f80` are padded.
    const [element] = types.size === 1 && !types.has('f80') ? types : (['i8'] as const);
    const count = sizeOfItems(data.items) / bytesOf(element);
    let type = this.types.of(element);
    if (count !== 1) type = this.types.arrayOf(type, count);
    this.info.globals.push({ ...this.declared(data), type, symbol: data.name });
  }

  private marksOf(ssa: SsaFunction, scope: number): DebugMark[] {
    return [...new Set(ssa.allSteps().map((step) => ssa.positionOf(step)))]
      .filter((position) => position >= 0)
      .sort((one, other) => one - other)
      .map((position) => {
        const location = this.info.locations.push({ file: 0, ...this.lines.placeOf(position), scope }) - 1;
        return { position, location };
      });
  }

  private declared({ name, position, linkage }: SsaSymbol) {
    const external = linkage !== 'internal' && linkage !== 'private';
    return { name, file: 0, line: this.lines.placeOf(position).line, external };
  }
}
