import { isDebugInstruction, isRegisterOperand } from '../mir/instruction.js';
import type { TargetFacts } from '../targets/facts.js';
import type { Register } from '../targets/register-file.js';
import { isAssigned, type Line } from './lines.js';

export interface Node {
  readonly lines: Line[];
  readonly successors: Node[];
  /** The live registers at its start, each with the bytes of it that are read. */
  liveIn: Map<Register, number>;
  /** Whether LLVM has the condition flags live at its start. */
  needsFlags: boolean;
}

/**
 * The passes after allocation trust each block's live registers and each operand's `killed` and `dead` flags. This finds
 * them from the finished lines, so that they are right whatever the allocator did.
 */
export function markLiveness(nodes: readonly Node[]): void {
  const predecessors = new Map(nodes.map((node): [Node, Node[]] => [node, []]));
  for (const node of nodes) for (const successor of node.successors) predecessors.get(successor)?.push(node);
  // A set visits what is added while it is walked, so this is a queue with no duplicates.
  const pending = new Set(nodes.toReversed());
  for (const node of pending) {
    pending.delete(node);
    const live = new Map<Register, number>();
    for (const { liveIn } of node.successors) for (const [register, size] of liveIn) widen(live, register, size);
    for (let at = node.lines.length - 1; at >= 0; at--) stepBack(node.lines[at], live);
    if ([...live].every(([register, size]) => node.liveIn.get(register) === size)) continue;
    node.liveIn = live;
    for (const predecessor of predecessors.get(node) ?? []) pending.add(predecessor);
  }
}

function widen(live: Map<Register, number>, register: Register, size: number): void {
  if (size > (live.get(register) ?? 0)) live.set(register, size);
}

function stepBack({ form, operands }: Line, live: Map<Register, number>): void {
  if (isDebugInstruction(form)) return;
  const all = operands.filter(isAssigned);
  const [defs, uses] = [all.filter(({ isDef }) => isDef), all.filter(({ isDef, isUndef }) => !isDef && !isUndef)];
  const isIdle = (member: Register): boolean => !live.has(member);
  for (const def of defs) def.endsLife = def.named.register.members.every(isIdle);
  for (const def of defs) for (const member of def.named.register.members) live.delete(member);
  for (const use of uses) {
    const { named } = use;
    // Of several uses only the first is marked: a pass that splits an instruction in two counts on that.
    use.endsLife = named.register.members.every(isIdle);
    for (const member of named.register.members) widen(live, member, named.view.size + (named.view.offset ?? 0));
  }
}

/** Where the condition flags are live, an instruction that was repeated there takes a form that leaves them alone. */
export function spareFlags({ flags }: TargetFacts, nodes: readonly Node[]): void {
  if (flags === undefined) return;
  for (const node of nodes.toReversed()) {
    let isLive = node.successors.some(({ needsFlags }) => needsFlags);
    for (const line of node.lines.toReversed()) {
      const mentions = line.operands.flatMap((one) =>
        !isAssigned(one) && isRegisterOperand(one) && one.physical === flags.register ? [one] : [],
      );
      if (isLive && line.isRepeat && mentions.length > 0) {
        const [opcode, ...inputs] = flags.spared[line.form.opcode];
        line.form = { ...line.form, opcode };
        line.operands = line.operands.filter(isAssigned);
        line.operands.splice(1, 0, ...inputs);
      } else if (mentions.length > 0) isLive = mentions.some(({ isDef, isUndef }) => !isDef && !isUndef);
    }
    node.needsFlags ||= isLive;
  }
}
