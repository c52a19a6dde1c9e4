import { type Fields, optional } from '../fields.js';
import type { Access, AtomicOperator, BinaryOperator, Conversion, Instruction } from '../instructions.js';
import { isForFloats, OPERATORS, type Ordering } from '../instructions.js';
import { type Predicate, PREDICATES } from '../predicates.js';
import { INTRINSICS, type IntrinsicName, typesOf } from '../intrinsics.js';
import type { LocalId } from '../operands.js';
import type { Passed } from '../signature.js';
import type { Position } from '../source.js';
import { DEFAULT_STACK_ALIGNMENT, RETURNS_TWICE } from '../symbols.js';
import {
  isFloat,
  isVector,
  laneCountOf,
  laneTypeOf,
  type Type,
  vectorType,
  type VectorType,
  withLanesOf,
} from '../types.js';
import { counted } from '../wording.js';
import { type AssemblyOptions, type GivenOperand, writeAssembly } from './assembly.js';
import type { BlockWriter, Label, Without } from './block-writer.js';
import { PRINTF_FAMILY, typesReadBy } from './printf-format.js';
import {
  type Callee,
  commonType,
  type Input,
  isValue,
  type LocalValue,
  passedAs,
  type Value,
  type Variable,
} from './values.js';

/** What a builder's `address` adds to a pointer: `index * scale + offset`. */
export interface AddressTerms {
  index?: Input;
  scale?: number;
  offset?: number;
}

/** How a builder's `call` differs from a plain one. `tail`, `safepoint` and `untracked` are as in a `Call`. */
export interface CallOptions {
  tail?: boolean;
  safepoint?: boolean;
  untracked?: boolean;
  /** The landing pad for an exception that leaves the callee. Within `try` and `withCleanup`, theirs by default. */
  unwind?: Label;
}

const ADDRESS_TERMS: Fields<AddressTerms> = {
  index: optional('object', 'integer', 'bigint', 'boolean'),
  scale: optional('integer'),
  offset: optional('integer'),
};
const CALL_OPTIONS: Fields<CallOptions> = {
  tail: optional('boolean'),
  safepoint: optional('boolean'),
  untracked: optional('boolean'),
  unwind: optional('object'),
};
const INTRINSIC_NAMES = Object.keys(INTRINSICS);

/** The straight-line half of a `FunctionBuilder`. Each method appends one instruction and gives its result. */
export class InstructionBuilder {
  /** @internal */
  constructor(
    /** @internal */
    protected readonly writer: BlockWriter,
  ) {}

  /** Says where in the module's source the instructions from here on come from. */
  at(position: Position): this {
    if (!Number.isSafeInteger(position)) this.writer.check.expected('an offset in the source', position);
    this.writer.position = position;
    this.writer.isPlaced = true;
    this.writer.onPosition?.(position);
    return this;
  }

  /** Names a result, for `.pir` text, errors and the table of homes. */
  named(name: string, value: LocalValue): LocalValue {
    this.writer.rename(value, name);
    return value;
  }

  /** A mutable local. Without an initial value it must be assigned on each path to a use. */
  variable(name: string, type: Type, initial?: Input): Variable {
    const variable = this.writer.variable(type, name);
    if (initial !== undefined) this.assign(variable, initial);
    return variable;
  }

  assign(variable: Variable, input: Input): void {
    const result = this.writer.localOf(variable);
    this.writer.append({ kind: 'copy', result, value: this.writer.operand(input, variable.type) });
  }

  /** What the input holds now, which later assignments leave alone. */
  copy(input: Input, type = commonType(input)): LocalValue {
    const value = this.writer.operand(input, type);
    return this.emit(type, { kind: 'copy', value });
  }

  binary(operator: BinaryOperator, first: Input, second: Input): LocalValue {
    const type = typeFor(this.writer.check.oneOf('an operator', operator, OPERATORS), first, second);
    const [left, right] = [first, second].map((input) => this.writer.operand(input, type));
    return this.emit(type, { kind: 'binary', operator, left, right });
  }

