import type { ModuleAssembly } from '@placement/assembly';
import {
  type FrameObjectId,
  type Machine,
  newIntegers,
  NONE,
  type RegisterId,
  type ValueId,
  ValueTrait,
} from '@placement/contracts';
import { type BlockId, type LocalId, ModuleError, Op, type SsaFunction, type SsaOperand } from '@placement/ir';
import type { Position, Signature, StepId, Type } from '@placement/ir';
import type { LoweredFunction } from '@placement/lowering';
import { FrameRequest, type LandingPad, type Opcode } from '@placement/machine-ir';
import { type PlannedAssembly, planAssembly } from './assembly/plan.js';
import type { AssemblyRules } from './assembly/rules.js';
import { CodeBuffer } from './code-buffer.js';
import type { CodeWriter, Input } from './code-writer.js';
import { type Marker, takeMarkers } from './lifetimes.js';
import { SharedConstants } from './shared-constants.js';
import { Uses } from './uses.js';
import { type ValueShape, ValueTable } from './value-table.js';

/** What shared selection asks of a target. It refuses what needs a part that is missing. */
export interface SelectionTarget {
  readonly name: string;
  /** The register class and size of a value of this type. */
  shapeOf(type: Type): ValueShape;
  readonly inlineAssembly?: AssemblyRules<Selection>;
  /** Where the unwinder leaves the exception and its selector. A selector must then take an invoke for a call. */
  readonly exceptionRegisters?: readonly [RegisterId, RegisterId];
  /** A Machine whose callee-saved registers are those that such a callee keeps. Undefined for an unknown convention. */
  calleeMachineFor?(signature: Signature): Machine | undefined;
}

/** A local's record, which starts as `NONE` throughout. */
enum Field {
  Value,
  /** The latest block that asked for it. */
  Asker,
  FrameObject,
  Size,
}

/**
 * What a target's selector works with, for one function.
 *
 * Each use is selected before its def. A pure instruction is selected only if something has asked for its result by
 * `valueOf`, so to fold an instruction into its user, the selector just reads its operands and doesn't ask.
 */
export class Selection {
  readonly ssa: SsaFunction;
  readonly uses: Uses;
  /** What the selector has asked of the stack frame so far. */
  readonly frame = new FrameRequest();
  /** Where the selector writes its instructions. */
  readonly code: CodeWriter;
  /** Whether each place that an indirect jump or call may reach must start with a mark. */
  readonly marksTargets: boolean;

  /** @internal */
  readonly buffer: CodeBuffer;
  /** @internal */
  readonly values: ValueTable;
  /** @internal */
  readonly constants: SharedConstants;
  /** Each with the block that ends in its switch. @internal */
  readonly jumpTables: { readonly symbol: string; readonly block: BlockId }[] = [];
  /** By the block that ends in the invoke. @internal */
  readonly pads: { readonly block: BlockId; readonly pad: LandingPad }[] = [];
  /** @internal */
  readonly markers: readonly Marker[] | undefined;
  /** @internal */
  readonly assemblyPlans: ReadonlyMap<StepId, PlannedAssembly> | undefined;
  block: BlockId = 0;
  /** The instruction or terminator in hand. */
  step: StepId = NONE;
  /** The first statement of inline assembly that has any text, of those selected so far. */
  firstWithText: StepId = NONE;
  /** That of the step in hand. Memory stays the same within an epoch; `uses` gives those of defs. */
  epoch = 0;
  /** A selector may note here the store that must leave the flags which its block's branch reads. */
  storeForFlags: StepId = NONE;

  private readonly locals: Int32Array;
  private paddedObjects: Map<LocalId, FrameObjectId> | undefined = undefined;

