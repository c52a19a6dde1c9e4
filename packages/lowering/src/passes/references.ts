/**
 * Turns the type `ref` into `ptr`, and notes which locals had it, so that later passes and the selectors need not know
 * of collection. A reference changes at each safepoint, which they don't expect of a value in SSA. That is harmless
 * wherever they move or fold a copy, a comparison or an access. All else sees a reference only through `opaque`, which
 * stays in its place and has a value of its own:
 *
 *     %end = address %array + 64      becomes      %now = opaque %array
 *     %done = eq %next, %end                       %end = address %now + 64
 */
import { type Instruction, integer, isLocal, type LocalId, type Operand, type Passed } from '@placement/ir';
import { type Position, replaceOperands, type Signature } from '@placement/ir';
import type { Draft } from './draft.js';
import type { ControlFlow } from './flow/control-flow.js';

const NULL = integer('ptr', 0);

/** Needs SSA, and must run before anything is folded. */
export function isolateReferences(draft: Draft, flow: ControlFlow): void {
  const { locals, references, contents } = draft;
  for (let local = 0; contents.illegalLocal && local < locals.length; local++) {
    if (locals[local].type !== 'ref') continue;
    references.add(local);
    locals[local] = { ...locals[local], type: 'ptr' };
  }
  // No constant of type `ref` is legal.
  if (references.size === 0 && !contents.illegalConstant && !draft.signature.results.some(isReference)) return;

  draft.signature = withPointers(draft.signature);
  const escaping = findEscapingPointers(draft, flow);
  for (const id of flow.order) {
    const block = draft.blocks[id];
    for (const step of [...block.phis, ...block.instructions, block.terminator]) replaceOperands(step, asPointer);
    block.instructions = block.instructions.flatMap((instruction) => isolate(draft, instruction, escaping));
  }
}

function isReference({ type }: Passed): boolean {
  return type === 'ref';
}

function withPointers({ parameters, results, variadic }: Signature): Signature {
  const erase = (passed: Passed): Passed => (isReference(passed) ? { ...passed, type: 'ptr' } : passed);
  return { parameters: parameters.map(erase), results: results.map(erase), variadic };
}

/** The collector would follow an undefined reference, so it is null too. */
function asPointer(operand: Operand): Operand {
  return !isLocal(operand) && operand.type === 'ref' ? NULL : operand;
}

/** The locals that serve as anything but the address of a load or a store. */
function findEscapingPointers(draft: Draft, flow: ControlFlow): Set<Operand> {
  const escaping = new Set<Operand>();
  const escape = (operand: Operand): Operand => {
    escaping.add(operand);
    return operand;
  };
  for (const id of flow.order) {
    const { phis, instructions, terminator } = draft.blocks[id];
    for (const step of [...phis, ...instructions, terminator]) {
      if (step.kind === 'store') escape(step.value);
      else if (step.kind !== 'load') replaceOperands(step, escape);
    }
  }
  return escaping;
}

function isolate(draft: Draft, instruction: Instruction, escaping: ReadonlySet<Operand>): Instruction[] {
  const holdsReference = (operand: Operand): boolean => isLocal(operand) && draft.references.has(operand);
  switch (instruction.kind) {
    case 'call':
      instruction.signature = withPointers(instruction.signature);
      return [instruction];
    case 'copy': {
      // A selector would make the reference another name for a shared constant.
      const { result, value, position } = instruction;
      return [holdsReference(result) && !isLocal(value) ? opaque(result, value, position) : instruction];
    }
    case 'address':
      return escaping.has(instruction.result) ? throughPointers(draft, instruction) : [instruction];
    case 'convert':
    case 'atomicUpdate':
    case 'compareExchange':
      return throughPointers(draft, instruction);
    default:
      return [instruction];
  }
}

/** Has the instruction read and define plain pointers in place of its references. */
function throughPointers(draft: Draft, instruction: Instruction & { result: LocalId }): Instruction[] {
  const { result, position } = instruction;
  const steps: Instruction[] = [];
  replaceOperands(instruction, (operand) => {
    if (!isLocal(operand) || !draft.references.has(operand)) return operand;
    const pointer = draft.addLocal('ptr');
    steps.push(opaque(pointer, operand, position));
    return pointer;
  });
  steps.push(instruction);
  if (!draft.references.has(result)) return steps;
  instruction.result = draft.addLocal('ptr');
  return [...steps, opaque(result, instruction.result, position)];
}

function opaque(result: LocalId, value: Operand, position: Position): Instruction {
  return { kind: 'intrinsic', name: 'opaque', results: [result], arguments: [value], position };
}
