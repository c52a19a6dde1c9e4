import { newBytes, NONE } from '@placement/contracts';
import { Exit } from '../machine-function.js';
import { LABEL, UNWINDS } from '../opcode.js';
import type { Labels, Point } from './labels.js';
import { type CheckSubject, FinishedCodeError } from './subject.js';

/** Each edge of a computed jump is in a table, or else its target's address is taken and so its edits stand there. */
export function checkComputedJumps(subject: CheckSubject, labels: Labels): void {
  const { selected, finished } = subject;
  const { problem } = selected;
  if (selected.marksTargets) checkMarks(subject);
  if (selected.jumpTables.length + selected.landings.size === 0) return;
  const require = (what: string, point: Point, label = NONE): void => {
    if (labels.leadsTo(point, label)) return;
    throw new FinishedCodeError(subject, undefined, `${what} should lead to ${labels.describe(point)}`);
  };
  const isInTable = newBytes(problem.edgeCount);
  selected.jumpTables.forEach(({ symbol, edges }, index) => {
    const table = finished.jumpTables.at(index);
    for (let entry = 0; entry < edges.length; entry++) {
      isInTable[edges[entry]] = 1;
      if (!problem.flow.isReachable(problem.flow.sourceOf(edges[entry]))) continue;
      const label = table?.symbol === symbol ? table.labels[entry] : NONE;
      require(`an entry of the table \`${symbol}\``, labels.pointOn(edges[entry]), label);
    }
  });
  for (const [name, block] of selected.landings) {
    if (problem.flow.isReachable(block)) require(`the address \`${name}\``, block, finished.landings.get(name));
  }
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    const point = labels.pointOn(edge);
    const isComputed = selected.exits[problem.flow.sourceOf(edge)] === Exit.Away;
    if (!isComputed || isInTable[edge] === 1 || point < problem.blockCount) continue;
    throw new FinishedCodeError(subject, undefined, `a computed jump passes by ${labels.describe(point)}`);
  }
}

/** The processor stops a program whose indirect jump lands on no mark. An unwinder arrives by such a jump. */
function checkMarks(subject: CheckSubject): void {
  const { lines, landings, jumpTables } = subject.finished;
  const mark = subject.instructionSet.landingMark;
  const reached = new Set(landings.values());
  if (mark?.inTables !== false) for (const { labels } of jumpTables) for (const label of labels) reached.add(label);
  for (let index = 0; subject.selected.handlers !== undefined && index < lines.length; index++) {
    if (lines[index].opcode === UNWINDS) reached.add(lines[index].args[0].id);
  }
  for (let index = 0; reached.size > 0 && index < lines.length; index++) {
    if (lines[index].opcode !== LABEL || !reached.has(lines[index].args[0].id)) continue;
    if (mark !== undefined && lines.at(index + 1)?.opcode === mark.row) continue;
    throw new FinishedCodeError(subject, index, 'an indirect jump lands here, and finds no mark');
  }
}
