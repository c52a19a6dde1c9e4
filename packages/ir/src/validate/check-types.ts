/** The typing rule of each instruction. Each notes its uses before its defs, as it reads before it writes. */
import type { Call, Conversion, Instruction, Intrinsic, Switch, Terminator } from '../instructions.js';
import { isForFloats } from '../instructions.js';
import { INTRINSICS, isTypeFamily } from '../intrinsics.js';
import type { Operand } from '../operands.js';
import type { Passed, Signature } from '../signature.js';
import { holdsReference, LARGEST_BY_VALUE, sizeOf, type StructType } from '../structs.js';
import { bitsOf, isFloat, isInteger, type Type } from '../types.js';
import { counted } from '../wording.js';
import type { FunctionChecker } from './function-checker.js';

export function checkInstruction(checker: FunctionChecker, instruction: Instruction): void {
  switch (instruction.kind) {
    case 'address':
      useAsAddress(checker, instruction.base);
      if (instruction.index !== undefined) checker.useAs(instruction.index, 'i64');
      return checker.defineAs(instruction.result, 'ptr');
    case 'load':
      if (instruction.access === 'release' || instruction.access === 'acq_rel') checker.fail('a load cannot release');
      useAsAddress(checker, instruction.address);
      checker.define(instruction.result);
      return;
    case 'compare': {
      const type = useAlike(checker, instruction.left, instruction.right);
      if (isFloat(type) !== isForFloats(instruction.predicate)) refuse(checker, instruction.predicate, type);
      if (type === 'ref' && !['eq', 'ne'].includes(instruction.predicate)) refuse(checker, instruction.predicate, type);
      return checker.defineAs(instruction.result, 'i1');
    }
    case 'binary': {
      const type = useAlike(checker, instruction.left, instruction.right);
      checkOperator(checker, instruction.operator, type);
      return checker.defineAs(instruction.result, type);
    }
    case 'store':
      if (instruction.access === 'acquire' || instruction.access === 'acq_rel') checker.fail('a store cannot acquire');
      useAsAddress(checker, instruction.address);
      checker.use(instruction.value);
      return;
    case 'call':
      return checkCall(checker, instruction);
    case 'convert': {
      const from = checker.use(instruction.value);
      const to = checker.define(instruction.result);
      if (converts(instruction.conversion, from, to)) return;
      return checker.fail(`\`${instruction.conversion}\` cannot turn ${from} into ${to}`);
    }
    case 'select':
      checker.useAs(instruction.condition, 'i1');
      return checker.defineAs(instruction.result, useAlike(checker, instruction.whenTrue, instruction.whenFalse));
    case 'copy':
      return checker.defineAs(instruction.result, checker.use(instruction.value));
    case 'intrinsic':
      return checkIntrinsic(checker, instruction);
    case 'reserve':
      return checker.defineAs(instruction.result, 'ptr');
    case 'alloca':
      checker.useAs(instruction.size, 'i64');
      return checker.defineAs(instruction.result, 'ptr');
    case 'atomicUpdate': {
      checker.useAs(instruction.address, 'ptr');
      const type = checker.use(instruction.value);
      if (instruction.operator !== 'xchg') checkOperator(checker, instruction.operator, type);
      return checker.defineAs(instruction.result, type);
    }
    case 'compareExchange':
      checker.useAs(instruction.address, 'ptr');
      return checker.defineAs(instruction.result, useAlike(checker, instruction.expected, instruction.replacement));
    case 'fence':
      return;
  }
}

export function checkTerminator(checker: FunctionChecker, terminator: Terminator): void {
  switch (terminator.kind) {
    case 'branch':
      return checker.useAs(terminator.condition, 'i1');
    case 'return':
      return usePassed(checker, terminator.values, checker.definition.signature.results, 'result');
    case 'switch':
      return checkSwitch(checker, terminator);
    case 'indirectJump':
      return checker.useAs(terminator.address, 'ptr');
    case 'jump':
    case 'unreachable':
      return;
  }
}