  /** Of integers or floats, as `sub` and `mul` are too. */
  add(left: Input, right: Input): LocalValue {
    return this.binary(this.hasFloats(left, right) ? 'fadd' : 'add', left, right);
  }

  sub(left: Input, right: Input): LocalValue {
    return this.binary(this.hasFloats(left, right) ? 'fsub' : 'sub', left, right);
  }

  mul(left: Input, right: Input): LocalValue {
    return this.binary(this.hasFloats(left, right) ? 'fmul' : 'mul', left, right);
  }

  /** Gives an `i1`, or a vector of them. */
  compare(predicate: Predicate, first: Input, second: Input): LocalValue {
    const type = typeFor(this.writer.check.oneOf('a predicate', predicate, PREDICATES), first, second);
    const [left, right] = [first, second].map((input) => this.writer.operand(input, type));
    return this.emit(withLanesOf(type, 'i1'), { kind: 'compare', predicate, left, right });
  }

  /** Gives `first` if the test holds, and else `second`. Both are computed. */
  select(test: Input, first: Input, second: Input): LocalValue {
    const type = commonType(first, second);
    const condition = this.writer.operand(test, isValue(test) ? withLanesOf(this.writer.value(test).type, 'i1') : 'i1');
    const [whenTrue, whenFalse] = [first, second].map((input) => this.writer.operand(input, type));
    return this.emit(type, { kind: 'select', condition, whenTrue, whenFalse });
  }

  convert(conversion: Conversion, input: Value, type: Type): LocalValue {
    const value = this.writer.operand(input);
    return this.emit(type, { kind: 'convert', conversion, value });
  }

  /** The lanes of `second` are counted on from those of `first`. `ANY_LANE` leaves a lane undefined. */
  shuffle(first: Value, second: Input, given: readonly number[]): LocalValue {
    const { writer } = this;
    const { type } = writer.value(first);
    if (!isVector(type)) return writer.fail(`\`shuffle\` does not work on ${type}`);
    const [left, right] = [first, second].map((input) => writer.operand(input, type));
    const lanes = writer.check.list('lanes', given);
    return this.emit(vectorType(lanes.length, laneTypeOf(type)), { kind: 'shuffle', left, right, lanes });
  }

  /** A vector that has this scalar in each lane. */
  splat(type: VectorType, input: Input): LocalValue {
    if (!isVector(this.writer.check.type(type))) this.writer.check.expected('a type such as v4i32', type);
    const [first] = this.intrinsic('insert_lane', { kind: 'undefined', type }, input, 0);
    return this.shuffle(first, first, new Array<number>(laneCountOf(type)).fill(0));
  }

  /** `pointer + index * scale + offset`. */
  address(pointer: Value, terms: AddressTerms): LocalValue {
    this.writer.check.fields('the terms of an address', terms, ADDRESS_TERMS);
    const base = this.writer.operand(pointer, addressType(pointer));
    const index = terms.index === undefined ? undefined : this.writer.operand(terms.index, 'i64');
    const { scale = index === undefined ? 0 : 1, offset = 0 } = terms;
    return this.emit('ptr', { kind: 'address', base, index, scale, offset });
  }

  load(type: Type, pointer: Value, access: Access = 'plain'): LocalValue {
    this.writer.check.type(type);
    const address = this.writer.operand(pointer, addressType(pointer));
    return this.emit(type, { kind: 'load', address, access });
  }

  store(type: Type, pointer: Value, input: Input, access: Access = 'plain'): void {
    const { writer } = this;
    writer.check.type(type);
    const [address, value] = [writer.operand(pointer, addressType(pointer)), writer.operand(input, type)];
    writer.append({ kind: 'store', address, value, access });
  }

