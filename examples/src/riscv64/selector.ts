/** One plain pattern for each step. All arithmetic is on 64 bits. */
import { NONE, type ValueId } from '@placement/contracts';
import { bytesOf, isAtomicAccess, isBinary, isLocal, Op, operatorOf, type StepId } from '@placement/ir';
import { type Argument, DESTINATION, memoryAtValue, memoryInFrame, register } from '@placement/machine-ir';
import type { Selection, Selector } from '@placement/select';
import { selectCall, selectEntry, selectReturn } from './calls.js';
import { ZERO } from './machine.js';
import { ADD, ADDRESS, BINARY, BRANCH, LOAD, STORE, UNARY, UNIMP } from './opcodes.js';
import { computed, extended, integerValue, refuse, requireInteger, valueFor } from './values.js';

/** Where the upper bits of the inputs matter, `signed` says how to set them. */
const OPERATORS: Readonly<Record<string, { name: string; signed?: boolean }>> = {
  ...Object.fromEntries(['add', 'sub', 'mul', 'and', 'or', 'xor'].map((name) => [name, { name }])),
  shl: { name: 'sll' },
  lshr: { name: 'srl', signed: false },
  ashr: { name: 'sra', signed: true },
  sdiv: { name: 'div', signed: true },
  udiv: { name: 'divu', signed: false },
  srem: { name: 'rem', signed: true },
  urem: { name: 'remu', signed: false },
};

/** For each predicate: a branch's condition, and two instructions that give it as a value. */
const PREDICATES: Readonly<Record<string, readonly [string, string, string]>> = {
  eq: ['eq', 'xor', 'seqz'],
  ne: ['ne', 'xor', 'snez'],
  slt: ['lt', 'slt', 'snez'],
  sge: ['ge', 'slt', 'seqz'],
  sgt: ['gt', 'sgt', 'snez'],
  sle: ['le', 'sgt', 'seqz'],
  ult: ['ltu', 'sltu', 'snez'],
  uge: ['geu', 'sltu', 'seqz'],
  ugt: ['gtu', 'sgtu', 'snez'],
  ule: ['leu', 'sgtu', 'seqz'],
};

export function selectorFor(selection: Selection): Selector {
  return {
    selectEntry: () => selectEntry(selection),
    selectInstruction: (step) => selectInstruction(selection, step),
    selectTerminator: (step) => selectTerminator(selection, step),
    selectTailCall: () => false,
    selectConstant: (value, constant) => selection.code.copy(value, valueFor(selection, constant)),
  };
}

function selectInstruction(selection: Selection, step: StepId): void {
  const { ssa, code } = selection;
  const op = ssa.opOf(step);
  if (op === Op.Call) return selectCall(selection, step);
  if (op === Op.Store) {
    const stored = valueFor(selection, ssa.storedOf(step));
    code.emit(STORE(bytesOf(ssa.typeOf(ssa.storedOf(step)))), memoryOf(selection, step), stored);
    return;
  }
  if (op === Op.Intrinsic) return selectIntrinsic(selection, step);
  const value = resultOf(selection, step);
  requireInteger(selection, ssa.typeOf(ssa.result(step)));
  code.copy(selection.valueOf(ssa.result(step)), value);
}

/** Lowering divides by a constant with these. */
function selectIntrinsic(selection: Selection, step: StepId): void {
  const { ssa, code } = selection;
  const name = ssa.intrinsicOf(step);
  if (name !== 'smul_wide' && name !== 'umul_wide') refuse(selection, `\`${name}\``);
  const inputs = inputsOf(selection, step, undefined);
  ['mul', name === 'smul_wide' ? 'mulh' : 'mulhu'].forEach((mnemonic, half) => {
    const result = ssa.resultAt(step, half);
    if (selection.isNeeded(result)) code.emit(BINARY(mnemonic), selection.valueOf(result), ...inputs);
  });
}

