import { type Allocator, EdgeSite, EditKind, parseProblem } from '@placement/contracts';
import { computeHints } from '@placement/hints';
import { admissionMasks } from '@placement/interference';
import { computeLiveness } from '@placement/liveness';
import { loopWeights } from '@placement/loop-weights';
import { rewrite } from '@placement/rewrite';
import { assignSlots } from '@placement/slots';
import { valueNamed } from '@placement/testing';
import { verifyAllocation, verifyPlacement } from '@placement/verifier';
import { ssaColouring } from './index.js';

/** Allocates and verifies. Each edit is listed as `kind %value block`; a new block on an edge is `from>to`. */
export function allocated(classes: string, text: string, allocator: Allocator = ssaColouring, weigh = loopWeights) {
  const { machine, problems } = parseProblem(`machine m { ${classes} }\n${text}`);
  const [problem] = problems;
  const { blockNames, valueNames } = problem.columns;
  const liveness = computeLiveness(problem);
  const masks = admissionMasks(machine, problem, liveness);
  const input = { machine, problem, liveness, masks, weights: weigh({ problem }) };
  const fallbacks: string[] = [];
  const placed = allocator.place({ ...input, hints: computeHints(input), noteFallback: (why) => fallbacks.push(why) });
  const placement = assignSlots(problem, liveness, placed);
  verifyPlacement(machine, problem, placement);
  const allocation = rewrite({ ...input, placement });
  verifyAllocation(machine, problem, allocation);

  const edits: string[] = [];
  const list = (gap: number, where: string): void => {
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
      const kind = EditKind[allocation.kindOf(edit)].toLowerCase();
      edits.push(`${kind} %${valueNames[allocation.columns.editValue[edit]]} ${where}`.trim());
    }
  };
  for (let block = 0; block < problem.blockCount; block++) {
    const name = blockNames[block] ?? '';
    for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) {
      list(allocation.gapBefore(at), name);
      list(allocation.gapAfter(at), name);
    }
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const target = blockNames[problem.targetOf(edge)];
      const sites = {
        [EdgeSite.EndOfSource]: name,
        [EdgeSite.StartOfTarget]: target,
        [EdgeSite.OwnBlock]: `${name}>${target}`,
      };
      list(allocation.gapOn(edge), sites[problem.flow.siteOf(edge)]);
    }
  }
  const placeAt = (name: string, instruction: number): string =>
    machine.registers[placement.placeAt(valueNamed(problem, name), instruction)]?.name ?? 'outside';
  const saved = [...allocation.clobbered].filter((register) => machine.registers[register].isCalleeSaved).length;
  return { edits, placeAt, saved, fallbacks };
}