  /** Bytes in the frame, set aside once for each call. */
  reserve(size: number, align = DEFAULT_STACK_ALIGNMENT, nearCanary?: number): LocalValue {
    return this.emit('ptr', { kind: 'reserve', size, align, ...(nearCanary !== undefined && { nearCanary }) });
  }

  /** Fresh bytes from the stack, each time that it runs. */
  alloca(bytes: Input, align = DEFAULT_STACK_ALIGNMENT): LocalValue {
    const size = this.writer.operand(bytes, 'i64');
    return this.emit('ptr', { kind: 'alloca', size, align });
  }

  /** Applies the operator to memory in one step, and gives the old contents. By default it is `seq_cst`. */
  atomic(operator: AtomicOperator, pointer: Value, input: Value, ordering: Ordering = 'seq_cst'): LocalValue {
    const [address, value] = [this.writer.operand(pointer, 'ptr'), this.writer.operand(input)];
    return this.emit(this.writer.value(input).type, { kind: 'atomicUpdate', operator, address, value, ordering });
  }

  /** Stores `fresh` if memory holds `old`, and gives what it held. By default it is `seq_cst`. */
  compareExchange(pointer: Value, old: Value, fresh: Input, ordering: Ordering = 'seq_cst'): LocalValue {
    const address = this.writer.operand(pointer, 'ptr');
    const { type } = this.writer.value(old);
    const [expected, replacement] = [old, fresh].map((input) => this.writer.operand(input, type));
    return this.emit(type, { kind: 'compareExchange', address, expected, replacement, ordering });
  }

  fence(ordering: Ordering = 'seq_cst'): void {
    this.writer.append({ kind: 'fence', ordering });
  }

  /** Gives each result. To call a pointer, give `{ ...pointer, signature }`. */
  call(target: Callee, given: readonly Input[] = [], options: CallOptions = {}): LocalValue[] {
    const { writer } = this;
    if (!isValue(target)) writer.check.expected('a callee, as `function` and `declare` give', target);
    if (target.signature === undefined) {
      writer.fail(`a callee needs a \`signature\`, but this has only the keys ${Object.keys(target).join(', ')}`);
    }
    const { parameters: declared, results, variadic, convention } = writer.check.signature(target.signature);
    const inputs = writer.check.list('arguments', given);
    writer.check.fields('the options of a call', options, CALL_OPTIONS);
    const { tail = false, safepoint = false, untracked = false, unwind = writer.region?.pad } = options;
    if (variadic ? inputs.length < declared.length : inputs.length !== declared.length) {
      writer.fail(`a callee that takes ${counted(declared.length, 'argument')} is given ${inputs.length}`);
    }
    const read = variadic ? this.typesInFormat(target, inputs[declared.length - 1]) : [];
    const parameters = inputs.map(
      (input, index) => declared.at(index) ?? this.passedAsExtra(input, index, read.at(index - declared.length)),
    );
    const values = results.map(({ type }) => writer.local(type));
    const call = {
      results: values.map((value) => value.id),
      callee: writer.operand(target, 'ptr'),
      arguments: inputs.map((input, index) => writer.operand(input, parameters[index].type)),
      signature: { parameters, results, variadic, ...(convention && { convention }) },
      returnsTwice: target.kind === 'symbol' && RETURNS_TWICE.includes(target.symbol),
      ...(safepoint && { safepoint }),
      ...(untracked && { untracked }),
    };
    if (unwind === undefined) writer.append({ kind: 'call', ...call, tail });
    else writer.interrupt((normal) => ({ kind: 'invoke', ...call, normal, unwind: writer.blockOf(unwind) }));
    return values;
  }

