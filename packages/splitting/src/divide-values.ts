import {
  type BlockId,
  type Cut,
  earlyPoint,
  groupBy,
  withOwnMemory,
  instructionAt,
  Liveness,
  NONE,
} from '@placement/contracts';
import { type Placement, PlacementBuilder, placeOutsideRegisters, type Point, Problem } from '@placement/contracts';
import { type ProblemColumns, type ValueId, ValueTrait } from '@placement/contracts';
import { PieceMap } from './piece-map.js';

/** A Problem whose values are the pieces of another's, and the way back. */
export interface Divided {
  /** Each piece is a value. It has the original's instructions: no copy stands where a piece starts within a block. */
  readonly problem: Problem;
  /** The same, with a copy on each edge where one piece takes over from another. Weights and hints should see those. */
  readonly problemWithCopies: Problem;
  readonly liveness: Liveness;
  /** Turns the pieces' Placement into one for the original. The rewriter then makes the code between them. */
  rejoin(placement: Placement): Placement;
}

/**
 * Makes a value of each piece. One that takes over from others at the start of a block becomes a parameter there. The
 * allocator isn't shown its arguments, since coalescing would undo the cut: hints alone bring the pieces together.
 */
export function divideValues(problem: Problem, liveness: Liveness, cuts: readonly Cut[]): Divided {
  const pieces = new PieceMap(problem, cuts);
  const handedOver = Array.from({ length: problem.blockCount }, (): ValueId[] => []);
  const dividedLiveness = divideRanges(problem, liveness, pieces, handedOver);
  const { columns, occurrences } = problem;
  const inherited = (column: Int32Array): Int32Array => Int32Array.from(pieces.origins, (value) => column[value]);
  const valueTraits = inherited(columns.valueTraits);
  for (const piece of pieces.keptOut) valueTraits[piece] = ValueTrait.MemoryBound;
  const { copiedValue, ...edges } = withOwnMemory(divideEdges(problem, pieces, handedOver));
  const divided: ProblemColumns = {
    ...columns,
    valueClass: inherited(columns.valueClass),
    valueSize: inherited(columns.valueSize),
    valueTraits,
    valueFrameObject: inherited(columns.valueFrameObject),
    valueNames: pieces.origins.map((value) => columns.valueNames[value] ?? ''),
    operandValue: columns.operandValue.map((value, operand) =>
      pieces.pieceAt(value, occurrences.instructionOf(operand)),
    ),
    ...edges,
  };
  return {
    problem: new Problem(divided, problem.flow),
    problemWithCopies: new Problem({ ...divided, argumentValue: copiedValue }, problem.flow),
    liveness: dividedLiveness,
    rejoin: (placement) => rejoin(problem, pieces, placement),
  };
}

/** Also notes, for each block, the values whose piece there is another than on some way in. */
function divideRanges(problem: Problem, liveness: Liveness, pieces: PieceMap, handedOver: ValueId[][]): Liveness {
  const { segments } = pieces;
  const owners: ValueId[] = [];
  const froms: Point[] = [];
  const tos: Point[] = [];
  for (let value = 0; value < problem.valueCount; value++) {
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      for (let from = liveness.from(range), to = from; from < liveness.to(range); from = to) {
        const at = instructionAt(from);
        const block = problem.flow.blockOf(at);
        const next = segments.segmentAt(value, at) + 1;
        const segmentEnd = next < segments.endSegment(value) ? segments.from(next) : problem.instructionCount;
        const end = segments.isSplit(value) ? Math.min(segmentEnd, problem.endInstruction(block)) : segmentEnd;
        to = Math.min(liveness.to(range), earlyPoint(end));
        const piece = segments.placeOf(next - 1);
        const isHandedOver =
          from === earlyPoint(problem.firstInstruction(block)) && changesInto(problem, pieces, block, value);
        if (isHandedOver) handedOver[block].push(value);
        if (!isHandedOver && from > liveness.from(range) && owners.at(-1) === piece) {
          tos[tos.length - 1] = to;
          continue;
        }
        owners.push(piece);
        froms.push(from);
        tos.push(to);
      }
    }
  }
  const { start, items } = groupBy(owners, pieces.origins.length);
  const rangeFrom = items.map((range) => froms[range]);
  return new Liveness({ valueRangeStart: start.slice(), rangeFrom, rangeTo: items.map((range) => tos[range]) });
}