export function checkSignature(checker: FunctionChecker, { parameters, results }: Signature): void {
  for (let index = 0; index < parameters.length; index++) {
    const { type, passing } = parameters[index];
    if (passing.kind === 'direct') continue;
    if (passing.kind === 'byValue') checkByValue(checker, passing.struct);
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
  for (const { type, passing } of results) {
    if (passing.kind === 'direct' || (passing.kind === 'extended' && isInteger(type))) continue;
    if (passing.kind !== 'byValue' || type !== 'ptr')
      checker.fail(`a result of type ${type} cannot be passed in that way`);
    if (results.length > 1) checker.fail('a struct that is returned by value must be the only result');
    checkByValue(checker, passing.struct);
  }
}

function checkByValue(checker: FunctionChecker, struct: StructType): void {
  if (holdsReference(struct)) checker.fail('a struct that holds a ref cannot go by value: no stack map lists its copy');
  if (sizeOf(struct) > LARGEST_BY_VALUE) checker.fail(`a struct by value takes at most ${LARGEST_BY_VALUE} bytes`);
  const names = new Set(struct.fields.map(({ name }) => name));
  if (names.size < struct.fields.length) checker.fail('two fields of a struct have one name');
}

/** A reference is the address of its object. */
function useAsAddress(checker: FunctionChecker, operand: Operand): void {
  const type = checker.use(operand);
  if (type !== 'ptr' && (type !== 'ref' || typeof operand !== 'number')) checker.mismatch(operand, 'ptr');
}

function useAlike(checker: FunctionChecker, first: Operand, second: Operand): Type {
  const type = checker.use(first);
  checker.useAs(second, type);
  return type;
}

function usePassed(checker: FunctionChecker, operands: Operand[], passed: readonly Passed[], noun: string): void {
  checkCount(checker, operands.length, passed.length, noun);
  for (let index = 0; index < operands.length; index++) checker.useAs(operands[index], passed[index].type);
}

export function checkCount(checker: FunctionChecker, given: number, wanted: number, noun: string): void {
  if (given !== wanted)
    checker.fail(`the signature has ${counted(wanted, noun)}, but here there ${given === 1 ? 'is' : 'are'} ${given}`);
}

function checkOperator(checker: FunctionChecker, operator: string, type: Type): void {
  if (!(isForFloats(operator) ? isFloat(type) : isInteger(type))) refuse(checker, operator, type);
}

function refuse(checker: FunctionChecker, operation: string, type: Type): never {
  return checker.fail(
    `\`${operation}\` does not work on ${type}${type === 'ptr' ? '; use `address`, or `bitcast` to i64' : ''}`,
  );
}

function converts(conversion: Conversion, from: Type, to: Type): boolean {
  switch (conversion) {
    case 'zext':
    case 'sext':
      return isInteger(from) && isInteger(to) && bitsOf(from) < bitsOf(to);
    case 'trunc':
      return isInteger(from) && isInteger(to) && bitsOf(from) > bitsOf(to);
    case 'bitcast':
      return bitsOf(from) === bitsOf(to);
    case 'fptrunc':
      return from === 'f64' && to === 'f32';
    case 'fpext':
      return from === 'f32' && to === 'f64';
    case 'fptosi':
    case 'fptoui':
      return isFloat(from) && isInteger(to);
    case 'sitofp':
    case 'uitofp':
      return isInteger(from) && isFloat(to);
  }
}

/** C lets a call's signature differ from its callee's, so only the call's own is checked. */
function checkCall(checker: FunctionChecker, { callee, signature, results, arguments: operands }: Call): void {
  checkSignature(checker, signature);
  checker.useAs(callee, 'ptr');
  usePassed(checker, operands, signature.parameters, 'parameter');
  checkCount(checker, results.length, signature.results.length, 'result');
  for (let index = 0; index < results.length; index++) checker.defineAs(results[index], signature.results[index].type);
}

function checkIntrinsic(checker: FunctionChecker, { name, results, arguments: operands }: Intrinsic): void {
  const shape = INTRINSICS[name];
  checkCount(checker, operands.length, shape.parameters.length, 'operand');
  checkCount(checker, results.length, shape.results.length, 'result');
  if (name === 'coded_trap' && typeof operands[0] === 'number') checker.fail('`coded_trap` needs a constant');
  let familyType: Type | undefined;
  for (let index = 0; index < operands.length; index++) {
    const pattern = shape.parameters[index];
    if (name === 'thread_local_address') checkThreadLocal(checker, operands[index]);
    else if (!isTypeFamily(pattern)) checker.useAs(operands[index], pattern);
    else if (familyType !== undefined) checker.useAs(operands[index], familyType);
    else {
      familyType = checker.use(operands[index]);
      const suits = pattern === 'any' || (pattern === 'int' ? isInteger(familyType) : isFloat(familyType));
      if (!suits || (name === 'bswap' && bitsOf(familyType) % 16 !== 0)) refuse(checker, name, familyType);
    }
  }
  for (let index = 0; index < results.length; index++) {
    const pattern = shape.results[index];
    checker.defineAs(results[index], isTypeFamily(pattern) ? (familyType ?? 'i64') : pattern);
  }
}

function checkThreadLocal(checker: FunctionChecker, operand: Operand): void {
  const isSymbol = typeof operand !== 'number' && operand.kind === 'symbol';
  if (isSymbol && checker.symbols.isThreadLocal(operand.symbol, checker.position)) return;
  checker.fail('`thread_local_address` needs a thread-local symbol');
}

function checkSwitch(checker: FunctionChecker, { value, cases }: Switch): void {
  const type = checker.use(value);
  if (!isInteger(type)) refuse(checker, 'switch', type);
  const seen = new Set<bigint>();
  for (const entry of cases) {
    checker.symbols.checkConstant({ kind: 'integer', type, value: entry.value }, checker.position);
    if (seen.has(entry.value)) checker.fail(`the case ${entry.value} stands twice`);
    seen.add(entry.value);
  }
}
