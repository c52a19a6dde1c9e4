/** The typing rule of each step. Each notes its uses before its defs, as it reads before it writes. */
import { NONE } from '@placement/contracts';
import { type Access, CANARY, type Conversion, isAtomicAccess, isForFloats } from '../instructions.js';
import {
  INTRINSICS,
  type IntrinsicName,
  isLaneWise,
  isTypeFamily,
  type TypeFamily,
  typeOfPattern,
} from '../intrinsics.js';
import { isLocal, type SsaOperand } from '../operands.js';
import type { Passed, Signature } from '../signature.js';
import { conversionOf, isBinary, isTerminator, Op, operatorOf } from '../ssa/ops.js';
import type { StepId } from '../ssa/step-table.js';
import { holds, LARGEST_BY_VALUE, sizeOf, type StructType } from '../structs.js';
import { bitsOf, isFloat, isInteger, isVector, laneCountOf, laneTypeOf, type Type, withLanesOf } from '../types.js';
import { counted } from '../wording.js';
import { checkAssembly, checkNamedRegister } from './check-assembly.js';
import { checkLandingPad, checkTypeId } from './check-exceptions.js';
import { checkShuffle, checkTargetIntrinsic } from './check-vectors.js';
import type { FunctionChecker } from './function-checker.js';
import { ALIGNMENT_RULE, isAlignment } from './ranges.js';

export function checkStep(checker: FunctionChecker, step: StepId): void {
  const { ssa } = checker;
  const op = ssa.opOf(step);
  const result = ssa.result(step);
  if (isTerminator(op) && ssa.next(step) !== NONE) checker.fail('a terminator must end its block');
  switch (op) {
    case Op.Address:
      useAsAddress(checker, ssa.baseOf(step));
      if (ssa.indexOf(step) !== NONE) checker.useAs(ssa.indexOf(step), 'i64');
      return checker.defineAs(result, 'ptr');
    case Op.Load: {
      const access = ssa.accessOf(step);
      if (access === 'release' || access === 'acq_rel') checker.fail('a load cannot release');
      useAsAddress(checker, ssa.addressOf(step));
      return checkAccess(checker, access, checker.define(result));
    }
    case Op.Store: {
      const access = ssa.accessOf(step);
      if (access === 'acquire' || access === 'acq_rel') checker.fail('a store cannot acquire');
      useAsAddress(checker, ssa.addressOf(step));
      return checkAccess(checker, access, checker.use(ssa.storedOf(step)));
    }
    case Op.Compare: {
      const type = useAlike(checker, ssa.leftOf(step), ssa.rightOf(step));
      const predicate = ssa.predicateOf(step);
      if (isFloat(laneTypeOf(type)) !== isForFloats(predicate)) refuse(checker, predicate, type);
      if (type === 'ref' && predicate !== 'eq' && predicate !== 'ne') refuse(checker, predicate, type);
      return checker.defineAs(result, withLanesOf(type, 'i1'));
    }
    case Op.Call:
    case Op.Invoke:
      return checkCall(checker, step);
    case Op.Select: {
      const condition = checker.use(ssa.conditionOf(step));
      const type = useAlike(checker, ssa.whenTrueOf(step), ssa.whenFalseOf(step));
      const wanted = condition === 'i1' ? 'i1' : withLanesOf(type, 'i1');
      if (condition !== wanted) checker.mismatch(ssa.conditionOf(step), wanted);
      return checker.defineAs(result, type);
    }
    case Op.Shuffle:
      return checkShuffle(checker, step);
    case Op.TargetIntrinsic:
      return checkTargetIntrinsic(checker, step);
    case Op.Vector:
      return checker.fail('only lowering makes a step on vector registers');
    case Op.Copy:
      return checker.defineAs(result, checker.use(ssa.inputOf(step)));
    case Op.Intrinsic:
      return checkIntrinsic(checker, step);
    case Op.Reserve:
    case Op.Alloca:
      if (op === Op.Alloca) checker.useAs(ssa.inputOf(step), 'i64');
      else if (ssa.nearCanaryOf(step) > CANARY) checker.fail(`\`near_canary\` is at most ${CANARY - 1}`);
      if (!isAlignment(ssa.alignOf(step))) checker.fail(ALIGNMENT_RULE);
      return checker.defineAs(result, 'ptr');
    case Op.AtomicUpdate:
    case Op.CompareExchange:
      return checkAtomic(checker, step);
    case Op.Branch:
      return checker.useAs(ssa.conditionOf(step), 'i1');
    case Op.Return:
      return usePassed(checker, step, ssa.signature.results, 'result');
    case Op.Switch:
      return checkSwitch(checker, step);
    case Op.IndirectJump:
      return checker.useAs(ssa.addressOf(step), 'ptr');
    case Op.Assembly:
    case Op.AssemblyJump:
      return checkAssembly(checker, step);
    case Op.ReadRegister:
    case Op.WriteRegister:
      return checkNamedRegister(checker, step);
    case Op.LandingPad:
      return checkLandingPad(checker, step);
    case Op.Resume:
      return checker.useAs(ssa.inputOf(step), 'ptr');
    case Op.Phi:
      return checker.fail('the phis of a block must come first');
    case Op.Fence:
    case Op.Jump:
    case Op.Unreachable:
      return;
    default:
      return isBinary(op) ? checkBinary(checker, step, op) : checkConversion(checker, step, op);
  }
}

