import { type ClassId, type FrameObjectId, NONE, ProblemBuilder, type ValueId, ValueTrait } from '@placement/contracts';
import { newIntegers } from '@placement/contracts';
import { isLocal, ModuleError, typeOf } from '@placement/ir';
import type { BlockId, FunctionDefinition, Instruction, Load, LocalId, Operand, Phi, Type } from '@placement/ir';
import type { ModuleAssembly } from '../assembly/module-assembly.js';
import type { LoweredDefinition } from '../passes/lowered-function.js';
import { CodeBuffer, type CodeWriter, type MachineInstruction } from './code-buffer.js';
import { FrameRequest } from './frame-request.js';
import { SharedConstants } from './shared-constants.js';
import { Uses } from './uses.js';

export interface ValueShape {
  readonly classId: ClassId;
  readonly size: number;
}

export interface JumpTable {
  readonly label: string;
  /** The IR block that ends in the switch. */
  readonly block: BlockId;
}

/**
 * What a target's selector works with, for one function.
 *
 * Each use is selected before its def. A pure instruction is selected only if something has asked for its result by
 * `valueOf`, so to fold an instruction into its user, the selector just reads its operands and doesn't ask.
 */
export class Selection<Code extends MachineInstruction> {
  readonly definition: FunctionDefinition;
  readonly uses: Uses;
  readonly frame: FrameRequest;
  readonly code: CodeWriter<Code>;

  // Kept by `selectFunction`.
  readonly buffer: CodeBuffer<Code>;
  readonly builder: ProblemBuilder;
  readonly constants: SharedConstants;
  readonly jumpTables: JumpTable[] = [];
  block: BlockId = 0;
  /** The index of the instruction in hand. A terminator's is the count of its block's instructions. */
  index = 0;
  epoch = 0;

  private readonly values: Int32Array;
  /** By local: the latest block that asked for it. */
  private readonly askers: Int32Array;
  private readonly frameObjects: Int32Array;
  /** By value: itself, or the one that it is another name for. */
  private readonly originals: ValueId[] = [];

  constructor(
    readonly assembly: ModuleAssembly,
    readonly lowered: LoweredDefinition,
    private readonly shapeOf: (type: Type) => ValueShape,
  ) {
    const opcodeNames: string[] = [];
    this.definition = lowered.definition;
    const { locals, blocks } = this.definition;
    this.uses = new Uses(this.definition);
    this.builder = new ProblemBuilder(this.definition.name, opcodeNames);
    this.frame = new FrameRequest(this.builder);
    this.code = this.buffer = new CodeBuffer(opcodeNames, 2 * blocks.length + 4);
    this.buffer.keepsAnchors = lowered.tracker !== undefined;
    this.constants = new SharedConstants(lowered, this.buffer);
    this.values = newIntegers(locals.length).fill(NONE);
    this.askers = this.values.slice();
    this.frameObjects = this.values.slice();
  }

  typeOf(operand: Operand): Type {
    return typeOf(this.definition, operand);
  }

  definitionOf(operand: Operand): Instruction | Phi | undefined {
    return this.uses.definitionOf(operand);
  }

  /** The operand's def, if it stands in this block and has no other use. */
  soleDefinitionOf(operand: Operand): Instruction | Phi | undefined {
    const isSole = isLocal(operand) && this.uses.countOf(operand) === 1 && this.uses.blockOf(operand) === this.block;
    return isSole ? this.uses.definitionOf(operand) : undefined;
  }

  /** The load that defines the operand, if the instruction in hand may read the memory in its stead. */
  foldableLoad(operand: Operand): Load | undefined {
    const load = this.soleDefinitionOf(operand);
    if (load?.kind !== 'load' || load.access !== 'plain') return undefined;
    return this.uses.epochOf(load.result) === this.epoch ? load : undefined;
  }

  /** The instruction that stands just before the one in hand. */
  previousInstruction(): Instruction | undefined {
    return this.index > 0 ? this.definition.blocks[this.block].instructions[this.index - 1] : undefined;
  }

