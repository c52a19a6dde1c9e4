import { FlowGraph } from '@placement/flow';
import { ModuleError } from '../errors.js';
import { isRecord } from '../fields.js';
import type { Clause, Instruction, Phi, Terminator } from '../instructions.js';
import type { Block, FunctionDefinition } from '../module.js';
import { type BlockId, integer, type LocalId, nearestFloat, type Operand } from '../operands.js';
import { type FloatConstant, type IntegerConstant, vectorOf } from '../operands.js';
import type { Position, Source } from '../source.js';
import { toSsa } from '../ssa/to-ssa.js';
import { bitsOf, isFloat, isVector, laneCountOf, laneTypeOf, type ScalarType, type Type } from '../types.js';
import { ArgumentChecker } from './argument-checker.js';
import type { DescribedUnit } from './debug-builder.js';
import { commonType, type Input, isValue, type LocalValue, type Value, type Variable } from './values.js';

/** A block of the function that `owner` builds. */
export interface Label {
  readonly id: BlockId;
  readonly owner: object;
}

/** Code whose calls unwind to one landing pad. */
export interface Region {
  readonly pad: Label;
  /** Where the pad, and the regions inside, go to have `exception` handled. */
  readonly dispatch: Label;
  readonly clauses: readonly Clause[];
  readonly cleanup: boolean;
  /** It shares these two with the regions around it. */
  readonly exception: Variable;
  readonly selector: Variable;
}

/** Each kind of step, without those fields. */
export type Without<Step, Field extends string> = Step extends unknown ? Omit<Step, Field> : never;

const NO_POSITION = -1;

/** The bookkeeping under a `FunctionBuilder`: locals, names, and the block that is being filled. */
export class BlockWriter {
  readonly check = new ArgumentChecker((reason) => this.fail(reason));
  position: Position;
  /** Whether the front end has said where the current block's code comes from, or has written some. */
  isPlaced = false;
  /** Is told of each position that the front end gives. */
  onPosition: ((position: Position) => void) | undefined;
  /** The innermost one that is being written. */
  region: Region | undefined;
  private current: BlockId | undefined;
  private readonly unentered = new Set<BlockId>();
  private readonly localNames = new UniqueNames();
  private readonly blockNames = new UniqueNames();

  constructor(
    readonly definition: FunctionDefinition,
    private readonly source: Source | undefined,
    readonly unit: DescribedUnit | undefined,
    /** What the module's `string` was given, by symbol. */
    readonly texts: ReadonlyMap<string, string>,
  ) {
    this.position = definition.position;
    this.enter(this.label('entry'));
    this.isPlaced = true;
  }

  /** Whether control can reach the place that is being written. */
  get isOpen(): boolean {
    return this.current !== undefined;
  }

  /**
   * For a terminator that the front end did not write. Where paths have just joined, the latest position may be on a
   * path that was not taken, and a debugger must not stop there.
   */
  get impliedPosition(): Position {
    return this.isPlaced ? this.position : NO_POSITION;
  }

  local(type: Type, name = '', mutable = false): LocalValue {
    const local = { name: this.localNames.take(this.check.text('a name', name)), type: this.check.type(type), mutable };
    const id = this.definition.locals.push(local) - 1;
    return { kind: 'local', type, id, owner: this };
  }

  variable(type: Type, name = ''): Variable {
    return { ...this.local(type, name, true), mutable: true };
  }

  rename(value: LocalValue, name: string): void {
    const { locals } = this.definition;
    const id = this.localOf(value);
    locals[id] = { ...locals[id], name: this.localNames.take(this.check.text('a name', name)) };
  }

  label(name: string): Label {
    this.check.text("a label's name", name);
    const terminator: Terminator = { kind: 'unreachable', position: this.position };
    const id =
      this.definition.blocks.push({ name: this.blockNames.take(name), phis: [], instructions: [], terminator }) - 1;
    this.unentered.add(id);
    return { id, owner: this };
  }

  localOf(value: LocalValue): LocalId {
    return isRecord(value) && value.kind === 'local' ? this.idOf(value) : this.check.expected('a local', value);
  }

  blockOf(label: Label): BlockId {
    const isLabel = isRecord(label) && 'owner' in label && !('kind' in label);
    return isLabel ? this.idOf(label) : this.check.expected('a label', label);
  }

  /** For an input that has to give its own type. */
  value(input: Value): Value {
    if (!isValue(input)) this.check.expected('a value that has a type, such as `integer(type, n)`', input);
    this.operand(input);
    return input;
  }