function checkAccess(checker: FunctionChecker, access: Access, type: Type): void {
  if (isAtomicAccess(access) && isVector(type)) checker.fail(`an access to ${type} cannot be atomic`);
}

function checkBinary(checker: FunctionChecker, step: StepId, op: Op): void {
  const { ssa } = checker;
  const type = useAlike(checker, ssa.leftOf(step), ssa.rightOf(step));
  checkOperator(checker, operatorOf(op), type);
  checker.defineAs(ssa.result(step), type);
}

function checkConversion(checker: FunctionChecker, step: StepId, op: Op): void {
  const from = checker.use(checker.ssa.inputOf(step));
  const to = checker.define(checker.ssa.result(step));
  if (!converts(conversionOf(op), from, to)) checker.fail(`\`${conversionOf(op)}\` cannot turn ${from} into ${to}`);
}

function checkAtomic(checker: FunctionChecker, step: StepId): void {
  const { ssa } = checker;
  checker.useAs(ssa.addressOf(step), 'ptr');
  const type = checker.use(ssa.storedOf(step));
  checkAccess(checker, ssa.orderingOf(step), type);
  if (ssa.opOf(step) === Op.CompareExchange) checker.useAs(ssa.replacementOf(step), type);
  else if (ssa.atomicOperatorOf(step) !== 'xchg') checkOperator(checker, ssa.atomicOperatorOf(step), type);
  checker.defineAs(ssa.result(step), type);
}

export function checkSignature(checker: FunctionChecker, { parameters, results }: Signature): void {
  for (let index = 0; index < parameters.length; index++) {
    const { type, passing } = parameters[index];
    if (passing.kind === 'direct') continue;
    if (passing.kind === 'byValue') checkByValue(checker, passing.struct);
    if ('align' in passing && !isAlignment(passing.align)) checker.fail(ALIGNMENT_RULE);
    if (passing.kind === 'group') {
      const rest = parameters.slice(index + 1, index + passing.count);
      if (rest.length === passing.count - 1 && rest.every((part) => part.passing.kind === 'direct')) continue;
      checker.fail(
        `parameter ${index + 1} starts a group, so ${counted(passing.count - 1, 'direct parameter')} must follow`,
      );
    }
    if (passing.kind === 'extended' ? isInteger(type) : type === 'ptr') continue;
    checker.fail(`parameter ${index + 1} has type ${type}, which cannot be passed in that way`);
  }
  for (let index = 0; index < results.length; index++) {
    const { type, passing } = results[index];
    if (passing.kind === 'direct' || (passing.kind === 'extended' && isInteger(type))) continue;
    if (passing.kind !== 'byValue' || type !== 'ptr')
      checker.fail(`a result of type ${type} cannot be passed in that way`);
    if (results.length > 1) checker.fail('a struct that is returned by value must be the only result');
    checkByValue(checker, passing.struct);
  }
}