  /** Gives each result. `INTRINSICS` has the names and their types. */
  intrinsic(name: IntrinsicName, ...inputs: Input[]): LocalValue[] {
    const { writer } = this;
    const { parameters, results } = INTRINSICS[writer.check.oneOf('an intrinsic', name, INTRINSIC_NAMES)];
    if (inputs.length !== parameters.length) writer.fail(`\`${name}\` takes ${counted(parameters.length, 'operand')}`);
    const familyType = typeFor(parameters.includes('float') ? 'float' : 'integer', ...inputs);
    const [parameterTypes, resultTypes] = [parameters, results].map((patterns) => typesOf(patterns, familyType));
    const operands = inputs.map((input, index) => writer.operand(input, parameterTypes[index]));
    const values = resultTypes.map((type) => writer.local(type));
    const ids = values.map((value) => value.id);
    writer.append({ kind: 'intrinsic', name, results: ids, arguments: operands });
    return values;
  }

  /** `name` is LLVM's, less its `llvm.`. */
  targetIntrinsic(name: string, inputs: readonly Value[], resultTypes: readonly Type[] = []): LocalValue[] {
    const { writer } = this;
    const operands = writer.check.list('arguments', inputs).map((input) => writer.operand(writer.value(input)));
    const values = writer.check.list('types', resultTypes).map((type) => writer.local(type));
    writer.append({ kind: 'targetIntrinsic', name, results: values.map((value) => value.id), arguments: operands });
    return values;
  }

  /** Gives its direct outputs. */
  assembly(template: string, operands: readonly GivenOperand[] = [], options: AssemblyOptions = {}): LocalValue[] {
    return writeAssembly(this.writer, template, operands, options);
  }

  readRegister(register: string, type: Type = 'i64'): LocalValue {
    return this.emit(type, { kind: 'readRegister', register });
  }

  writeRegister(register: string, input: Input): void {
    this.writer.append({ kind: 'writeRegister', register, value: this.writer.operand(input) });
  }

  private hasFloats(left: Input, right: Input): boolean {
    return isFloat(laneTypeOf(this.writer.check.type(commonType(left, right))));
  }

  private typesInFormat(target: Callee, format: Input): Type[] {
    if (target.kind !== 'symbol' || !PRINTF_FAMILY.includes(target.symbol)) return [];
    if (!isValue(format) || format.kind !== 'symbol' || format.offset !== 0) return [];
    return typesReadBy(this.writer.texts.get(format.symbol) ?? '');
  }

  /** JavaScript can't tell 2 from 2.0, so a whole number needs a format that says how the callee will read it. */
  private passedAsExtra(input: Input, index: number, readAs: Type | undefined): Passed {
    if (Number.isInteger(input)) {
      if (readAs !== undefined) return passedAs(readAs);
      this.writer.fail(
        `argument ${index + 1} of this variadic call needs a type, since ${input} may be an integer or a float: ` +
          `give \`integer('i32', ${input})\`, \`float('f64', ${input})\` or, for an i64, a bigint`,
      );
    }
    // C promotes a truth value to an `int`.
    const type = isValue(input)
      ? this.writer.value(input).type
      : typeof input === 'boolean'
        ? 'i32'
        : commonType(input);
    if (readAs === undefined || (readAs === 'f64' ? type === 'f64' : !isFloat(type))) return passedAs(type);
    const wanted = readAs === 'f64' ? 'an f64' : 'an integer or a pointer';
    return this.writer.fail(`argument ${index + 1} has the type ${type}, but the format reads ${wanted}: convert it`);
  }

  private emit(
    type: Type,
    step: Without<Extract<Instruction, { result: LocalId }>, 'result' | 'position'>,
  ): LocalValue {
    const value = this.writer.local(type);
    this.writer.append({ ...step, result: value.id });
    return value;
  }
}

/** A reference is the address of its object. */
function addressType(pointer: Value): Type {
  return commonType(pointer) === 'ref' ? 'ref' : 'ptr';
}

/** JavaScript can't tell 2 from 2.0, so a float operation takes plain numbers as `f64`. */
function typeFor(operation: string, ...inputs: Input[]): Type {
  return isForFloats(operation) && inputs.every((input) => typeof input === 'number') ? 'f64' : commonType(...inputs);
}