  constructor(
    readonly assembly: ModuleAssembly,
    readonly lowered: LoweredFunction,
    readonly target: SelectionTarget,
  ) {
    const ssa = (this.ssa = lowered.ssa);
    this.marksTargets = ssa.header.markBranchTargets === true || assembly.module.markBranchTargets === true;
    if (ssa.header.realignStack !== undefined) {
      this.frame.baseAlign = 8;
      this.frame.needsFramePointer = true;
      this.frame.outgoingAlign = Math.max(ssa.header.realignStack, 16);
    }
    this.markers = takeMarkers(ssa);
    const hasAssembly = ssa.countMade(Op.Assembly) + ssa.countMade(Op.AssemblyJump) > 0;
    this.assemblyPlans = hasAssembly ? planAssembly(this, target) : undefined;
    this.uses = new Uses(ssa);
    this.code = this.buffer = new CodeBuffer(ssa.stepCount);
    this.values = new ValueTable(ssa.localCount);
    this.constants = new SharedConstants(lowered, this.buffer);
    this.locals = newIntegers(ssa.localCount * Field.Size).fill(NONE);
  }

  /** The operand's def, if it has this op. Else `NONE`. */
  definitionAs(op: Op, operand: SsaOperand): StepId {
    const step = this.uses.definitionOf(operand);
    return step !== NONE && this.ssa.opOf(step) === op ? step : NONE;
  }

  /** The operand's def, if it stands in this block and has no other use. Else `NONE`. */
  soleDefinitionOf(operand: SsaOperand): StepId {
    const step = this.uses.definitionOf(operand);
    return step !== NONE && this.uses.countOf(operand) === 1 && this.ssa.blockOf(step) === this.block ? step : NONE;
  }

  /** The same, if it has this op. */
  soleDefinitionAs(op: Op, operand: SsaOperand): StepId {
    const step = this.soleDefinitionOf(operand);
    return step !== NONE && this.ssa.opOf(step) === op ? step : NONE;
  }

  /** The load that defines the operand, if the instruction in hand may read the memory in its stead. Else `NONE`. */
  foldableLoad(operand: SsaOperand): StepId {
    const load = this.soleDefinitionAs(Op.Load, operand);
    if (load === NONE || this.ssa.accessOf(load) !== 'plain') return NONE;
    return this.uses.epochOf(operand) === this.epoch ? load : NONE;
  }

  /** The value that holds the local. Asking for it has its def selected. */
  valueOf(local: LocalId): ValueId {
    const { locals, ssa } = this;
    const at = local * Field.Size;
    locals[at + Field.Asker] = this.block;
    if (locals[at + Field.Value] !== NONE) return locals[at + Field.Value];
    const value = this.values.add(this.target.shapeOf(ssa.typeOf(local)), this.traitsOf(local), ssa.nameOf(local));
    return (locals[at + Field.Value] = value);
  }

  /** The value that stands for this one in the Problem, once the function is selected. */
  originalOf(value: ValueId): ValueId {
    return this.values.originalOf(value);
  }

  /** The frame object that is the value's slot, or `NONE`. */
  homeOf(value: ValueId): FrameObjectId {
    return this.values.frameObjectOf(value);
  }

  traitsOf(local: LocalId): ValueTrait {
    const { references } = this.lowered;
    return references.size > 0 && references.has(local) ? ValueTrait.Reference : ValueTrait.None;
  }

  /** Whether anything selected so far has asked for the local. */
  isNeeded(local: LocalId): boolean {
    return this.locals[local * Field.Size + Field.Value] !== NONE;
  }

  /** The local's value, or `NONE`, with no asking. */
  knownValueOf(local: LocalId): ValueId {
    return this.locals[local * Field.Size + Field.Value];
  }

  /** The local's frame object, or `NONE` if nothing has asked for one. */
  knownFrameObjectOf(local: LocalId): FrameObjectId {
    return this.locals[local * Field.Size + Field.FrameObject];
  }

  /** Whether the rest of the block in hand, or one of its edges, has asked for the local. */
  isReadLater(local: LocalId): boolean {
    return this.locals[local * Field.Size + Field.Asker] === this.block;
  }

  /** A new value, with the shape of this type, that belongs to no local. */
  temporary(type: Type, traits = ValueTrait.None): ValueId {
    return this.values.add(this.target.shapeOf(type), traits, '');
  }

  /** Emits an instruction whose first argument is a new integer or pointer, and gives that for the next to read. */
  compute(opcode: Opcode, ...inputs: Input[]): ValueId {
    const value = this.temporary('i64');
    this.code.emit(opcode, value, ...inputs);
    return value;
  }

