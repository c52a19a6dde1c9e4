/** A function's Machine is known only once it is selected. This holds its calls and its assembly to that Machine. */
import { InstructionTrait, type InstructionId, type Machine, NONE, type Problem } from '@placement/contracts';
import { newIntegers, type RegisterId, toIntegers } from '@placement/contracts';
import { ModuleError, type Signature } from '@placement/ir';
import { Access, Kind } from '@placement/machine-ir';
import type { Selection } from './selection.js';
import type { SelectedCode } from './write-problem.js';

const PLAIN: Signature = { parameters: [], results: [], variadic: false };

export function fitToMachine(selection: Selection, selected: SelectedCode, machine: Machine): SelectedCode {
  for (const at of selected.assemblies) refuseReserved(selection, selected, machine, at);
  const isPlain = selected.signature.convention === undefined && selected.foreignCalls.length === 0;
  const plain = isPlain ? undefined : selection.target.calleeMachineFor?.(PLAIN);
  if (plain === undefined) return selected;
  const callees = new Map<InstructionId, Machine | undefined>();
  for (const { at, signature } of selected.foreignCalls)
    callees.set(at, selection.target.calleeMachineFor?.(signature));
  return { ...selected, problem: withCallClobbers(selected, machine, plain, callees) };
}

function refuseReserved(selection: Selection, selected: SelectedCode, machine: Machine, at: InstructionId): void {
  const { problem, anchors } = selected;
  const named = clobbersOf(problem, at);
  for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
    named.push(problem.fixedRegisterOf(at, operand));
  }
  const reserved = named.find((register) => register !== NONE && !machine.registers[register].allocatable);
  if (reserved === undefined) return;
  const reason = `this assembly may not change \`${machine.registers[reserved].name}\`, which the function's frame needs`;
  throw new ModuleError(selection.assembly.module.source, selection.sourcePositionOf(anchors[at]), reason);
}

function clobbersOf(problem: Problem, at: InstructionId): RegisterId[] {
  return Array.from({ length: problem.clobberCount(at) }, (_, index) => problem.clobberOf(at, index));
}

/**
 * To an allocator, a call destroys just what the function itself need not keep. So a call whose callee keeps less also
 * clobbers the difference. One whose callee keeps more is no call to the allocator, and lists all that it destroys.
 */
function withCallClobbers(
  selected: SelectedCode,
  { registers, classes }: Machine,
  plain: Machine,
  callees: ReadonlyMap<InstructionId, Machine | undefined>,
): Problem {
  const { problem } = selected;
  const widest = newIntegers(classes.length);
  for (let value = 0; value < problem.valueCount; value++) {
    widest[problem.classOf(value)] = Math.max(widest[problem.classOf(value)], problem.sizeOf(value));
  }
  // A register that is made of others is clobbered with them, and a callee's Machine may lack it.
  const allocatable = classes.flatMap(({ order }) => order).filter((id) => registers[id].units[0] === id);
  const instructionTraits = problem.columns.instructionTraits.slice();
  const starts = [0];
  const clobbers: RegisterId[] = [];
  for (let at = 0; at < problem.instructionCount; at++) {
    const listed = clobbersOf(problem, at);
    if (problem.instructionIs(at, InstructionTrait.Call)) {
      const callee = callees.get(at) ?? plain;
      const isStrict = mayReturnOtherwise(selected, at);
      const limit = isStrict ? plain : callee;
      const keptOf = (id: RegisterId): number =>
        Math.min(callee.registers[id].savedSize, limit.registers[id].savedSize);
      const isCall = isStrict || allocatable.every((id) => keptOf(id) <= registers[id].savedSize);
      if (!isCall) instructionTraits[at] &= ~InstructionTrait.Call;
      const loaded = literalWritesOf(selected, at);
      for (const id of allocatable) {
        const { savedSize, classId } = registers[id];
        const needed = isCall ? savedSize : Math.max(savedSize, widest[classId]);
        if ((loaded.includes(id) ? 0 : keptOf(id)) < needed && !listed.includes(id)) listed.push(id);
      }
    }
    starts.push(clobbers.push(...listed));
  }
  const [instructionClobberStart, clobberRegister] = [toIntegers(starts), toIntegers(clobbers)];
  return problem.with({ instructionTraits, instructionClobberStart, clobberRegister });
}

/** An unwinder, `longjmp` and a collector know only the plain convention. */
function mayReturnOtherwise({ problem, handlers, returningTwice }: SelectedCode, call: InstructionId): boolean {
  const block = problem.flow.blockOf(call);
  const unwinds = handlers?.pads.has(block) === true && call === problem.terminatorOf(block);
  return unwinds || returningTwice.includes(call) || problem.instructionIs(call, InstructionTrait.Safepoint);
}

/** A call may load a constant argument by itself. */
function literalWritesOf({ lines }: SelectedCode, call: InstructionId): RegisterId[] {
  const written: RegisterId[] = [];
  for (let line = lines[call]; line !== undefined; line = line.next) {
    const { parameters } = line.opcode;
    line.args.forEach(({ kind, id }, index) => {
      if (kind === Kind.Register && parameters[index].access >= Access.Writes) written.push(id);
    });
  }
  return written;
}