function checkByValue(checker: FunctionChecker, struct: StructType): void {
  if (holds(struct, (type) => type === 'ref'))
    checker.fail('a struct that holds a ref cannot go by value: no stack map lists its copy');
  if (holds(struct, (type) => isVector(type) && bitsOf(type) !== 64 && bitsOf(type) !== 128)) {
    checker.fail('each vector in a struct that goes by value has 8 or 16 bytes');
  }
  if (sizeOf(struct) > LARGEST_BY_VALUE) checker.fail(`a struct by value takes at most ${LARGEST_BY_VALUE} bytes`);
  const names = new Set(struct.fields.map(({ name }) => name));
  if (names.size < struct.fields.length) checker.fail('two fields of a struct have one name');
}

/** A reference is the address of its object. */
function useAsAddress(checker: FunctionChecker, operand: SsaOperand): void {
  const type = checker.use(operand);
  if (type !== 'ptr' && (type !== 'ref' || !isLocal(operand))) checker.mismatch(operand, 'ptr');
}

function useAlike(checker: FunctionChecker, first: SsaOperand, second: SsaOperand): Type {
  const type = checker.use(first);
  checker.useAs(second, type);
  return type;
}

function usePassed(checker: FunctionChecker, step: StepId, passed: readonly Passed[], noun: string): void {
  checkCount(checker, checker.ssa.argumentCount(step), passed.length, noun);
  for (let index = 0; index < passed.length; index++)
    checker.useAs(checker.ssa.operand(step, index), passed[index].type);
}

export function checkCount(checker: FunctionChecker, given: number, wanted: number, noun: string): void {
  if (given !== wanted)
    checker.fail(`the signature has ${counted(wanted, noun)}, but here there ${given === 1 ? 'is' : 'are'} ${given}`);
}

function checkOperator(checker: FunctionChecker, operator: string, type: Type): void {
  const lane = laneTypeOf(type);
  if (!(isForFloats(operator) ? isFloat(lane) : isInteger(lane))) refuse(checker, operator, type);
}

function refuse(checker: FunctionChecker, operation: string, type: Type): never {
  return checker.fail(
    `\`${operation}\` does not work on ${type}${type === 'ptr' ? '; use `address`, or `bitcast` to i64' : ''}`,
  );
}

function converts(conversion: Conversion, from: Type, to: Type): boolean {
  if (conversion !== 'bitcast' && isVector(from) && isVector(to)) {
    return laneCountOf(from) === laneCountOf(to) && converts(conversion, laneTypeOf(from), laneTypeOf(to));
  }
  switch (conversion) {
    case 'zext':
    case 'sext':
      return isInteger(from) && isInteger(to) && bitsOf(from) < bitsOf(to);
    case 'trunc':
      return isInteger(from) && isInteger(to) && bitsOf(from) > bitsOf(to);
    case 'bitcast':
      return bitsOf(from) === bitsOf(to) && !(isVector(from) ? to === 'ref' : isVector(to) && from === 'ref');
    case 'fptrunc':
      return isFloat(from) && isFloat(to) && bitsOf(from) > bitsOf(to);
    case 'fpext':
      return isFloat(from) && isFloat(to) && bitsOf(from) < bitsOf(to);
    case 'fptosi':
    case 'fptoui':
      return isFloat(from) && isInteger(to);
    case 'sitofp':
    case 'uitofp':
      return isInteger(from) && isFloat(to);
  }
}

