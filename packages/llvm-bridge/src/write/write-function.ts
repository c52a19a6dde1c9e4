import type { Allocated } from '@placement/allocate';
import { type Allocation, type BlockId, EdgeSite, type Gap } from '@placement/contracts';
import { CERTAIN, type FunctionText } from '../mir/function-text.js';
import { blockNamedBy, isRegisterOperand } from '../mir/instruction.js';
import type { Plan } from '../read/plan.js';
import { ASM_GOTO, type Exit, isIndirect } from '../read/stretches.js';
import { spell } from '../targets/register-file.js';
import { DebugValues } from './debug-values.js';
import { Frame } from './frame.js';
import { LineWriter } from './line-writer.js';
import { isAssigned, type Line, newLine, printLine } from './lines.js';
import { markLiveness, type Node, spareFlags } from './register-liveness.js';

/** One of LLVM's blocks, as it will be printed. */
interface OutputBlock {
  readonly label: string;
  readonly nodes: Node[];
  /** The probability of each, by its number. */
  readonly successors: Map<number, number>;
  /** The live registers that are not ours to allocate. */
  readonly keptLiveIns: readonly string[];
}

export function writeUnallocated(text: FunctionText): string {
  return text.print(new Map([['stack', new Frame(text).print()]]));
}

export function writeAllocated(plan: Plan, allocated: Allocated): string {
  return new FunctionWriter(plan, allocated).write();
}

class FunctionWriter {
  private readonly allocation: Allocation;
  private readonly frame: Frame;
  private readonly writer: LineWriter;
  private readonly debug: DebugValues;
  /** By stretch. */
  private readonly nodes: Node[];
  private readonly blocks: OutputBlock[] = [];
  private readonly edgeBlocks: OutputBlock[] = [];
  /** For the jump tables: by a block's number, that of the block which now comes before it. */
  private readonly detours = new Map<number, number>();
  private nextNumber: number;

  constructor(
    private readonly plan: Plan,
    allocated: Allocated,
  ) {
    this.allocation = allocated.allocation;
    this.frame = new Frame(plan.text);
    this.writer = new LineWriter(plan, this.allocation, this.frame);
    this.debug = new DebugValues(plan, this.writer, allocated);
    const flags = plan.registers.file.facts.flags?.register ?? '';
    this.nodes = plan.stretches.map(({ block, startsBlock }) =>
      newNode([], startsBlock && block.liveIns.includes(flags)),
    );
    this.nextNumber = plan.stretches.reduce((most, { block }) => Math.max(most, block.number + 1), 0);
  }

