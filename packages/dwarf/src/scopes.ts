/**
 * Writes subprograms, lexical blocks and inlined calls. A subprogram that was inlined somewhere is written once as an
 * abstract tree, with names and types, and each copy of its code refers to that. Another is written whole in one tree.
 */
import type { DebugFunctionType, DebugGlobal, DebugInfo, DebugScope, DebugScopeId } from '@placement/ir';
import type { DebugSubprogram, DebugVariableId } from '@placement/ir';
import type { FunctionCode } from './code.js';
import { Attribute, CallingConvention, INLINED, Operation, Tag } from './constants.js';
import type { EntryWriter } from './entries.js';
import { Expression } from './expression.js';
import { addInlinedSubprograms, findInstances, type Instance } from './instances.js';
import type { Lists } from './lists.js';
import type { TypeWriter } from './types.js';
import type { VariableWriter } from './variables.js';

interface Contents {
  readonly blocks: DebugScopeId[];
  /** Parameters first, in their order. */
  readonly variables: DebugVariableId[];
  readonly statics: DebugGlobal[];
}

export class ScopeWriter {
  private readonly contents: Contents[];
  private readonly abstract = new Set<DebugScopeId>();

  constructor(
    private readonly info: DebugInfo,
    private readonly writer: EntryWriter,
    private readonly lists: Lists,
    private readonly types: TypeWriter,
    private readonly variables: VariableWriter,
  ) {
    this.contents = contentsOfScopes(info);
  }

  writeAll(functions: readonly FunctionCode[]): void {
    const roots = functions.map((code) => findInstances(this.info, code));
    const inlined = new Set<DebugScopeId>();
    for (const root of roots) addInlinedSubprograms(this.info, root, inlined);
    for (const subprogram of inlined) this.writeAbstract(subprogram);
    functions.forEach((code, index) => this.writeFunction(code, roots[index]));
  }

  private writeAbstract(id: DebugScopeId): void {
    const scope = this.info.scopes[id];
    const { blocks, statics } = this.contents[id];
    const writeChildren = (): void => {
      this.writeVariables(id, (variable) => this.variables.declare(variable));
      for (const global of statics) this.variables.writeGlobal(global);
      for (const block of blocks) this.writeAbstract(block);
    };
    this.abstract.add(id);
    if (this.isEmptyBlock(id)) return writeChildren();
    this.writer.entry(scope.kind === 'block' ? Tag.LexicalBlock : Tag.Subprogram, abstractLabel(id));
    if (scope.kind === 'subprogram') this.declare(scope).number(Attribute.Inline, INLINED);
    this.writer.children(writeChildren);
  }

  private writeFunction(code: FunctionCode, root: Instance): void {
    const { labels, frameBase } = code;
    const base = new Expression();
    if (frameBase === undefined) base.operation(Operation.CallFrameAddress);
    else base.register(frameBase);
    this.writer.entry(Tag.Subprogram).extent(labels[0], labels[labels.length - 1]);
    this.writer.expression(Attribute.FrameBase, base);
    this.identify(root.scope).children(() => this.writeContents(labels, root));
  }

  private writeInstance(labels: readonly string[], instance: Instance): void {
    const { writer, info } = this;
    const { scope, inlinedAt, extents } = instance;
    if (this.isEmptyBlock(scope)) return this.writeContents(labels, instance);
    if (info.scopes[scope].kind === 'subprogram' && inlinedAt !== undefined) {
      const { file, line, column } = info.locations[inlinedAt];
      writer.entry(Tag.InlinedSubroutine).number(Attribute.CallFile, file);
      writer.number(Attribute.CallLine, line).number(Attribute.CallColumn, column);
    } else writer.entry(Tag.LexicalBlock);
    if (extents.length === 1) writer.extent(labels[extents[0].from], labels[extents[0].to]);
    else writer.sectionOffset(Attribute.Ranges, this.lists.addRanges(labels, extents));
    this.identify(scope).children(() => this.writeContents(labels, instance));
  }

  private writeContents(labels: readonly string[], { scope, places, children }: Instance): void {
    const isCopy = this.abstract.has(scope);
    this.writeVariables(scope, (variable) => {
      if (isCopy) this.variables.referTo(variable);
      else this.variables.declare(variable);
      this.variables.locate(labels, places.get(variable));
    });
    if (!isCopy) for (const global of this.contents[scope].statics) this.variables.writeGlobal(global);
    for (const child of children) this.writeInstance(labels, child);
  }

  /** Says of the open entry which scope it is. */
  private identify(id: DebugScopeId): EntryWriter {
    if (this.abstract.has(id)) return this.writer.reference(Attribute.AbstractOrigin, abstractLabel(id));
    const scope = this.info.scopes[id];
    return scope.kind === 'subprogram' ? this.declare(scope) : this.writer;
  }

  private declare(subprogram: DebugSubprogram): EntryWriter {
    const { external, prototyped, callable } = subprogram;
    this.writer.declared(subprogram).flag(Attribute.External, external);
    if (callable === false) this.writer.number(Attribute.CallingConvention, CallingConvention.NoCall);
    const type = this.functionTypeOf(subprogram);
    return type ? this.types.referToResult(type, prototyped) : this.writer.flag(Attribute.Prototyped, prototyped);
  }

  /** A debugger takes a function's parameters from these entries, so each that no variable stands for gets one too. */
  private writeVariables(id: DebugScopeId, write: (variable: DebugVariableId) => void): void {
    const { parameters = [], variadic = false } = this.functionTypeOf(this.info.scopes[id]) ?? {};
    let written = 0;
    const fillUpTo = (count: number): void => {
      for (; written < Math.min(count, parameters.length); written++) this.types.writeParameter(parameters[written]);
    };
    for (const variable of this.contents[id].variables) {
      const { parameter = Infinity } = this.info.variables[variable];
      fillUpTo(parameter - 1);
      write(variable);
      written = parameter;
    }
    fillUpTo(Infinity);
    if (variadic) this.writer.entry(Tag.UnspecifiedParameters);
  }

  private functionTypeOf(scope: DebugScope): DebugFunctionType | undefined {
    const type = scope.kind === 'subprogram' && scope.type !== undefined ? this.info.types[scope.type] : undefined;
    return type?.kind === 'function' ? type : undefined;
  }

  /** A block that declares nothing needs no entry: its children take its place. */
  private isEmptyBlock(id: DebugScopeId): boolean {
    const { variables, statics } = this.contents[id];
    return this.info.scopes[id].kind === 'block' && variables.length === 0 && statics.length === 0;
  }
}

function contentsOfScopes({ scopes, variables, globals }: DebugInfo): Contents[] {
  const contents = scopes.map((): Contents => ({ blocks: [], variables: [], statics: [] }));
  scopes.forEach((scope, id) => {
    if (scope.kind === 'block') contents[scope.parent].blocks.push(id);
  });
  variables.forEach(({ scope }, id) => contents[scope].variables.push(id));
  for (const global of globals) if (global.scope !== undefined) contents[global.scope].statics.push(global);
  const rank = (id: DebugVariableId): number => variables[id].parameter ?? Number.MAX_SAFE_INTEGER;
  for (const scope of contents) scope.variables.sort((one, other) => rank(one) - rank(other));
  return contents;
}

function abstractLabel(scope: DebugScopeId): string {
  return `.Ldebug_scope${scope}`;
}