function resultOf(selection: Selection, step: StepId): ValueId {
  const { ssa } = selection;
  const op = ssa.opOf(step);
  const binary = (name: string, left: ValueId, right: ValueId) => computed(selection, BINARY(name), left, right);
  if (isBinary(op)) {
    const { name, signed } = OPERATORS[operatorOf(op)] ?? refuse(selection, `\`${operatorOf(op)}\``);
    return binary(name, ...inputsOf(selection, step, signed));
  }
  switch (op) {
    case Op.Copy:
    case Op.Trunc:
    case Op.Bitcast:
      return valueFor(selection, ssa.inputOf(step));
    case Op.Zext:
    case Op.Sext:
      return extended(selection, ssa.inputOf(step), op === Op.Sext);
    case Op.Compare: {
      // Sign extension keeps the unsigned order too.
      const inputs = inputsOf(selection, step, true);
      const [, first, second] = PREDICATES[ssa.predicateOf(step)];
      return computed(selection, UNARY(second), binary(first, ...inputs));
    }
    case Op.Select: {
      const [yes, no] = [ssa.whenTrueOf(step), ssa.whenFalseOf(step)].map((input) => valueFor(selection, input));
      const mask = extended(selection, ssa.conditionOf(step), true);
      return binary('xor', no, binary('and', binary('xor', yes, no), mask));
    }
    case Op.Address:
      return addressOf(selection, step);
    case Op.Reserve: {
      const object = selection.frameObjectOf(ssa.result(step));
      if (object === NONE) refuse(selection, 'an alignment above 16');
      return computed(selection, ADDRESS, memoryInFrame(object));
    }
    case Op.Load:
      return computed(selection, LOAD(bytesOf(ssa.typeOf(ssa.result(step)))), memoryOf(selection, step));
    default:
      return refuseOp(selection, op);
  }
}

function selectTerminator(selection: Selection, step: StepId): void {
  const { ssa, code } = selection;
  const op = ssa.opOf(step);
  if (op === Op.Return) return selectReturn(selection, step);
  if (op === Op.Unreachable) return void code.emit(UNIMP);
  if (op !== Op.Branch) refuseOp(selection, op);
  const compare = selection.soleDefinitionAs(Op.Compare, ssa.conditionOf(step));
  if (compare === NONE) {
    code.emit(BRANCH('ne'), extended(selection, ssa.conditionOf(step), false), register(ZERO), DESTINATION);
    return;
  }
  const inputs = inputsOf(selection, compare, true);
  code.emit(BRANCH(PREDICATES[ssa.predicateOf(compare)][0]), ...inputs, DESTINATION);
}

function inputsOf(selection: Selection, step: StepId, signed: boolean | undefined): [ValueId, ValueId] {
  const [left, right] = [selection.ssa.leftOf(step), selection.ssa.rightOf(step)].map((input) =>
    signed === undefined ? valueFor(selection, input) : extended(selection, input, signed),
  );
  return [left, right];
}

function addressOf(selection: Selection, step: StepId): ValueId {
  const { ssa } = selection;
  let sum = valueFor(selection, ssa.baseOf(step));
  if (ssa.offsetOf(step) !== 0) sum = computed(selection, ADD, sum, integerValue(selection, ssa.offsetOf(step)));
  if (ssa.indexOf(step) === NONE) return sum;
  const [index, scale] = [extended(selection, ssa.indexOf(step), true), integerValue(selection, ssa.scaleOf(step))];
  return computed(selection, ADD, sum, computed(selection, BINARY('mul'), index, scale));
}

function memoryOf(selection: Selection, access: StepId): Argument {
  const { ssa } = selection;
  if (isAtomicAccess(ssa.accessOf(access))) refuse(selection, 'an atomic access');
  const address = ssa.addressOf(access);
  const object = isLocal(address) ? selection.frameObjectOf(address) : NONE;
  return object === NONE ? memoryAtValue(valueFor(selection, address)) : memoryInFrame(object);
}

function refuseOp(selection: Selection, op: Op): never {
  return refuse(selection, `\`${Op[op].replace(/\B[A-Z]/g, '_$&').toLowerCase()}\``);
}