  write(): string {
    const { text, problem, stretches, registers } = this.plan;
    stretches.forEach(({ block, startsBlock }, index) => {
      if (startsBlock) {
        this.blocks.push({
          label: block.label,
          nodes: [],
          successors: new Map(),
          keptLiveIns: this.keptLiveIns(index),
        });
      }
      this.blocks[this.blocks.length - 1].nodes.push(this.nodes[index]);
      if (problem.flow.isReachable(index)) this.writeStretch(index);
    });
    const blocks = [...this.blocks, ...this.edgeBlocks];
    const nodes = blocks.flatMap((block) => block.nodes);
    spareFlags(registers.file.facts, nodes);
    markLiveness(nodes);
    const tables = text.sections.get('jumpTable') ?? '';
    return text.print(
      new Map([
        ['noVRegs', ' true\n'],
        ['registers', ' []\n'],
        ['liveins', (text.sections.get('liveins') ?? '').replace(/virtual-reg:\s+'[^']*'/g, "virtual-reg: ''")],
        ['stack', this.frame.print()],
        [
          'jumpTable',
          tables.replace(/%bb\.(\d+)/g, (_, number: string) => `%bb.${this.detours.get(Number(number)) ?? number}`),
        ],
        ['body', ` |\n${blocks.map((block) => this.printBlock(block)).join('\n')}`],
      ]),
    );
  }

  private writeStretch(index: BlockId): void {
    const { allocation, writer, debug } = this;
    const { problem, steps } = this.plan;
    const { flow } = problem;
    const { lines } = this.nodes[index];
    const edgeEdits = (edge: number, site: EdgeSite): Line[] =>
      flow.siteOf(edge) === site ? writer.edits(allocation.gapOn(edge)) : [];
    if (index === 0) lines.push(...this.parameterValues());
    else lines.push(...edgeEdits(flow.incomingEdge(index, 0), EdgeSite.StartOfTarget));
    for (let at = problem.firstInstruction(index); at < problem.endInstruction(index); at++) {
      let stated = at === 1 ? steps[at].debug.filter((one) => !this.namesParameter(one)) : steps[at].debug;
      let step = allocation.firstStepOf(at);
      const add = (code: Line[]): void => {
        lines.push(...debug.before(step++, stated), ...code);
        stated = [];
      };
      const addEdits = (gap: Gap): void => writer.edits(gap).forEach((line) => add([line]));
      addEdits(allocation.gapBefore(at));
      const code = writer.step(steps[at]);
      if (steps[at].kind === 'terminator') {
        const isJump = problem.firstEdge(index) < problem.endEdge(index);
        add([
          ...(isJump ? edgeEdits(problem.firstEdge(index), EdgeSite.EndOfSource) : []),
          ...this.withExits(index, code),
        ]);
      } else add(code);
      addEdits(allocation.gapAfter(at));
    }
  }

  /** What says that a variable arrives in a register holds before any edit. */
  private parameterValues(): Line[] {
    const stated = this.plan.steps[1].debug.filter((one) => this.namesParameter(one));
    return stated.map((form) => ({ form, operands: [...form.operands], isRepeat: false }));
  }

  private namesParameter({ operands: [first] }: Line['form']): boolean {
    return isRegisterOperand(first) && this.plan.stretches[0].block.liveIns.includes(first.physical);
  }

  /** Links the stretch to its successors, through new blocks where edits need them. Gives its terminators. */
  private withExits(index: BlockId, terminators: Line[]): Line[] {
    const { problem, stretches } = this.plan;
    const { successors } = this.blocks[this.blocks.length - 1];
    stretches[index].exits.forEach((exit, position) => {
      const edge = problem.firstEdge(index) + position;
      const gap = this.allocation.gapOn(edge);
      const { block, startsBlock } = stretches[exit.target];
      let [number, node] = [block.number, this.nodes[exit.target]];
      if (problem.flow.siteOf(edge) === EdgeSite.OwnBlock && this.allocation.hasEdits(gap)) {
        number = this.nextNumber++;
        node = this.addEdgeBlock(number, exit, gap, terminators.at(0)?.form.opcode === ASM_GOTO);
        for (const line of terminators) {
          line.operands = line.operands.map((one) =>
            !isAssigned(one) && blockNamedBy(one) === block.number ? `%bb.${number}` : one,
          );
        }
        if (exit.fallsThrough) terminators.push(this.jumpTo(number));
        if (isIndirect(exit)) this.detours.set(block.number, number);
      }
      this.nodes[index].successors.push(node);
      if (startsBlock) successors.set(number, Math.max(successors.get(number) ?? 0, exit.probability));
    });
    return terminators;
  }

  private addEdgeBlock(number: number, { target }: Exit, gap: Gap, isAsmTarget: boolean): Node {
    const { block } = this.plan.stretches[target];
    const node = newNode([...this.writer.edits(gap), this.jumpTo(block.number)], this.nodes[target].needsFlags);
    node.successors.push(this.nodes[target]);
    const attributes = [
      ...(isAsmTarget ? ['inlineasm-br-indirect-target'] : []),
      ...(/call-frame-size \d+/.exec(block.label) ?? []),
    ];
    this.edgeBlocks.push({
      label: `bb.${number}${attributes.length === 0 ? '' : ` (${attributes.join(', ')})`}:`,
      nodes: [node],
      successors: new Map([[block.number, CERTAIN]]),
      keptLiveIns: this.keptLiveIns(target),
    });
    return node;
  }

  private jumpTo(number: number): Line {
    return newLine(this.plan.registers.file.facts.jump, [`%bb.${number}`]);
  }

  private keptLiveIns(index: BlockId): string[] {
    const { stretches, registers } = this.plan;
    return stretches[index].block.liveIns.filter((name) => index === 0 || registers.tracked(name) === undefined);
  }

  private printBlock({ label, nodes, successors, keptLiveIns }: OutputBlock): string {
    const { file } = this.plan.registers;
    const kept = keptLiveIns.map((name) => file.named(name)?.register);
    const live = [...nodes[0].liveIn].filter(([register]) => !kept.includes(register));
    const names = [
      ...keptLiveIns,
      ...live.map(([register, size]) => spell({ register, view: file.viewOfSize(register.bank, size) })),
    ];
    const targets = [...successors].map(
      ([number, probability]) => `%bb.${number}(0x${Math.round(probability).toString(16)})`,
    );
    const lines = [
      `successors: ${targets.join(', ')}`,
      ...(names.length === 0 ? [] : [`liveins: ${names.map((name) => `$${name}`).join(', ')}`]),
      ...nodes.flatMap((node) => node.lines.map(printLine)),
    ];
    return `  ${label}\n    ${lines.join('\n    ')}\n`;
  }
}

function newNode(lines: Line[], needsFlags: boolean): Node {
  return { lines, successors: [], liveIn: new Map(), needsFlags };
}
