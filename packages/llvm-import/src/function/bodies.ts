/**
 * The module's function bodies, which are passed over when met and read on demand. What a body gives must not depend on
 * which others have been read. So the few that add to the module, with a routine of the library or with debug
 * information, are all read once beforehand, in their order.
 */
import type { FunctionDebugInfo, FunctionHeader, SsaFunction } from '@placement/ir';
import { ModuleError } from '@placement/ir';
import type { DebugReader } from '../debug/debug-reader.js';
import { type Heads, headsOf } from '../instructions/heads.js';
import { mayCallLibrary } from '../intrinsics/library.js';
import type { ModuleReader } from '../module/module-reader.js';
import { Mentions } from '../module/symbol-table.js';
import { skipBraces } from '../syntax/braces.js';
import { readBody } from './blocks.js';
import { FunctionReader } from './function-reader.js';
import type { Body } from './header.js';
import { refuseForbiddenCalls } from './reachable.js';

export class Bodies {
  private readonly inOrder: Body[] = [];
  private readonly byName = new Map<string, Body>();
  private readonly debugOf = new Map<Body, FunctionDebugInfo>();
  private readonly labels = new Map<string, ReadonlySet<string>>();
  private readonly heads: Heads;
  private checkedCount = 0;

  constructor(private readonly module: ModuleReader) {
    this.heads = headsOf(module);
  }

  /** The scanner is at the body's `{`. */
  skip(body: Body): void {
    this.inOrder.push(body);
    this.byName.set(body.header.name, body);
    skipBraces(this.module.scanner);
    body.end = this.module.scanner.start;
  }

  /** Throws the first fault that a body met so far has in itself, whatever the rest of the module says. */
  checkAll(): void {
    const { scanner } = this.module;
    if (this.checkedCount === this.inOrder.length) return;
    const resume = scanner.start;
    for (; this.checkedCount < this.inOrder.length; this.checkedCount++) this.parse(this.inOrder[this.checkedCount]);
    scanner.seek(resume);
  }

  findLibraryCalls(): void {
    const { text } = this.module.scanner.source;
    for (const body of this.inOrder) if (mayCallLibrary(text.slice(body.start, body.end))) this.parse(body);
  }

  describeAll(debug: DebugReader): void {
    for (const body of this.inOrder) {
      const notes = body.subprogram === undefined ? undefined : this.parse(body).reader.notes;
      if (notes !== undefined) this.debugOf.set(body, debug.describe(notes));
    }
  }

  /** Only all the bodies together can tell whether a private convention stays private. */
  refuseExposedConventions(): void {
    if (!this.module.symbols.mayBeExposed) return;
    this.checkAll();
    this.module.symbols.refuseExposed();
  }

  read(header: FunctionHeader): SsaFunction {
    const { symbols, annotations, scanner } = this.module;
    const body = this.byName.get(header.name);
    if (body === undefined) throw new ModuleError(scanner.source, header.position, `@${header.name} has no body here`);
    const { reader, mentions } = this.parse(body, header);
    const { ssa } = reader;
    symbols.check(mentions);
    this.refuseExposedConventions();
    symbols.checkLabels(mentions, header.name, (name) => this.labelsOf(name, ssa));
    refuseForbiddenCalls(scanner, ssa, annotations.forbidden);
    const debug = this.debugOf.get(body);
    if (debug !== undefined) ssa.debug = { ...debug };
    return ssa;
  }

  private parse(body: Body, header = body.header): { reader: FunctionReader; mentions: Mentions } {
    const reader = new FunctionReader(this.module, body, header);
    const mentions = new Mentions();
    this.module.symbols.gatherInto(mentions, () => readBody(reader, this.heads));
    return { reader, mentions };
  }

  private labelsOf(name: string, current: SsaFunction): ReadonlySet<string> | undefined {
    const body = this.byName.get(name);
    if (body !== undefined && !this.labels.has(name)) {
      const ssa = name === current.header.name ? current : this.parse(body).reader.ssa;
      this.labels.set(name, new Set(Array.from({ length: ssa.blockCount }, (_, block) => ssa.blockName(block))));
    }
    return this.labels.get(name);
  }
}
