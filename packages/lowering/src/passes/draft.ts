import { type BlockId, isCall, type LocalId, ModuleError, Op, type Position, type Source } from '@placement/ir';
import { type DataDefinition, type SsaFunction, type StepId, StepTrait } from '@placement/ir';
import type { VariableTracker } from '../debug/variable-tracker.js';
import { passesStructs } from './convention/struct-passing.js';
import { ControlFlow } from './flow/control-flow.js';
import { isCommon, isHardAtomic } from './legalise/legal-types.js';

/** Which of the rarer things the input has, where `countMade` can't tell, so that the passes for them need not look. */
interface Contents {
  /** In a call. */
  byValue: boolean;
  returnsTwice: boolean;
  /** One that a target may lack. */
  atomic: boolean;
  inlineMemory: boolean;
  typeId: boolean;
  /** Of lifetimes. */
  readonly markers: StepId[];
}

/** A function that the passes edit in place, and what they share. Ids of blocks and locals stay fixed until the end. */
export class Draft {
  /** The locals that a collector must find, once their type is `ptr`. */
  readonly references = new Set<LocalId>();
  /** As in `LoweredFunction`. */
  residents: Uint8Array | undefined = undefined;
  /** As in `LoweredFunction`. */
  readonly caughtTypes: (string | undefined)[] = [];
  /** What the checks print. */
  readonly messages: DataDefinition[] = [];
  readonly contents: Contents = {
    byValue: false,
    returnsTwice: false,
    atomic: false,
    inlineMemory: false,
    typeId: false,
    markers: [],
  };
  /**
   * A block that took over another's outgoing edges, and that other. The next `flow` gives it the other's phi inputs,
   * so no pass searches a phi when it moves an edge.
   */
  readonly origins = new Map<BlockId, BlockId>();
  /** Where debug information is wanted. The steps' positions are then its anchors. */
  tracker: VariableTracker | undefined = undefined;
  private commonLocals = 0;
  private commonConstants = 0;
  private knownFlow: ControlFlow | undefined = undefined;
  /** Each name in use, and the last suffix that was tried on it. Most functions never need it. */
  private suffixes: Map<string, number> | undefined = undefined;

  constructor(
    private readonly source: Source | undefined,
    readonly ssa: SsaFunction,
  ) {
    for (let step = 0; step < ssa.stepCount; step++) {
      const op = ssa.opOf(step);
      if (op >= Op.Load && (op <= Op.Intrinsic || op === Op.Invoke)) this.survey(step, op);
    }
  }

  /** A pass takes it once, before its first edit: it is made anew if an edge has changed, and needs whole blocks. */
  get flow(): ControlFlow {
    return (this.knownFlow ??= new ControlFlow(this.ssa, this.origins));
  }

  /** `addBlock` and `jumpInstead` say so themselves. */
  edgesChanged(): void {
    this.knownFlow = undefined;
  }

  /** For a pass that is followed by one that reads phis and takes no `flow`. */
  mendPhis(): void {
    this.knownFlow ??= new ControlFlow(this.ssa, this.origins);
  }

  /** An empty block, whose edges will carry the phi inputs that `origin`'s did. */
  addBlock(origin: BlockId): BlockId {
    const block = this.ssa.addBlock();
    this.origins.set(block, this.origins.get(origin) ?? origin);
    this.edgesChanged();
    return block;
  }

  jumpInstead(terminator: StepId, target: BlockId): void {
    this.ssa.setOp(terminator, Op.Jump);
    this.ssa.resize(terminator, 0, 1);
    this.ssa.setTarget(terminator, 0, target);
    this.edgesChanged();
  }

  /** Whether a local, a constant or a result has a type that is not common. It reads no common one twice. */
  hasRareTypes(): boolean {
    const { ssa } = this;
    let { commonLocals: local, commonConstants: constant } = this;
    while (local < ssa.localCount && isCommon(ssa.typeOf(local))) local++;
    while (constant < ssa.constantCount && isCommon(ssa.typeOf(ssa.constantAt(constant)))) constant++;
    this.commonLocals = local;
    this.commonConstants = constant;
    return (
      local < ssa.localCount ||
      constant < ssa.constantCount ||
      ssa.signature.results.some(({ type }) => !isCommon(type))
    );
  }

  /** An unused name for another version of a local: `total.1`, `total.2`. */
  nameLike(name: string): string {
    if (name === '') return name;
    if (this.suffixes === undefined) {
      this.suffixes = new Map();
      for (let local = 0; local < this.ssa.localCount; local++) this.suffixes.set(this.ssa.nameOf(local), 0);
    }
    let suffix = (this.suffixes.get(name) ?? 0) + 1;
    while (this.suffixes.has(`${name}.${suffix}`)) suffix++;
    this.suffixes.set(name, suffix).set(`${name}.${suffix}`, 0);
    return `${name}.${suffix}`;
  }

  refuse(position: Position, what: string): never {
    return this.fail(position, `${what} is not supported`);
  }

  fail(position: Position, reason: string): never {
    throw new ModuleError(this.source, this.tracker?.positionOf(position) ?? position, reason);
  }

  /** At the function's header, which has no anchor. */
  refuseFunction(what: string): never {
    throw new ModuleError(this.source, this.ssa.header.position, `${what} is not supported`);
  }

  private survey(step: StepId, op: Op): void {
    const { ssa, contents } = this;
    if (isCall(op)) {
      contents.byValue ||= passesStructs(ssa.signatureOf(step));
      contents.returnsTwice ||= ssa.hasTrait(step, StepTrait.ReturnsTwice);
      // A stack map describes a frame, which a tail call would give up.
      if (ssa.hasTrait(step, StepTrait.Safepoint)) ssa.setTraits(step, ssa.traitsOf(step) & ~StepTrait.Tail);
    } else if (op === Op.Intrinsic) {
      const name = ssa.intrinsicOf(step);
      if (ssa.isLifetimeMarker(step)) contents.markers.push(step);
      else if (name === 'memcpy_inline' || name === 'memset_inline') contents.inlineMemory = true;
      else if (name === 'type_id') contents.typeId = true;
      else if (name === 'canary_set' || name === 'canary_check') {
        this.refuse(ssa.positionOf(step), `\`${name}\`, other than by \`stack_protector\`,`);
      }
    } else if (op !== Op.Fence) {
      contents.atomic ||= isHardAtomic(ssa, step);
    }
  }
}