  /** The value that holds the local. Asking for it has its def selected. */
  valueOf(local: LocalId): ValueId {
    if (this.values[local] === NONE) {
      const { type, name } = this.definition.locals[local];
      this.values[local] = this.addValue(this.shapeOf(type), this.traitsOf(local), name);
    }
    this.askers[local] = this.block;
    return this.values[local];
  }

  traitsOf(local: LocalId): ValueTrait {
    const { references } = this.lowered;
    return references.size > 0 && references.has(local) ? ValueTrait.Reference : ValueTrait.None;
  }

  /** Whether anything selected so far has asked for the local. */
  isNeeded(local: LocalId): boolean {
    return this.values[local] !== NONE;
  }

  /** The local's value, or `NONE`, with no asking. */
  knownValueOf(local: LocalId): ValueId {
    return this.values[local];
  }

  /** The local's frame object, or `NONE` if nothing has asked for one. */
  knownFrameObjectOf(local: LocalId): FrameObjectId {
    return this.frameObjects[local];
  }

  /** Whether the rest of the block in hand, or one of its edges, has asked for the local. */
  isReadLater(local: LocalId): boolean {
    return this.askers[local] === this.block;
  }

  temporary(type: Type, traits = ValueTrait.None): ValueId {
    return this.addValue(this.shapeOf(type), traits);
  }

  addValue({ classId, size }: ValueShape, traits = ValueTrait.None, name = ''): ValueId {
    const value = this.builder.addValue(classId, size, traits, name);
    this.originals.push(value);
    return value;
  }

  /** Defines the local, with no instruction, as another name for a value of its shape. */
  alias(local: LocalId, value: ValueId): void {
    this.originals[this.valueOf(local)] = value;
  }

  /** A rematerialisable value, for which `define` emits one instruction. Uses that give the same key may share it. */
  sharedConstant(key: string, type: Type, define: (value: ValueId) => void): ValueId {
    return this.constants.valueIn(this.block, key, () => this.temporary(type, ValueTrait.Rematerialisable), define);
  }

  /** The frame object behind a `reserve` or a `stackCopy` parameter, or `NONE`. It must be aligned to at most 16. */
  frameObjectOf(local: LocalId): FrameObjectId {
    if (this.frameObjects[local] !== NONE) return this.frameObjects[local];
    const definition = this.uses.definitionOf(local);
    if (definition?.kind !== 'reserve' || definition.align > 16) return NONE;
    return (this.frameObjects[local] = this.frame.addLocal(definition.size, definition.align));
  }

  /** Says that a `stackCopy` parameter is the address of these incoming bytes. */
  bindIncomingCopy(parameter: LocalId, offset: number, size: number): void {
    this.frameObjects[parameter] = this.frame.addIncoming(offset, size);
  }

  /** Makes these incoming bytes the value's slot. A `Stack` def at the entry then says that it arrives there. */
  homeInIncoming(value: ValueId, offset: number, size: number): void {
    this.builder.homeInFrameObject(value, this.frame.addIncoming(offset, size));
  }

  /** The label of a table for the switch in hand. */
  addJumpTable(): string {
    const label = `${this.assembly.labelPrefixOf(this.definition.name)}table${this.jumpTables.length}`;
    this.jumpTables.push({ label, block: this.block });
    return label;
  }

  /** An error at the instruction in hand. */
  refusal(reason: string): ModuleError {
    const { instructions, terminator } = this.definition.blocks[this.block];
    const { position } = this.index < instructions.length ? instructions[this.index] : terminator;
    return new ModuleError(this.assembly.module.source, this.lowered.tracker?.positionOf(position) ?? position, reason);
  }

  /** By value, the one that stands for it in the Problem. */
  resolveAliases(): readonly ValueId[] {
    const { originals } = this;
    // An alias is made before the value that it names as a rule, so going down keeps each chain short.
    for (let value = originals.length - 1; value >= 0; value--) {
      while (originals[originals[value]] !== originals[value]) originals[value] = originals[originals[value]];
    }
    return originals;
  }
}
