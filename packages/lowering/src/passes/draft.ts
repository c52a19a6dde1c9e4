import {
  ModuleError,
  type Block,
  type BlockId,
  type FunctionDefinition,
  type Local,
  type LocalId,
  type Operand,
  type Position,
  type Signature,
  type Source,
  type Terminator,
  type Type,
} from '@placement/ir';
import type { VariableTracker } from '../debug/variable-tracker.js';
import { copyBlock, type Contents } from './copy.js';
import { isLegal } from './legalise/legal-types.js';

/** A private copy of a function, which the passes edit in place. Ids of blocks and locals stay fixed until the end. */
export class Draft {
  signature: Signature;
  parameters: LocalId[];
  readonly locals: Local[];
  readonly blocks: Block[];
  readonly allowsJumpTables: boolean;
  /** The locals that a collector must find, once their type is `ptr`. */
  readonly references = new Set<LocalId>();
  readonly contents: Contents = {
    illegalConstant: false,
    illegalLocal: false,
    mutableLocal: false,
    reserves: 0,
    byValue: false,
    returnsTwice: false,
    atomic: false,
    inlineMemory: false,
    switch: false,
    indirectJump: false,
  };
  /**
   * A block that took over another's outgoing edges, and that other. The next `ControlFlow` gives it the other's phi
   * inputs, so no pass searches a phi when it moves an edge.
   */
  readonly origins = new Map<BlockId, BlockId>();
  /** Where debug information is wanted. The steps' positions are then its anchors. */
  tracker: VariableTracker | undefined = undefined;
  /** Each name in use, and the last suffix that was tried on it. Most functions never need it. */
  private suffixes: Map<string, number> | undefined = undefined;

  constructor(
    private readonly source: Source | undefined,
    definition: FunctionDefinition,
  ) {
    this.signature = definition.signature;
    this.allowsJumpTables = definition.noJumpTables !== true;
    this.parameters = definition.parameters.slice();
    this.locals = definition.locals.slice();
    for (let local = 0; local < this.locals.length; local++) this.noteLocal(this.locals[local]);
    this.blocks = [];
    for (let id = 0; id < definition.blocks.length; id++)
      this.blocks.push(copyBlock(definition.blocks[id], this.contents));
  }

  typeOf(operand: Operand): Type {
    return typeof operand === 'number' ? this.locals[operand].type : operand.type;
  }

  addLocal(type: Type, name = '', mutable = false): LocalId {
    const local = { name, type, mutable };
    this.noteLocal(local);
    return this.locals.push(local) - 1;
  }

  private noteLocal({ type, mutable }: Local): void {
    if (mutable) this.contents.mutableLocal = true;
    if (!isLegal(type)) this.contents.illegalLocal = true;
  }

  /** An unused name for another version of a local: `total.1`, `total.2`. */
  nameLike(name: string): string {
    if (name === '') return name;
    this.suffixes ??= new Map(this.locals.map((local) => [local.name, 0]));
    let suffix = (this.suffixes.get(name) ?? 0) + 1;
    while (this.suffixes.has(`${name}.${suffix}`)) suffix++;
    this.suffixes.set(name, suffix).set(`${name}.${suffix}`, 0);
    return `${name}.${suffix}`;
  }

  /** The new block's edges carry the phi inputs that `origin`'s did. */
  addBlock(terminator: Terminator, origin: BlockId): BlockId {
    const block = this.blocks.push({ name: '', phis: [], instructions: [], terminator }) - 1;
    this.origins.set(block, this.origins.get(origin) ?? origin);
    return block;
  }

  refuse(position: Position, what: string): never {
    throw new ModuleError(this.source, this.tracker?.positionOf(position) ?? position, `${what} is not supported`);
  }
}
