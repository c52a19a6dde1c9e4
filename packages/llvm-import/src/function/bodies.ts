/**
 * The module's function bodies, which are passed over when met and read on demand. What a body gives must not depend on
 * which others have been read. So the few that add to the module, with a routine of the library or with debug
 * information, are all read once beforehand, in their order.
 */
import type { FunctionDebugInfo, FunctionHeader, SsaFunction } from '@placement/ir';
import type { DebugReader } from '../debug/debug-reader.js';
import { headsOf } from '../instructions/heads.js';
import { mayCallLibrary } from '../intrinsics/library.js';
import type { ModuleReader } from '../module/module-reader.js';
import type { LateCheck } from '../module/symbol-table.js';
import { skipBraces } from '../syntax/braces.js';
import { readBody } from './blocks.js';
import { withForwardedRegisters } from './forwarding.js';
import { FunctionReader } from './function-reader.js';
import type { Body } from './header.js';
import { refuseForbiddenCalls } from './reachable.js';

export class Bodies {
  private readonly inOrder: Body[] = [];
  private readonly byName = new Map<string, Body>();
  private readonly debugOf = new Map<Body, FunctionDebugInfo>();
  private readonly labels = new Map<string, ReadonlySet<string>>();
  private readonly heads = headsOf(this.module);
  private checkedCount = 0;

  constructor(private readonly module: ModuleReader) {}

  /** The scanner is at the body's `{`. */
  skip(body: Body): void {
    const index = this.inOrder.push(body) - 1;
    skipBraces(this.module.scanner);
    body.end = this.module.scanner.start;
    if (body.header.signature.variadic) this.inOrder[index] = withForwardedRegisters(this.module, body);
    this.byName.set(body.header.name, this.inOrder[index]);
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
      const notes = body.subprogram === undefined ? undefined : this.parse(body).notes;
      if (notes !== undefined) this.debugOf.set(body, debug.describe(notes));
    }
  }

  runLateChecks(checks: readonly LateCheck[]): void {
    const { scanner, symbols } = this.module;
    for (const { position, objection } of checks) {
      const reason = objection((owner) => this.labelsOf(owner));
      if (reason !== undefined) throw scanner.error(reason, position);
    }
    // Only all the bodies together can tell whether a private convention stays private.
    if (!symbols.mayBeExposed) return;
    this.checkAll();
    symbols.refuseExposed();
  }

  read(header: FunctionHeader): SsaFunction {
    const { annotations, scanner } = this.module;
    const body = this.byName.get(header.name);
    if (body === undefined) throw scanner.error(`@${header.name} has no body in this module`, header.position);
    const checks: LateCheck[] = [];
    const { ssa, notes } = this.parse(body, header, checks);
    this.runLateChecks(checks);
    refuseForbiddenCalls(scanner, ssa, annotations.forbidden);
    const debug = this.debugOf.get(body);
    if (debug !== undefined) ssa.debug = { ...debug };
    // With no compile unit the records serve nothing, but they must still be well formed.
    else notes?.readRecords();
    return ssa;
  }

  private parse(body: Body, header = body.header, checks: LateCheck[] = []): FunctionReader {
    const { symbols } = this.module;
    const reader = new FunctionReader(this.module, body, header);
    const outer = symbols.lateChecks;
    const { hasStrayLifetime } = body;
    symbols.lateChecks = checks;
    readBody(reader, this.heads);
    symbols.lateChecks = outer;
    return body.hasStrayLifetime === hasStrayLifetime ? reader : this.parse(body, header, checks);
  }

  private labelsOf(name: string): ReadonlySet<string> {
    const body = this.byName.get(name);
    if (body !== undefined && !this.labels.has(name)) {
      const { ssa } = this.parse(body);
      this.labels.set(name, new Set(Array.from({ length: ssa.blockCount }, (_, block) => ssa.blockName(block))));
    }
    return this.labels.get(name) ?? new Set();
  }
}