  addValue(shape: ValueShape, traits = ValueTrait.None): ValueId {
    return this.values.add(shape, traits, '');
  }

  /** Defines the local, with no instruction, as another name for a value of its shape. */
  alias(local: LocalId, value: ValueId): void {
    const own = this.valueOf(local);
    // A resident must be written to its own cell.
    if (this.values.frameObjectOf(own) === NONE) this.values.alias(own, value);
    else this.code.copy(own, value);
  }

  /** Gives a resident its value, which lives in a frame object. Its def is then selected, and each use reads it. */
  house(local: LocalId): void {
    const { ssa, values } = this;
    const shape = this.target.shapeOf(ssa.typeOf(local));
    const size = Math.max(shape.size, 8);
    const value = values.add(shape, ValueTrait.MemoryBound, ssa.nameOf(local));
    this.locals[local * Field.Size + Field.Value] = value;
    values.homeIn(value, this.frame.addLocal(size, Math.min(size, this.frame.baseAlign)));
    this.uses.hideDefinition(local);
  }

  /** A rematerialisable value, for which `define` emits one instruction. Uses that give the same key may share it. */
  sharedConstant(key: string | number, type: Type, define: (value: ValueId) => void): ValueId {
    return this.constants.valueIn(this.block, key, () => this.temporary(type, ValueTrait.Rematerialisable), define);
  }

  /** The frame object behind a `reserve` or a `stackCopy` parameter, or `NONE`. It must be aligned to at most `baseAlign`. */
  frameObjectOf(local: LocalId): FrameObjectId {
    const { locals, ssa } = this;
    const at = local * Field.Size + Field.FrameObject;
    if (locals[at] !== NONE) return locals[at];
    const reserve = this.definitionAs(Op.Reserve, local);
    if (reserve === NONE || ssa.alignOf(reserve) > this.frame.baseAlign) return NONE;
    return (locals[at] = this.frame.addLocal(ssa.sizeOf(reserve), ssa.alignOf(reserve), this.tierOf(reserve)));
  }

  /** For a `reserve` that is aligned more strictly than the frame: an object with room to round its address up. */
  paddedObjectOf(reserve: StepId): FrameObjectId {
    const { ssa, frame } = this;
    const size = ssa.sizeOf(reserve) + ssa.alignOf(reserve) - frame.baseAlign;
    const object = this.objectHolding(ssa.result(reserve));
    if (object !== NONE) return object;
    const added = frame.addLocal(size, frame.baseAlign, this.tierOf(reserve));
    (this.paddedObjects ??= new Map()).set(ssa.result(reserve), added);
    return added;
  }

  /** The object, padded or not, that a `reserve`'s result points into. `NONE` if nothing has asked for one. */
  objectHolding(local: LocalId): FrameObjectId {
    return this.paddedObjects?.get(local) ?? this.knownFrameObjectOf(local);
  }

  private tierOf(reserve: StepId): number {
    return this.ssa.header.stackProtector === true ? this.ssa.nearCanaryOf(reserve) : 0;
  }

  /** Says that a `stackCopy` parameter is the address of these incoming bytes. */
  bindIncomingCopy(parameter: LocalId, offset: number, size: number): void {
    this.locals[parameter * Field.Size + Field.FrameObject] = this.frame.addIncoming(offset, size);
  }

  /** The symbol of a table for the switch in hand. */
  addJumpTable(): string {
    const symbol = `${this.assembly.labelPrefixOf(this.ssa.header.name)}table${this.jumpTables.length}`;
    this.jumpTables.push({ symbol, block: this.block });
    return symbol;
  }

  /** An error at a step: by default the one in hand, or the function's header if there is none. */
  refusal(reason: string, step = this.step): ModuleError {
    if (step === NONE) return new ModuleError(this.assembly.module.source, this.ssa.header.position, reason);
    return new ModuleError(this.assembly.module.source, this.sourcePositionOf(this.ssa.positionOf(step)), reason);
  }

  /** Where debug information is wanted, a step's position is an anchor. */
  sourcePositionOf(anchor: Position): Position {
    return this.lowered.tracker?.positionOf(anchor) ?? anchor;
  }
}
