import { type BlockId, earlyPoint, groupBy, newIntegers, newReals, NONE, type ValueId } from '@placement/contracts';
import type { LoopForest } from '@placement/flow';
import type { Context } from '../context.js';
import { Access } from '../prices.js';

export interface LoopUse {
  readonly value: ValueId;
  /** The sum of the rates of the blocks that read it. An inner loop counts as often as it is entered. */
  readonly rate: number;
}

/** By header: the values that are live there and that its loop reads. Only the hottest are listed, so nests stay linear. */
export function findLoopUses(context: Context, loops: LoopForest): Map<BlockId, LoopUse[]> {
  const uses = new Map<BlockId, LoopUse[]>();
  if (loops.headers.length === 0) return uses;
  const { input, prices, room } = context;
  const { problem, liveness } = input;
  const most = 2 * room.classes.reduce((sum, classId) => sum + room.pools[classId].units.size, 0);
  const members = groupBy(loops.enclosingHeader, problem.blockCount);
  const rates = newReals(problem.valueCount);
  const listedIn = newIntegers(problem.valueCount).fill(NONE);
  const countedIn = newIntegers(problem.valueCount).fill(NONE);
  for (const header of loops.headers) {
    const start = earlyPoint(problem.firstInstruction(header));
    const values: ValueId[] = [];
    const add = (value: ValueId, rate: number): void => {
      if (listedIn[value] !== header) {
        listedIn[value] = header;
        rates[value] = 0;
        if (liveness.covers(value, start)) values.push(value);
      }
      rates[value] += rate;
    };
    const addReads = (block: BlockId): void =>
      forEachRead(context, block, (value) => {
        if (countedIn[value] !== block) add(value, prices.blockRate(block));
        countedIn[value] = block;
      });
    addReads(header);
    for (const member of members.items.subarray(members.start[header], members.start[header + 1])) {
      if (!loops.isHeader(member)) addReads(member);
      else {
        const entries = entryRate(context, member);
        for (const { value, rate } of uses.get(member) ?? []) add(value, Math.min(rate, entries));
      }
    }
    if (values.length > most) values.sort((one, other) => rates[other] - rates[one]).length = most;
    uses.set(
      header,
      values.map((value) => ({ value, rate: rates[value] })),
    );
  }
  return uses;
}

function forEachRead({ input: { problem }, prices }: Context, block: BlockId, visit: (value: ValueId) => void): void {
  const end = problem.endOperand(problem.terminatorOf(block));
  for (let operand = problem.firstOperand(problem.firstInstruction(block)); operand < end; operand++) {
    if (!problem.isDef(operand) && prices.accessOf(problem.flow.instructionOf(operand), operand) !== Access.Nothing)
      visit(problem.valueOf(operand));
  }
  for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
    const count = problem.parameterCount(problem.targetOf(edge));
    for (let index = 0; index < count; index++) visit(problem.argumentOf(edge, index));
  }
}

function entryRate({ input: { problem }, prices }: Context, header: BlockId): number {
  const { flow } = problem;
  let rate = 0;
  for (let index = 0; index < flow.incomingCount(header); index++) {
    const edge = flow.incomingEdge(header, index);
    if (flow.rankOf(flow.sourceOf(edge)) < flow.rankOf(header)) rate += prices.edgeRate(edge);
  }
  return rate;
}