/** C lets a call's signature differ from its callee's, so only the call's own is checked. */
function checkCall(checker: FunctionChecker, call: StepId): void {
  const { ssa } = checker;
  const signature = ssa.signatureOf(call);
  const { parameters, results } = signature;
  checkSignature(checker, signature);
  checker.useAs(ssa.calleeOf(call), 'ptr');
  usePassed(checker, call, parameters, 'parameter');
  checkCount(checker, ssa.resultCount(call), results.length, 'result');
  if (ssa.opOf(call) === Op.Invoke) checker.block = checker.normalEdgeOf(checker.block);
  for (let index = 0; index < results.length; index++) checker.defineAs(ssa.resultAt(call, index), results[index].type);
}

function checkPrefetch(checker: FunctionChecker, step: StepId): void {
  const [writes, locality] = [1, 2].map(
    (index) => checker.ssa.unsignedOf(checker.ssa.operand(step, index)) ?? Infinity,
  );
  if (writes > 1 || locality > 3) checker.fail('`prefetch` needs two constants: 0 or 1, and then 0 to 3');
}

function checkIntrinsic(checker: FunctionChecker, step: StepId): void {
  const { ssa } = checker;
  const name = ssa.intrinsicOf(step);
  const { parameters, results } = INTRINSICS[name];
  checkCount(checker, ssa.operandCount(step), parameters.length, 'operand');
  checkCount(checker, ssa.resultCount(step), results.length, 'result');
  if (name === 'coded_trap' && isLocal(ssa.operand(step, 0))) checker.fail('`coded_trap` needs a constant');
  if (name === 'prefetch') checkPrefetch(checker, step);
  if (name === 'type_id') checkTypeId(checker, step);
  let familyType: Type | undefined;
  for (let index = 0; index < parameters.length; index++) {
    const pattern = parameters[index];
    const operand = ssa.operand(step, index);
    if (name === 'thread_local_address') checkThreadLocal(checker, operand);
    else if (familyType === undefined && isTypeFamily(pattern)) {
      familyType = checker.use(operand);
      if (!suits(name, pattern, familyType)) refuse(checker, name, familyType);
    } else checker.useAs(operand, typeOfPattern(pattern, familyType ?? 'i64'));
  }
  for (let index = 0; index < results.length; index++) {
    checker.defineAs(ssa.resultAt(step, index), typeOfPattern(results[index], familyType ?? 'i64'));
  }
}

function suits(name: IntrinsicName, family: TypeFamily, type: Type): boolean {
  if (family === 'any') return true;
  if (family === 'vector') return isVector(type);
  const isReduction = family === 'ints' || family === 'floats';
  if (isVector(type) ? !isReduction && !isLaneWise(name) : isReduction) return false;
  const lane = laneTypeOf(type);
  if (family === 'float' || family === 'floats') return isFloat(lane);
  return isInteger(lane) && (name !== 'bswap' || bitsOf(lane) % 16 === 0);
}

function checkThreadLocal(checker: FunctionChecker, operand: SsaOperand): void {
  const { ssa, symbols, step } = checker;
  const constant = isLocal(operand) ? undefined : ssa.constantOf(operand);
  if (constant?.kind === 'symbol' && symbols.isThreadLocal(constant.symbol, ssa.positionOf(step))) return;
  checker.fail('`thread_local_address` needs a thread-local symbol');
}

function checkSwitch(checker: FunctionChecker, step: StepId): void {
  const { ssa } = checker;
  const type = checker.use(ssa.inputOf(step));
  if (!isInteger(type)) refuse(checker, 'switch', type);
  const seen = new Set<SsaOperand>();
  for (let index = 1; index < ssa.operandCount(step); index++) {
    const value = ssa.operand(step, index);
    if (ssa.integerOf(value) === undefined) checker.fail(`the case ${checker.spell(value)} is no integer constant`);
    checker.useAs(value, type);
    if (seen.has(value)) checker.fail(`the case ${ssa.caseOf(step, index)} stands twice`);
    seen.add(value);
  }
}