  operand(input: Input, type = commonType(input)): Operand {
    if (isValue(input)) {
      const operand = input.kind === 'local' ? this.idOf(input) : this.check.constant(input);
      if (input.type === type) return operand;
      this.fail(`a value of type ${input.type} is given where ${this.check.type(type)} is needed`);
    }
    if (typeof input !== 'number' && typeof input !== 'bigint' && typeof input !== 'boolean') this.refuseInput(input);
    this.check.type(type);
    const lane = this.scalar(input, laneTypeOf(type));
    return isVector(type) ? vectorOf(type, new Array<typeof lane>(laneCountOf(type)).fill(lane)) : lane;
  }

  private scalar(input: number | bigint | boolean, type: ScalarType): IntegerConstant | FloatConstant {
    if (isFloat(type)) return nearestFloat(type, typeof input === 'boolean' ? Number(input) : input);
    if (typeof input === 'number' && !Number.isSafeInteger(input)) this.fail(`${input} is not exactly an ${type}`);
    const value = BigInt(input);
    const wrapped = value < 0n ? BigInt.asIntN(bitsOf(type), value) : BigInt.asUintN(bitsOf(type), value);
    return wrapped === value ? integer(type, value) : this.fail(`${input} does not fit in ${type}`);
  }

  /** An open block falls through to the new one. */
  enter(label: Label): void {
    const id = this.blockOf(label);
    if (!this.unentered.delete(id)) this.fail(`the block ${this.definition.blocks[id].name} is entered twice`);
    this.fallTo(label);
    this.current = id;
    this.isPlaced = false;
  }

  /** Ends the block, unless the front end has. */
  fallTo(label: Label): void {
    if (this.isOpen) this.terminate({ kind: 'jump', target: this.blockOf(label) }, this.impliedPosition);
  }

  /** Code after a terminator goes to a block that nothing reaches, so a front end need not look out for it. */
  here(): Label {
    if (this.current === undefined) this.enter(this.label('dead'));
    return { id: this.current ?? 0, owner: this };
  }

  append(instruction: Without<Instruction, 'position'>): void {
    this.block().instructions.push({ ...instruction, position: this.position });
    this.isPlaced = true;
  }

  appendPhi(phi: Phi): void {
    if (this.block().instructions.length > 0) this.fail("a phi must come before its block's other instructions");
    this.block().phis.push(phi);
  }

  terminate(terminator: Without<Terminator, 'position'>, position = this.position): void {
    this.block().terminator = { ...terminator, position };
    this.current = undefined;
  }

  /** Ends the block with a terminator that goes on at a new one, and writes on there. */
  interrupt(terminator: (next: BlockId) => Without<Terminator, 'position'>): void {
    const next = this.label('next');
    this.terminate(terminator(next.id));
    this.enter(next);
    this.isPlaced = true;
  }

  /** A function without results returns at its end. In another, the end must be out of reach. */
  finish(): void {
    const { blocks, signature, debug } = this.definition;
    debug?.marks.sort((one, other) => one.position - other.position);
    debug?.bindings.sort((one, other) => one.block - other.block);
    for (const id of this.unentered) this.fail(`the block ${blocks[id].name} is never entered`);
    if (this.current === undefined) return;
    if (signature.results.length === 0) this.terminate({ kind: 'return', values: [] }, this.impliedPosition);
    else if (new FlowGraph(toSsa(this.definition).edges()).isReachable(this.current)) {
      this.fail('control reaches the end, but there is a result to return');
    }
  }

  fail(reason: string): never {
    throw new ModuleError(this.source, this.position, `in @${this.definition.name}, ${reason}`);
  }

  private idOf(handle: LocalValue | Label): number {
    return handle.owner === this ? handle.id : this.fail('a value or a label of another function is used');
  }

  private refuseInput(input: unknown): never {
    if (typeof input === 'string') this.check.expected("a value (the module's `string` gives one for text)", input);
    if (Array.isArray(input)) this.check.expected('one value (`call` and `intrinsic` give a list of them)', input);
    return this.check.expected('a value or a number', input);
  }

  private block(): Block {
    return this.definition.blocks[this.here().id];
  }
}

/** Turns a name that is asked for again into `name.1`, `name.2` and so on. */
class UniqueNames {
  private readonly lastSuffix = new Map<string, number>();

  take(wanted: string): string {
    if (wanted === '') return wanted;
    let name = wanted;
    let suffix = this.lastSuffix.get(wanted) ?? 0;
    while (this.lastSuffix.has(name)) name = `${wanted}.${++suffix}`;
    this.lastSuffix.set(name, 0).set(wanted, suffix);
    return name;
  }
}
