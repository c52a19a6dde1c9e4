/**
 * A parameter that lives over a call gets a callee-saved register, and to move it there at the entry needs the frame.
 * So where a function starts with tests that may leave at once, the parameters arrive again after them, in the same
 * registers, by an instruction with no code. Until then they stay where they came, and the prologue can wait. A plain
 * copy would not do, since allocators coalesce it.
 *
 *     entry:  %p:rdi = parameters       entry:  %p:rdi = parameters
 *             branch %p, work, leave            branch %p, work, leave
 *     work:   call f; call g(%p)        work:   %q:rdi = parameters %p:rdi; call f; call g(%q)
 */
import {
  Constraint,
  InstructionTrait,
  newIntegers,
  NONE,
  type RegisterId,
  Role,
  type ValueId,
} from '@placement/contracts';
import type { BlockId } from '@placement/ir';
import { Base, Exit } from '@placement/machine-ir';
import { Field, OperandField } from './code-buffer.js';
import type { Selection } from './selection.js';
import type { DraftBlock, LateCopy } from './write-problem.js';

/** The tests, and the ways out from them, have no more blocks than this. */
const MOST_BLOCKS = 12;

export function copyParametersLate(selection: Selection, drafts: readonly DraftBlock[]): LateCopy | undefined {
  if (!selection.frame.makesCalls || !selection.lowered.isOptimised || drafts[0].exit !== Exit.Branch) return undefined;
  if (needsFrame(selection, drafts[0])) return undefined;
  const ways = newIntegers(drafts.length);
  for (let block = 0; block < drafts.length; block++) {
    const { edges } = drafts[block];
    for (let index = 0; index < edges.length; index++) ways[edges[index].target]++;
  }
  const early: BlockId[] = [];
  const work = passTests(selection, drafts, ways, early);
  return work === 0 ? undefined : new Copier(selection, drafts).copyAt(work, early, sharedAmong(drafts, ways, early));
}

/** Gives the block after the last test that may leave, or 0. Those before it and their ways out go to `early`. */
function passTests(selection: Selection, drafts: readonly DraftBlock[], ways: Int32Array, early: BlockId[]): BlockId {
  let block = 0;
  while (drafts[block].exit === Exit.Branch && !needsFrame(selection, drafts[block])) {
    const [one, other] = drafts[block].edges;
    const afterOne = waysOutFrom(selection, drafts, one.target);
    const leaving = afterOne ?? waysOutFrom(selection, drafts, other.target);
    const next = afterOne === undefined ? one.target : other.target;
    if (leaving === undefined || ways[next] !== 1 || early.length > MOST_BLOCKS) break;
    early.push(block, ...leaving.filter((each) => !early.includes(each)));
    block = next;
  }
  return block;
}

/** All blocks that control reaches from this one, if they are few and need no frame. */
function waysOutFrom(selection: Selection, drafts: readonly DraftBlock[], first: BlockId): BlockId[] | undefined {
  const blocks = [first];
  for (let index = 0; index < blocks.length; index++) {
    const draft = drafts[blocks[index]];
    if (blocks.length > MOST_BLOCKS || needsFrame(selection, draft)) return undefined;
    for (const { target } of draft.edges) if (!blocks.includes(target)) blocks.push(target);
  }
  return blocks;
}

function needsFrame({ buffer }: Selection, { chain, exit, edges }: DraftBlock): boolean {
  if (exit >= Exit.Away && edges.length > 0) return true;
  for (let index = chain; index !== NONE; index = buffer.records[index * Field.Size + Field.Follower]) {
    if ((buffer.records[index * Field.Size + Field.Traits] & InstructionTrait.Call) !== 0) return true;
    const args = buffer.lines[index]?.args;
    for (let at = 0; args !== undefined && at < args.length; at++) if (args[at].base > Base.Value) return true;
  }
  return false;
}

