/** Copies blocks deeply. The common kinds are written out: objects from a spread are several times slower to use. */
import { isAtomicAccess } from '@placement/ir';
import type { Block, Instruction, Operand, Phi, Switch, Terminator } from '@placement/ir';
import { passesStructs } from './convention/struct-passing.js';
import { isLegal } from './legalise/legal-types.js';
import { branch, indirectJump, jump, returning, switchOn, unreachable } from './terminators.js';

/** Which of the rarer things the input has, so that the passes for the others need not look. */
export interface Contents {
  /** Only those that no illegal local gives away: where the result has another type, or there is none. */
  illegalConstant: boolean;
  /** A `ref` counts, even once it has become a `ptr`. */
  illegalLocal: boolean;
  mutableLocal: boolean;
  reserves: number;
  byValue: boolean;
  returnsTwice: boolean;
  atomic: boolean;
  inlineMemory: boolean;
  switch: boolean;
  indirectJump: boolean;
}

export function copyBlock(block: Block, contents: Contents): Block {
  const instructions = new Array<Instruction>(block.instructions.length);
  for (let index = 0; index < instructions.length; index++) {
    instructions[index] = copyInstruction(block.instructions[index], contents);
  }
  const phis = new Array<Phi>(block.phis.length);
  for (let index = 0; index < phis.length; index++) phis[index] = copyPhi(block.phis[index]);
  return { name: block.name, phis, instructions, terminator: copyTerminator(block.terminator, contents) };
}

function copyPhi({ result, blocks, values, position }: Phi): Phi {
  return { kind: 'phi', result, blocks: blocks.slice(), values: values.slice(), position };
}

function copyInstruction(step: Instruction, contents: Contents): Instruction {
  const { kind, position } = step;
  switch (kind) {
    case 'load':
      if (isAtomicAccess(step.access)) return copyAtomic(step, contents);
      return { kind, result: step.result, address: step.address, access: step.access, position };
    case 'address':
      return {
        kind,
        result: step.result,
        base: step.base,
        index: step.index,
        scale: step.scale,
        offset: step.offset,
        position,
      };
    case 'compare':
      noteConstant(step.left, contents);
      return { kind, result: step.result, predicate: step.predicate, left: step.left, right: step.right, position };
    case 'store':
      noteConstant(step.value, contents);
      if (isAtomicAccess(step.access)) return copyAtomic(step, contents);
      return { kind, address: step.address, value: step.value, access: step.access, position };
    case 'binary':
      return { kind, result: step.result, operator: step.operator, left: step.left, right: step.right, position };
    case 'convert':
      noteConstant(step.value, contents);
      return { kind, result: step.result, conversion: step.conversion, value: step.value, position };
    case 'call': {
      const { results, callee, signature, tail, returnsTwice } = step;
      contents.returnsTwice ||= returnsTwice;
      contents.byValue ||= passesStructs(signature);
      const inputs = step.arguments.slice();
      for (let index = 0; index < inputs.length; index++) noteConstant(inputs[index], contents);
      if (step.safepoint) return { ...step, results: results.slice(), arguments: inputs, tail: false };
      if (step.mustTail) return { ...step, results: results.slice(), arguments: inputs };
      return { kind, results: results.slice(), callee, arguments: inputs, signature, tail, returnsTwice, position };
    }
    case 'select': {
      const { result, condition, whenTrue, whenFalse } = step;
      return { kind, result, condition, whenTrue, whenFalse, position };
    }
    case 'copy':
      return { kind, result: step.result, value: step.value, position };
    case 'intrinsic':
      contents.inlineMemory ||= step.name === 'memcpy_inline' || step.name === 'memset_inline';
      return { kind, name: step.name, results: step.results.slice(), arguments: step.arguments.slice(), position };
    case 'reserve':
      contents.reserves++;
      return { kind, result: step.result, size: step.size, align: step.align, position };
    case 'atomicUpdate':
    case 'compareExchange':
      return copyAtomic(step, contents);
    default:
      return { ...step };
  }
}

function copyAtomic(step: Instruction, contents: Contents): Instruction {
  contents.atomic = true;
  return { ...step };
}

function noteConstant(operand: Operand, contents: Contents): void {
  if (typeof operand !== 'number' && !isLegal(operand.type)) contents.illegalConstant = true;
}

function copyTerminator(step: Terminator, contents: Contents): Terminator {
  const { kind, position } = step;
  switch (kind) {
    case 'branch':
      return branch(step.condition, step.whenTrue, step.whenFalse, step.probability, position);
    case 'jump':
      return jump(step.target, position);
    case 'return':
      return returning(step.values.slice(), position);
    case 'switch':
      contents.switch = true;
      return switchOn(step.value, step.cases.map(copyCase), step.otherwise, position);
    case 'indirectJump':
      contents.indirectJump = true;
      return indirectJump(step.address, step.targets.slice(), position);
    case 'unreachable':
      return unreachable(position);
  }
}

function copyCase({ value, target }: Switch['cases'][number]): Switch['cases'][number] {
  return { value, target };
}
