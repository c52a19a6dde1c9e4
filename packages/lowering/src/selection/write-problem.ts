import { InstructionTrait } from '@placement/contracts';
import type { BlockId as ProblemBlockId, EdgeId, InstructionId, Problem, ValueId } from '@placement/contracts';
import type { BlockId, Terminator } from '@placement/ir';
import type { MachineInstruction } from './code-buffer.js';
import { bindToMemoryAcross } from './returns-twice.js';
import { Exit, type SelectedCode } from './selected-code.js';
import type { Selection } from './selection.js';

/** What the edges to blocks with no phi share. */
export const NO_VALUES: ValueId[] = new Array<ValueId>(0);

export interface DraftEdge {
  readonly target: BlockId;
  readonly frequency: number;
  /** Which input of the target's phis is this edge's, and the values that hold those. */
  readonly input: number;
  readonly values: ValueId[];
  readonly hasOwnBlock: boolean;
  /** The instructions of its own block. */
  chain: number;
}

export interface DraftBlock {
  chain: number;
  readonly exit: Exit;
  readonly edges: readonly DraftEdge[];
}

/** Writes the selected blocks as a Problem, in their final order, each followed by the blocks on its edges. */
export function writeProblem<Code extends MachineInstruction>(
  selection: Selection<Code>,
  drafts: readonly DraftBlock[],
): SelectedCode<Code> {
  const { definition, builder, frame, lowered } = selection;
  const numbers = numberBlocks(drafts);
  for (let block = 0; block < drafts.length; block++) {
    const { phis } = definition.blocks[block];
    for (let index = 0; index < phis.length; index++) selection.valueOf(phis[index].result);
  }
  const writer = new BlockWriter(selection, selection.resolveAliases(), numbers);
  for (let block = 0; block < drafts.length; block++) writer.write(block, drafts[block]);
  const { codes, exits, isEdgeBlock, edgeFrequencies } = writer;
  const written = builder.build();
  const problem = bindToMemoryAcross(written, findReturningTwice(written, codes));
  const jumpTables = selection.jumpTables.map(({ label, block }) => ({
    label,
    edges: tableEdges(definition.blocks[block].terminator, drafts[block], written.firstEdge(numbers[block])),
  }));
  const landings = new Map<string, ProblemBlockId>();
  lowered.landings.forEach((block, name) => landings.set(name, numbers[block]));
  const { isOptimised } = lowered;
  return { definition, problem, isOptimised, codes, frame, exits, isEdgeBlock, edgeFrequencies, jumpTables, landings };
}

class BlockWriter<Code extends MachineInstruction> {
  readonly codes: (Code | undefined)[] = [];
  readonly exits: Exit[] = [];
  readonly isEdgeBlock: boolean[] = [];
  readonly edgeFrequencies: number[] = [];

  constructor(
    private readonly selection: Selection<Code>,
    private readonly originals: readonly ValueId[],
    private readonly numbers: readonly ProblemBlockId[],
  ) {}

  write(block: BlockId, { chain, exit, edges }: DraftBlock): void {
    const { selection, numbers } = this;
    const { builder } = selection;
    const { name, phis } = selection.definition.blocks[block];
    let latest = builder.startBlock(selection.lowered.frequencies[block], name);
    for (let index = 0; index < phis.length; index++) builder.addParameter(selection.knownValueOf(phis[index].result));
    this.writeCode(chain, exit, false);
    for (let index = 0; index < edges.length; index++) {
      const edge = edges[index];
      if (edge.hasOwnBlock) this.writeEdge(edge, ++latest, NO_VALUES);
      else this.writeEdge(edge, numbers[edge.target], edge.values);
    }
    for (let index = 0; index < edges.length; index++) if (edges[index].hasOwnBlock) this.writeOwnBlock(edges[index]);
  }

  private writeOwnBlock(edge: DraftEdge): void {
    this.selection.builder.startBlock(edge.frequency);
    this.writeCode(edge.chain, Exit.Jump, true);
    this.writeEdge(edge, this.numbers[edge.target], edge.values);
  }

  private writeCode(chain: number, exit: Exit, isOnEdge: boolean): void {
    this.selection.buffer.writeOut(chain, this.originals, this.selection.builder, this.codes);
    this.exits.push(exit);
    this.isEdgeBlock.push(isOnEdge);
  }

  private writeEdge({ frequency }: DraftEdge, target: ProblemBlockId, values: ValueId[]): void {
    for (let index = 0; index < values.length; index++) values[index] = this.originals[values[index]];
    this.selection.builder.addEdge(target, values);
    this.edgeFrequencies.push(frequency);
  }
}

function numberBlocks(drafts: readonly DraftBlock[]): ProblemBlockId[] {
  const numbers = new Array<ProblemBlockId>(drafts.length);
  for (let block = 0, count = 0; block < drafts.length; block++) {
    const { edges } = drafts[block];
    numbers[block] = count++;
    for (let index = 0; index < edges.length; index++) if (edges[index].hasOwnBlock) count++;
  }
  return numbers;
}

/** The edge that each case of a switch takes. */
function tableEdges(terminator: Terminator, { edges }: DraftBlock, firstEdge: EdgeId): EdgeId[] {
  const edgeTo = new Map(edges.map(({ target }, index) => [target, firstEdge + index]));
  return terminator.kind === 'switch' ? terminator.cases.flatMap(({ target }) => edgeTo.get(target) ?? []) : [];
}

function findReturningTwice(problem: Problem, codes: readonly (MachineInstruction | undefined)[]): InstructionId[] {
  const calls: InstructionId[] = [];
  for (let at = 0; at < codes.length; at++) {
    if (problem.instructionIs(at, InstructionTrait.Call) && codes[at]?.returnsTwice) calls.push(at);
  }
  return calls;
}