/** The early blocks that the rest of the function leads to as well. */
function sharedAmong(drafts: readonly DraftBlock[], ways: Int32Array, early: readonly BlockId[]): BlockId[] {
  for (const block of early) for (const { target } of drafts[block].edges) ways[target]--;
  const shared = early.filter((block) => ways[block] > 0);
  for (const block of shared) {
    for (const { target } of drafts[block].edges) if (!shared.includes(target)) shared.push(target);
  }
  return shared;
}

class Copier {
  /** By value: `NONE` for a parameter that may get a copy, then one more than that copy, and 0 for any other. */
  private readonly copies: Int32Array;
  private readonly copied: ValueId[] = [];
  private readonly registers = new Map<ValueId, RegisterId>();

  constructor(
    private readonly selection: Selection,
    private readonly drafts: readonly DraftBlock[],
  ) {
    this.copies = newIntegers(selection.values.count);
  }

  copyAt(work: BlockId, early: readonly BlockId[], shared: readonly BlockId[]): LateCopy | undefined {
    const { selection, drafts, copies, copied } = this;
    const { buffer } = selection;
    buffer.close();
    this.markParameters(drafts[0].chain);
    // A parameter that is read after the calls as well must outlive them itself.
    for (const block of shared) this.visit(drafts[block], false);
    for (let block = 0; block < drafts.length; block++) if (!early.includes(block)) this.visit(drafts[block], true);
    if (copied.length === 0) return undefined;
    buffer.position = buffer.records[drafts[work].chain * Field.Size + Field.Position];
    buffer.begin('parameters');
    for (const value of copied) {
      const register = this.registers.get(value);
      buffer.def(copies[value] - 1, Constraint.Fixed, register).use(value, Constraint.Fixed, register);
    }
    drafts[work].chain = buffer.prependTo(drafts[work].chain);
    return { instruction: buffer.latest, earlyBlocks: early };
  }

  private markParameters(entry: number): void {
    const { buffer, values } = this.selection;
    const { records, operands } = buffer;
    const end = records[(entry + 1) * Field.Size + Field.FirstOperand] * OperandField.Size;
    for (
      let at = records[entry * Field.Size + Field.FirstOperand] * OperandField.Size;
      at < end;
      at += OperandField.Size
    ) {
      const value = operands[at + OperandField.Value];
      const isInRegister = operands[at + OperandField.Constraint] === Constraint.Fixed;
      if (operands[at + OperandField.Role] !== Role.Def || !isInRegister || !values.isPlain(value)) continue;
      this.copies[value] = NONE;
      this.registers.set(value, operands[at + OperandField.Detail]);
    }
  }

  private visit({ chain, edges }: DraftBlock, isLate: boolean): void {
    this.visitChain(chain, isLate);
    for (let index = 0; index < edges.length; index++) {
      const { values } = edges[index];
      this.visitChain(edges[index].chain, isLate);
      for (let at = 0; at < values.length; at++) values[at] = this.read(values[at], isLate);
    }
  }

  private visitChain(chain: number, isLate: boolean): void {
    const { records, operands } = this.selection.buffer;
    for (let index = chain; index !== NONE; index = records[index * Field.Size + Field.Follower]) {
      const end = records[(index + 1) * Field.Size + Field.FirstOperand] * OperandField.Size;
      for (
        let at = records[index * Field.Size + Field.FirstOperand] * OperandField.Size;
        at < end;
        at += OperandField.Size
      ) {
        operands[at + OperandField.Value] = this.read(operands[at + OperandField.Value], isLate);
      }
    }
  }

  /** The value that a block reads in place of this one. */
  private read(given: ValueId, isLate: boolean): ValueId {
    const { copies } = this;
    const { values } = this.selection;
    const value = values.resolved(given);
    if (copies[value] === 0) return given;
    if (!isLate) copies[value] = 0;
    else if (copies[value] === NONE) {
      copies[value] = values.addLike(value) + 1;
      this.copied.push(value);
    }
    return isLate ? copies[value] - 1 : given;
  }
}
