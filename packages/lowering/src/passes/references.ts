/**
 * Turns the type `ref` into `ptr`, and notes which locals had it, so that later passes and the selectors need not know
 * of collection. A reference changes at each safepoint, which they don't expect of a value in SSA. That is harmless
 * wherever they move or fold a copy, a comparison or an access. All else sees a reference only through `opaque`, which
 * stays in its place and has a value of its own:
 *
 *     %end = address %array + 64      becomes      %now = opaque %array
 *     %done = eq %next, %end                       %end = address %now + 64
 */
import { newBytes } from '@placement/contracts';
import { isCall, isConversion, isLocal, Op, StepWriter } from '@placement/ir';
import type { Passed, Signature, SsaFunction, StepId, Type } from '@placement/ir';
import type { Draft } from './draft.js';
import { hasType } from './legalise/legal-types.js';

/** Needs SSA, and must run before anything is folded. */
export function isolateReferences(draft: Draft): void {
  const { ssa, references } = draft;
  if (!draft.hasRareTypes() || !hasType(ssa, isReference)) return;
  for (let local = 0; local < ssa.localCount; local++) {
    if (!isReference(ssa.typeOf(local))) continue;
    references.add(local);
    ssa.setType(local, 'ptr');
  }
  ssa.signature = withPointers(ssa.signature);
  const steps = ssa.allSteps(draft.flow.order);
  const escapes = findEscapingPointers(ssa, steps);
  for (const step of steps) {
    const op = ssa.opOf(step);
    replaceConstants(ssa, step);
    if (isCall(op)) ssa.setSignature(step, withPointers(ssa.signatureOf(step)));
    else if (op === Op.Copy && references.has(ssa.result(step)) && !isLocal(ssa.inputOf(step))) {
      // A selector would make the reference another name for a shared constant.
      new StepWriter(ssa).replacing(step).opaque(ssa.result(step), ssa.inputOf(step));
    } else if (op === Op.Address ? escapes[ssa.result(step)] === 1 : readsBits(op)) throughPointers(draft, step);
  }
}

function isReference(type: Type): boolean {
  return type === 'ref';
}

function readsBits(op: Op): boolean {
  return isConversion(op) || op === Op.AtomicUpdate || op === Op.CompareExchange;
}

function withPointers(signature: Signature): Signature {
  const erase = (passed: Passed): Passed => (isReference(passed.type) ? { ...passed, type: 'ptr' } : passed);
  return { ...signature, parameters: signature.parameters.map(erase), results: signature.results.map(erase) };
}

/** The collector would follow an undefined reference, so it is null too. */
function replaceConstants(ssa: SsaFunction, step: StepId): void {
  for (let index = 0; index < ssa.operandCount(step); index++) {
    if (isReference(ssa.typeOf(ssa.operand(step, index)))) ssa.setOperand(step, index, ssa.integer('ptr', 0));
  }
}

/** By local: 1 if it serves as anything but the address of a load or a store. */
function findEscapingPointers(ssa: SsaFunction, steps: readonly StepId[]): Uint8Array {
  const escapes = newBytes(ssa.localCount);
  for (const step of steps) {
    const isAccess = ssa.opOf(step) === Op.Load || ssa.opOf(step) === Op.Store;
    for (let index = isAccess ? 1 : 0; index < ssa.operandCount(step); index++) {
      if (isLocal(ssa.operand(step, index))) escapes[ssa.operand(step, index)] = 1;
    }
  }
  return escapes;
}

/** Has the instruction read and define plain pointers in place of its references. */
function throughPointers({ ssa, references }: Draft, step: StepId): void {
  const writer = new StepWriter(ssa).before(step);
  for (let index = 0; index < ssa.operandCount(step); index++) {
    const operand = ssa.operand(step, index);
    if (!isLocal(operand) || !references.has(operand)) continue;
    ssa.setOperand(step, index, writer.intrinsic('opaque', [operand], ['ptr'])[0]);
  }
  const result = ssa.result(step);
  if (!references.has(result)) return;
  ssa.setResult(step, 0, ssa.addLocal('ptr'));
  writer.after(step).opaque(result, ssa.result(step));
}
