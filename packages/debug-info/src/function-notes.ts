/** Describes one finished function to the DWARF writer, and writes the labels and source lines among its own. */
import type { ModuleAssembly } from '@placement/assembly';
import {
  type Allocation,
  BindingKind,
  isRegister,
  type Location,
  type Machine,
  newIntegers,
} from '@placement/contracts';
import { NOWHERE, slotAt, type VariableLocations } from '@placement/contracts';
import type { DebugSubject } from '@placement/ir';
import type { Place, PlaceRange, Storage } from '@placement/dwarf';
import type { Writer } from '@placement/elf';
import type { FinishedFunction } from '@placement/machine-ir';
import type { BoundVariables } from './bind-variables.js';
import type { Fact } from './facts.js';
import { buildLineTable } from './line-table.js';
import { MergedLines } from './merged-lines.js';
import { PrintedRanges } from './printed-ranges.js';
import { type Spot, TraceReader } from './trace-reader.js';

/** A function that is about to be written, with the Allocation and the variables' locations that it came from. */
export interface PrintedFunction {
  readonly machine: Machine;
  readonly isOptimised: boolean;
  readonly allocation: Allocation;
  readonly locations: VariableLocations | undefined;
  readonly finished: FinishedFunction;
}

interface Variable extends Omit<DebugSubject, 'piece'> {
  homes: Place[] | undefined;
  ranges: PlaceRange[] | undefined;
}

/** Gives a function that writes what stands before each line in turn, and after the last. Undefined where there is nothing to describe. */
export function describeFunction(
  assembly: ModuleAssembly,
  bound: BoundVariables,
  printed: PrintedFunction,
): ((line: number) => void) | undefined {
  const { dwarf, out } = assembly;
  const { problem } = bound;
  const { allocation, locations, finished } = printed;
  const { lines, compaction } = finished;
  const info = assembly.module.debug;
  if (!dwarf || !info || !finished.trace) return undefined;
  const trace = new TraceReader(finished.trace, lines);
  const merged = compaction && new MergedLines(compaction);
  const { rows, spans } = buildLineTable(info, dwarf, printed.isOptimised, bound, trace, merged?.sharersOfEntries());
  const original = compaction?.original ?? finished;
  const originalTrace = new TraceReader(original.trace ?? trace, original.lines);
  const unmerged = new PrintedRanges(problem, allocation, originalTrace, original.earlyWrites);
  if (locations !== undefined) unmerged.addAll(locations, bound.facts);
  const ranges = merged?.project(unmerged.all) ?? unmerged.all;

  const points = new Points(`${assembly.labelPrefixOf(problem.name)}at`, lines.length, [
    ...spans.map(({ line }) => line * 2),
    ...ranges.flatMap(({ from, to }) => [from, to]),
  ]);
  const variables = bound.instances.map(({ variable, inlinedAt }): Variable => {
    return { variable, inlinedAt, homes: undefined, ranges: undefined };
  });
  for (const fact of bound.homes) {
    if (fact.kind === BindingKind.Nothing || fact.kind === BindingKind.Value) continue;
    const [variable, place] = [variables[fact.instance], placeOf(fact, NOWHERE, printed)];
    // An array that is pushed to takes room for sixteen more.
    if (variable.homes?.push(place) === undefined) variable.homes = [place];
  }
  for (const { fact, location, from, to } of ranges) {
    const { storage, piece, offsets, addend } = placeOf(fact, location, printed);
    const range = { storage, piece, offsets, addend, from: points.at(from), to: points.at(to) };
    (variables[fact.instance].ranges ??= []).push(range);
  }
  dwarf.addFunction({
    subprogram: bound.tracker.debug.subprogram,
    labels: points.labels,
    spans: spans.map(({ line, location }) => ({ from: points.at(line * 2), location })),
    variables,
  });
  return (line) => {
    points.defineBefore(out, line);
    rows.writeBefore(out, line);
  };
}

function placeOf(fact: Fact, location: Location, printed: PrintedFunction): Place {
  const { piece, offsets, addend } = fact;
  return { storage: fact.constant ?? storageOf(fact, location, printed), piece, offsets, addend };
}

function storageOf({ kind, target }: Fact, location: Location, { machine, finished }: PrintedFunction): Storage {
  const { frame } = finished;
  if (kind === BindingKind.FrameObject)
    return { kind: 'frameAddress', offset: frame.objectOffsets[target] - frame.depth };
  if (!isRegister(location)) return { kind: 'frame', offset: frame.slotOffsets[slotAt(location)] - frame.depth };
  const { name, dwarf } = machine.registers[location];
  if (dwarf === undefined) throw new TypeError(`the register \`${name}\` has no DWARF number`);
  return { kind: 'register', register: dwarf };
}

/** The spots that are referred to, numbered in the order of their addresses. */
class Points {
  readonly labels: string[] = [];
  /** By spot: its point, plus one. */
  private readonly numbers: Int32Array;

  constructor(
    private readonly prefix: string,
    lineCount: number,
    spots: readonly Spot[],
  ) {
    const numbers = (this.numbers = newIntegers(lineCount * 2 + 2));
    numbers[0] = numbers[lineCount * 2] = 1;
    for (const spot of spots) numbers[spot] = 1;
    for (let spot = 0; spot < numbers.length; spot++) {
      if (numbers[spot] > 0) numbers[spot] = this.labels.push(prefix + spot);
    }
  }

  at(spot: Spot): number {
    return this.numbers[spot] - 1;
  }

  defineBefore(out: Writer, line: number): void {
    const start = this.numbers[line * 2];
    const within = this.numbers[line * 2 + 1];
    if (start + within === 0) return;
    const label = start > 0 ? this.labels[start - 1] : this.prefix + line * 2;
    out.label(label);
    if (within > 0) out.alias(this.labels[within - 1], label, 1);
  }
}