function changesInto(problem: Problem, pieces: PieceMap, block: BlockId, value: ValueId): boolean {
  const { flow } = problem;
  if (!pieces.segments.isSplit(value) || problem.startsBlock(block, value)) return false;
  const piece = pieces.pieceAt(value, problem.firstInstruction(block));
  for (let index = 0; index < flow.incomingCount(block); index++) {
    if (pieces.pieceAt(value, problem.terminatorOf(flow.sourceOf(flow.incomingEdge(block, index)))) !== piece)
      return true;
  }
  return false;
}

type EdgeColumns = Pick<
  ProblemColumns,
  'blockParameterStart' | 'parameterValue' | 'edgeArgumentStart' | 'argumentValue'
>;

function divideEdges(
  problem: Problem,
  pieces: PieceMap,
  handedOver: readonly ValueId[][],
): EdgeColumns & { copiedValue: Int32Array } {
  const blockParameterStart = new Int32Array(problem.blockCount + 1);
  const edgeArgumentStart = new Int32Array(problem.edgeCount + 1);
  const parameters: ValueId[] = [];
  const values: ValueId[] = [];
  const copied: ValueId[] = [];
  for (let block = 0; block < problem.blockCount; block++) {
    const first = problem.firstInstruction(block);
    for (let index = 0; index < problem.parameterCount(block); index++) {
      parameters.push(pieces.pieceAt(problem.parameterOf(block, index), first));
    }
    for (const value of handedOver[block]) parameters.push(pieces.pieceAt(value, first));
    blockParameterStart[block + 1] = parameters.length;
    const last = problem.terminatorOf(block);
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const target = problem.targetOf(edge);
      for (let index = 0; index < problem.parameterCount(target); index++) {
        const argument = pieces.pieceAt(problem.argumentOf(edge, index), last);
        values.push(argument);
        copied.push(argument);
      }
      for (const value of handedOver[target]) {
        values.push(pieces.pieceAt(value, problem.firstInstruction(target)));
        copied.push(pieces.pieceAt(value, last));
      }
      edgeArgumentStart[edge + 1] = values.length;
    }
  }
  const parameterValue = new Int32Array(parameters);
  return {
    blockParameterStart,
    parameterValue,
    edgeArgumentStart,
    argumentValue: new Int32Array(values),
    copiedValue: new Int32Array(copied),
  };
}

function rejoin(problem: Problem, { segments, keptOut }: PieceMap, placed: Placement): Placement {
  const joined = new PlacementBuilder(problem);
  for (let value = 0; value < problem.valueCount; value++) {
    const endSegment = segments.endSegment(value);
    let latest: number | undefined;
    for (let segment = segments.firstSegment(value); segment < endSegment; segment++) {
      const piece = segments.placeOf(segment);
      const from = segments.from(segment);
      const to = segment + 1 < endSegment ? segments.from(segment + 1) : problem.instructionCount;
      for (let own = placed.segmentAt(piece, from); own < placed.endSegment(piece) && placed.from(own) < to; own++) {
        const place = keptOut.has(piece) ? placeOutsideRegisters(problem, value) : placed.placeOf(own);
        if (place !== latest) joined.addSegment(value, Math.max(from, placed.from(own)), place);
        latest = place;
      }
    }
    // A value holds its slot wherever it is live, which a slot that was named for one piece doesn't allow for.
    joined.setSlot(value, segments.isSplit(value) ? NONE : placed.slotOf(segments.homeOf(value)));
  }
  return joined.build();
}
