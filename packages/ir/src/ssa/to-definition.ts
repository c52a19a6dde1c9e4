import { NONE } from '@placement/contracts';
import type { Instruction, Phi, Terminator } from '../instructions.js';
import type { Block, FunctionDefinition } from '../module.js';
import { type BlockId, isLocal, type Operand, type SsaOperand } from '../operands.js';
import { conversionOf, isBinary, Op, operatorOf, StepTrait } from './ops.js';
import type { SsaFunction } from './ssa-function.js';
import type { StepId } from './step-table.js';

/** The function as plain objects. Locals and blocks keep their ids, and each block must end in a terminator. */
export function toDefinition(ssa: SsaFunction): FunctionDefinition {
  const definition: FunctionDefinition = {
    ...ssa.header,
    signature: ssa.signature,
    parameters: ssa.parameters.slice(),
    locals: Array.from({ length: ssa.localCount }, (_, local) => ({
      name: ssa.nameOf(local),
      type: ssa.typeOf(local),
      mutable: ssa.isMutable(local),
    })),
    blocks: Array.from({ length: ssa.blockCount }, (_, block) => toBlock(ssa, block)),
    debug: ssa.debug,
  };
  if (ssa.debug === undefined) delete definition.debug;
  return definition;
}

export function toOperand(ssa: SsaFunction, operand: SsaOperand): Operand {
  return isLocal(operand) ? operand : ssa.constantOf(operand);
}

function toBlock(ssa: SsaFunction, block: BlockId): Block {
  const phis: Phi[] = [];
  const instructions: Instruction[] = [];
  const last = ssa.terminatorOf(block);
  for (let step = ssa.firstStep(block); step !== last; step = ssa.next(step)) {
    if (ssa.opOf(step) !== Op.Phi) instructions.push(toInstruction(ssa, step));
    else {
      const [blocks, values] = [ssa.targetsOf(step), operandsOf(ssa, step)];
      phis.push({ kind: 'phi', result: ssa.result(step), blocks, values, position: ssa.positionOf(step) });
    }
  }
  return { name: ssa.blockName(block), phis, instructions, terminator: toTerminator(ssa, last) };
}

function operandsOf(ssa: SsaFunction, step: StepId): Operand[] {
  return ssa.argumentsOf(step).map((operand) => toOperand(ssa, operand));
}

function toInstruction(ssa: SsaFunction, step: StepId): Instruction {
  const op = ssa.opOf(step);
  const result = ssa.result(step);
  const position = ssa.positionOf(step);
  const operands = operandsOf(ssa, step);
  const [first, second, third] = operands;
  const alignment = ssa.hasTrait(step, StepTrait.Unaligned) ? { unaligned: true } : undefined;
  switch (op) {
    case Op.Copy:
      return { kind: 'copy', result, value: first, position };
    case Op.Compare:
      return { kind: 'compare', result, predicate: ssa.predicateOf(step), left: first, right: second, position };
    case Op.Select:
      return { kind: 'select', result, condition: first, whenTrue: second, whenFalse: third, position };
    case Op.Address: {
      const index = ssa.indexOf(step) === NONE ? undefined : second;
      const [scale, offset] = [ssa.scaleOf(step), ssa.offsetOf(step)];
      return { kind: 'address', result, base: first, index, scale, offset, position };
    }
    case Op.Load:
      return { kind: 'load', result, address: first, access: ssa.accessOf(step), position, ...alignment };
    case Op.Store:
      return { kind: 'store', address: first, value: second, access: ssa.accessOf(step), position, ...alignment };
    case Op.AtomicUpdate: {
      const how = { operator: ssa.atomicOperatorOf(step), ordering: ssa.orderingOf(step), ...alignment };
      return { kind: 'atomicUpdate', result, address: first, value: second, position, ...how };
    }
    case Op.CompareExchange: {
      const how = { ordering: ssa.orderingOf(step), ...alignment };
      return {
        kind: 'compareExchange',
        result,
        address: first,
        expected: second,
        replacement: third,
        position,
        ...how,
      };
    }
    case Op.Fence:
      return { kind: 'fence', ordering: ssa.orderingOf(step), position };
    case Op.Reserve:
      return { kind: 'reserve', result, size: ssa.sizeOf(step), align: ssa.alignOf(step), position };
    case Op.Alloca:
      return { kind: 'alloca', result, size: first, align: ssa.alignOf(step), position };
    case Op.Call:
      return {
        kind: 'call',
        results: ssa.resultsOf(step),
        callee: toOperand(ssa, ssa.calleeOf(step)),
        arguments: operands,
        signature: ssa.signatureOf(step),
        tail: ssa.hasTrait(step, StepTrait.Tail),
        returnsTwice: ssa.hasTrait(step, StepTrait.ReturnsTwice),
        position,
        ...(ssa.hasTrait(step, StepTrait.MustTail) && { mustTail: true }),
        ...(ssa.hasTrait(step, StepTrait.Safepoint) && { safepoint: true }),
      };
    case Op.Intrinsic: {
      const results = ssa.resultsOf(step);
      return { kind: 'intrinsic', name: ssa.intrinsicOf(step), results, arguments: operands, position };
    }
    default:
      return isBinary(op)
        ? { kind: 'binary', result, operator: operatorOf(op), left: first, right: second, position }
        : { kind: 'convert', result, conversion: conversionOf(op), value: first, position };
  }
}

function toTerminator(ssa: SsaFunction, step: StepId): Terminator {
  const position = ssa.positionOf(step);
  const operands = operandsOf(ssa, step);
  const targets = ssa.targetsOf(step);
  switch (ssa.opOf(step)) {
    case Op.Jump:
      return { kind: 'jump', target: targets[0], position };
    case Op.Branch: {
      const [whenTrue, whenFalse] = targets;
      const probability = ssa.probabilityOf(step);
      return { kind: 'branch', condition: operands[0], whenTrue, whenFalse, probability, position };
    }
    case Op.Switch: {
      const cases = targets.slice(1).map((target, index) => ({ value: ssa.caseOf(step, index + 1), target }));
      return { kind: 'switch', value: operands[0], cases, otherwise: targets[0], position };
    }
    case Op.IndirectJump:
      return { kind: 'indirectJump', address: operands[0], targets, position };
    case Op.Return:
      return { kind: 'return', values: operands, position };
    default:
      return { kind: 'unreachable', position };
  }
}
