import { type InstructionId, NONE, type Problem } from '@placement/contracts';
import type { DwarfUnit } from '@placement/dwarf';
import type { Writer } from '@placement/elf';
import { LineFlag } from '@placement/elf/internal';
import type { DebugInfo, DebugLocationId } from '@placement/ir';
import type { BoundVariables } from './bind-variables.js';
import type { TraceReader } from './trace-reader.js';

type SourcePlace = Parameters<DwarfUnit['lineDirective']>[0];

/** The first row after the prologue starts a statement too. */
const AFTER_PROLOGUE = LineFlag.Statement | LineFlag.PrologueEnd;

export interface LineTable {
  readonly rows: Rows;
  /** Where the scope changes. */
  readonly spans: readonly { readonly line: number; readonly location: DebugLocationId }[];
}

/**
 * Code from no line of the source, such as the edits on an edge, is marked as no statement, so that no breakpoint and
 * no step ends there. So is the rest of a line: a debugger would stop once in each scope that has a statement of it.
 * But a block that control can enter from another line starts a statement, or a step would run on through it.
 * The prologue lasts until the first code that has a line and finds the parameters at home, or to the entry block's end.
 * Code that does the work of several lines is of none: `sharers` has, by entry, the other instructions that it stands for.
 */
export function buildLineTable(
  info: DebugInfo,
  unit: DwarfUnit,
  isOptimised: boolean,
  variables: BoundVariables,
  trace: TraceReader,
  sharers: ReadonlyMap<number, readonly InstructionId[]> | undefined,
): LineTable {
  const { problem } = variables;
  const lines = new SourceLines(info, problem, variables);
  const subprogram = info.scopes[variables.tracker.debug.subprogram];
  let place: SourcePlace = subprogram.kind === 'subprogram' ? subprogram : { file: 0, line: 0 };
  const rows = new Rows();
  rows.add(0, place, LineFlag.Statement);
  const spans: LineTable['spans'][number][] = [];
  let inPrologue = true;
  let wasMixed = false;
  let latest: DebugLocationId | undefined = undefined;
  let lastStatement: DebugLocationId | undefined = undefined;
  // Since the last label: whether there has been any step, any code, and any statement.
  let [hasStep, hasCode, hasStatement] = [false, false, false];
  for (let entry = 0; entry + 1 < trace.lines.length; entry++) {
    const at = trace.instructions[entry];
    if (at === NONE) hasStep = hasCode = hasStatement = false;
    hasStep ||= trace.steps[entry] !== NONE;
    if (at === NONE || trace.sizeOf(entry) === 0) continue;
    const line = trace.lines[entry];
    const own = lines.locationOf(at);
    const shared = own === undefined ? own : lines.sharedLocation(own, sharers?.get(entry));
    const isMixed = shared !== own && shared === undefined;
    const location = own !== undefined && isMixed ? lines.outermost(own) : shared;
    const scope = spans.at(-1)?.location;
    if (location !== undefined && (scope === undefined || !unit.sharesScope(scope, location))) {
      spans.push({ line, location });
    }
    const hasLine = location !== undefined && !isMixed && info.locations[location].line > 0;
    // The edits on a jump's edge come before it, so they are all that a debug build has to stop at for a `continue`.
    const isOfLine = trace.steps[entry] !== NONE || (hasStep && !isOptimised);
    const statement = hasLine && isOfLine ? location : undefined;
    if (inPrologue && statement === undefined && at < problem.terminatorOf(0)) continue;

    const isEntered = !hasStatement && statement !== undefined && lines.isEnteredFromAnother(at, statement);
    // A step that lands within a row takes that row's line for the one that it has to leave.
    const needsRow = inPrologue || isEntered || statement !== latest || (!hasCode && statement === undefined);
    hasCode = true;
    hasStatement ||= statement !== undefined;
    if (!needsRow && isMixed === wasMixed) continue;
    wasMixed = isMixed;
    if (hasLine) place = info.locations[location];
    const startsLine = isEntered || (statement !== undefined && !lines.isSame(lastStatement, statement));
    rows.add(
      line,
      isMixed ? { file: place.file, line: 0 } : place,
      inPrologue ? AFTER_PROLOGUE : startsLine ? LineFlag.Statement : LineFlag.None,
    );
    inPrologue = false;
    latest = statement;
    lastStatement = statement ?? lastStatement;
  }
  return { rows, spans };
}

/** A row is spelt only as its line is printed, since its text takes ten times the room. */
class Rows {
  private readonly lines: number[] = [];
  private readonly places: SourcePlace[] = [];
  private readonly flags: number[] = [];
  private next = 0;

  add(line: number, place: SourcePlace, flags: number): void {
    this.lines.push(line);
    this.places.push(place);
    this.flags.push(flags);
  }

  /** Call it for each line in turn. */
  writeBefore(out: Writer, line: number): void {
    for (; this.next < this.lines.length && this.lines[this.next] <= line; this.next++) {
      const place = this.places[this.next];
      out.sourceLine(place.file, place.line, place.column ?? 0, this.flags[this.next]);
    }
  }
}

class SourceLines {
  constructor(
    private readonly info: DebugInfo,
    private readonly problem: Problem,
    private readonly variables: BoundVariables,
  ) {}

  locationOf(at: InstructionId): DebugLocationId | undefined {
    const anchor = this.variables.anchors[at];
    return anchor < this.variables.tracker.prologueLength ? undefined : this.variables.tracker.locationOf(anchor);
  }

  /** The location, or else the innermost call that it is inlined at, which the others are at too. */
  sharedLocation(own: DebugLocationId, others: readonly InstructionId[] | undefined): DebugLocationId | undefined {
    let shared: DebugLocationId | undefined = own;
    for (const other of others ?? []) {
      const location = this.locationOf(other);
      while (location !== undefined && shared !== undefined && !this.isWithin(location, shared)) {
        shared = this.info.locations[shared].inlinedAt;
      }
    }
    return shared;
  }

  outermost(inner: DebugLocationId): DebugLocationId {
    const { inlinedAt } = this.info.locations[inner];
    return inlinedAt === undefined ? inner : this.outermost(inlinedAt);
  }

  private isWithin(inner: DebugLocationId | undefined, outer: DebugLocationId): boolean {
    if (inner === undefined) return false;
    return this.isSame(inner, outer) || this.isWithin(this.info.locations[inner].inlinedAt, outer);
  }

  /** Whether any way into the instruction's block comes from another line than this. */
  isEnteredFromAnother(at: InstructionId, location: DebugLocationId): boolean {
    const { problem } = this;
    const block = problem.flow.blockOf(at);
    for (let index = 0; index < problem.flow.incomingCount(block); index++) {
      const source = problem.flow.sourceOf(problem.flow.incomingEdge(block, index));
      if (!this.isSame(this.locationOf(problem.terminatorOf(source)), location)) return true;
    }
    return false;
  }

  isSame(earlier: DebugLocationId | undefined, later: DebugLocationId): boolean {
    if (earlier === undefined) return false;
    const [one, other] = [this.info.locations[earlier], this.info.locations[later]];
    return one.line === other.line && one.file === other.file && one.inlinedAt === other.inlinedAt;
  }
}
