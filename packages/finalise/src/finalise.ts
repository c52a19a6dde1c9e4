import { type Allocation, newIntegers } from '@placement/contracts';
import { DROPPED, type EarlyWrite, type FinishedFunction, type InstructionSet } from '@placement/machine-ir';
import type { Line, MachineFunction, Opcode, Trace } from '@placement/machine-ir';
import type { Finisher } from './finisher.js';
import { orderPieces } from './piece-order.js';
import { type Piece, Pieces } from './pieces.js';
import { Resolver } from './resolver.js';
import { TraceWriter } from './trace-writer.js';
import { Walk } from './walk.js';
import { shrinkWrap } from './wrap/wrapping.js';

const NO_LABELS: readonly number[] = [];

/** Applies a verified Allocation. It changes neither that nor the machine function. */
export function finalise(
  selected: MachineFunction,
  allocation: Allocation,
  set: InstructionSet,
  finisher: Finisher,
  keepsTrace = false,
): FinishedFunction {
  const { lines, frame } = finisher;
  const { stackPointer, landingMark } = set;
  const pieces = new Pieces(selected, allocation);
  const { instructionCount, blockCount, edgeCount } = selected.problem;
  const traced = keepsTrace
    ? new TraceWriter(instructionCount + allocation.editCount + blockCount + edgeCount + 1)
    : undefined;
  const resolver = new Resolver(allocation, frame, stackPointer);
  finisher.appendPrologue();
  const order = orderPieces(selected, pieces);
  const wrapping = shrinkWrap(selected, allocation, pieces, order, set, finisher);
  const bodyStart = lines.length;
  const marks = selected.marksTargets && landingMark ? chooseMarks(selected, pieces, landingMark) : undefined;
  new Walk(selected, allocation, pieces, finisher, resolver, traced, marks, wrapping).appendAll(
    wrapping?.arrange(order) ?? order,
  );
  const trace = traced?.finish();
  const earlyWrites: EarlyWrite[] = [];
  finisher.runPasses(earlyWrites);
  removeDropped(lines, trace, earlyWrites);

  const jumpTables = selected.jumpTables.map(({ symbol, edges }) => ({
    symbol,
    labels: edges.map((edge) => pieces.destinationOf(edge)),
  }));
  return {
    lines,
    bodyStart,
    latePrologues: wrapping?.prologues ?? NO_LABELS,
    frame,
    jumpTables,
    landings: labelLandings(selected, pieces),
    handlers: selected.handlers,
    trace,
    earlyWrites,
    compaction: undefined,
  };
}

/** The pieces that an indirect jump reaches, each with its mark. */
function chooseMarks(
  { landings, jumpTables, handlers }: MachineFunction,
  pieces: Pieces,
  { row, inTables }: NonNullable<InstructionSet['landingMark']>,
): ReadonlyMap<Piece, Opcode> {
  const marks = new Map<Piece, Opcode>();
  landings.forEach((block) => marks.set(pieces.forward(block), row));
  handlers?.pads.forEach((_, block) => marks.set(pieces.successorOf(block, 1), row));
  if (inTables)
    for (const { edges } of jumpTables) for (const edge of edges) marks.set(pieces.destinationOf(edge), row);
  return marks;
}

function removeDropped(lines: Line[], trace: Trace | undefined, earlyWrites: readonly EarlyWrite[]): void {
  const newIndex = newIntegers(lines.length + 1);
  let count = 0;
  for (let index = 0; index < lines.length; index++) {
    if (lines[index].opcode !== DROPPED) lines[count++] = lines[index];
    newIndex[index + 1] = count;
  }
  if (count === lines.length) return;
  lines.length = count;
  trace?.lines.forEach((line, entry) => (trace.lines[entry] = newIndex[line]));
  for (const write of earlyWrites) {
    write.line = newIndex[write.line];
    write.until = newIndex[write.until];
  }
}

function labelLandings({ landings }: MachineFunction, pieces: Pieces): ReadonlyMap<string, number> {
  if (landings.size === 0) return landings;
  const labels = [...landings].map(([name, block]) => [name, pieces.forward(block)] as const);
  return new Map(labels.filter(([, piece]) => pieces.isKept(piece)));
}
