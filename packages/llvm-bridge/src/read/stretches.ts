import { NONE } from '@placement/contracts';
import { Refusal } from '../errors.js';
import type { Block } from '../mir/function-text.js';
import { blockNamedBy, type Instruction, isDebugInstruction } from '../mir/instruction.js';
import type { TargetFacts } from '../targets/facts.js';

/** One block of the Problem. It is one of LLVM's, unless `asm goto` leaves that in the middle. */
export interface Stretch {
  readonly block: Block;
  readonly startsBlock: boolean;
  readonly body: readonly Instruction[];
  /** Together they are one instruction of the Problem. There may be none. */
  readonly terminators: readonly Instruction[];
  readonly exits: Exit[];
}

export interface Exit {
  /** The index of a stretch. */
  readonly target: number;
  /** Out of the probabilities of all the stretch's exits. */
  readonly probability: number;
  readonly isNamed: boolean;
  readonly fallsThrough: boolean;
}

export const ASM_GOTO = 'INLINEASM_BR';

export function stretchesOf(facts: TargetFacts, blocks: readonly Block[]): Stretch[] {
  const starts = new Map<number, number>();
  let count = 0;
  for (const { number, instructions } of blocks) {
    starts.set(number, count);
    count += instructions.some(({ opcode }) => opcode === ASM_GOTO) ? 2 : 1;
  }
  const stretches: Stretch[] = [];
  blocks.forEach((block, position) => {
    const { body, terminators } = splitTerminators(facts, block);
    const named = blocksNamedIn(terminators);
    const next = facts.barriers.test(terminators.at(-1)?.opcode ?? '') ? NONE : blocks.at(position + 1)?.number;
    const exits = block.successors.map(({ block: number, probability }): Exit & { number: number } => {
      const target = starts.get(number) ?? 0;
      if (target === 0) throw new Refusal('a branch leads to its entry, or to no block');
      return { number, target, probability, isNamed: named.has(number), fallsThrough: number === next };
    });
    const goto = body.findIndex(({ opcode }) => opcode === ASM_GOTO);
    if (body.some((one, at) => at !== goto && one.operands.some((operand) => blockNamedBy(operand) !== NONE))) {
      throw new Refusal(`block ${block.number} has a kind of branch that the bridge does not know`);
    }
    if (goto === NONE) return void stretches.push({ block, startsBlock: true, body, terminators, exits });
    const labels = blocksNamedIn([body[goto]]);
    const jumps = exits
      .filter(({ number }) => labels.has(number))
      .map((exit) => ({ ...exit, isNamed: true, fallsThrough: false }));
    const rest = exits.filter((exit) => !labels.has(exit.number) || exit.isNamed || exit.fallsThrough);
    const probability = rest.reduce((sum, exit) => sum + exit.probability, 1);
    const onwards = { target: stretches.length + 1, probability, isNamed: false, fallsThrough: true };
    stretches.push(
      { block, startsBlock: true, body: body.slice(0, goto), terminators: [body[goto]], exits: [onwards, ...jumps] },
      { block, startsBlock: false, body: body.slice(goto + 1), terminators, exits: rest },
    );
  });
  return stretches;
}

function splitTerminators(facts: TargetFacts, block: Block): { body: Instruction[]; terminators: Instruction[] } {
  const isTerminator = ({ opcode }: Instruction): boolean => facts.branches.test(opcode) || facts.barriers.test(opcode);
  const first = block.instructions.findIndex(isTerminator);
  if (first === NONE) return { body: block.instructions, terminators: [] };
  const last = block.instructions.slice(first);
  const terminators = last.filter((one) => !isDebugInstruction(one));
  const stray = terminators.find((one) => !isTerminator(one));
  if (stray !== undefined)
    throw new Refusal(`it ends a block with \`${stray.opcode}\`, which the bridge does not know`);
  return { body: [...block.instructions.slice(0, first), ...last.filter(isDebugInstruction)], terminators };
}

function blocksNamedIn(instructions: readonly Instruction[]): Set<number> {
  return new Set(instructions.flatMap(({ operands }) => operands.map(blockNamedBy)));
}

/** Whether a jump through a register takes the exit. */
export function isIndirect({ isNamed, fallsThrough }: Exit): boolean {
  return !isNamed && !fallsThrough;
}

/**
 * By stretch, whether a block can be put on an indirect exit that leads there. It can if only jump tables hold the
 * address, and only one jump reads them: the tables then take the new block's.
 */
export function retargetable(stretches: readonly Stretch[]): boolean[] {
  const jumps = stretches.map(() => 0);
  for (const { exits } of stretches) for (const exit of exits) if (isIndirect(exit)) jumps[exit.target]++;
  return stretches.map(({ block }, index) => jumps[index] === 1 && !block.label.includes('address-taken'));
}
