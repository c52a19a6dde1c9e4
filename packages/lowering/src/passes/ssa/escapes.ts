import { NONE } from '@placement/contracts';
import { type BlockId, isLocal, Op, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';
import { FrameObject } from './frame-object.js';

/** The fields of a longer copy or fill would only be spilled. */
const LARGEST_BULK_ACCESS = 128;

export interface Pointer {
  readonly object: FrameObject;
  readonly offset: number;
}

export function isPlainAccess(ssa: SsaFunction, step: StepId): boolean {
  return (ssa.opOf(step) === Op.Load || ssa.opOf(step) === Op.Store) && ssa.accessOf(step) === 'plain';
}

/** For a small `memcpy` or `memmove`, or a small `memset` of a constant byte: its size. For another step, `NONE`. */
export function bulkSizeOf(ssa: SsaFunction, step: StepId): number {
  if (ssa.opOf(step) !== Op.Intrinsic) return NONE;
  const name = ssa.intrinsicOf(step);
  const isFill = name === 'memset' && ssa.numberOf(ssa.operand(step, 1)) !== undefined;
  const size = isFill || name === 'memcpy' || name === 'memmove' ? ssa.numberOf(ssa.operand(step, 2)) : undefined;
  return size !== undefined && size >= 0 && size <= LARGEST_BULK_ACCESS ? size : NONE;
}

/** Finds the frame objects whose addresses serve only plain accesses at constant offsets. */
export class Escapes {
  readonly objects: FrameObject[] = [];
  private readonly pointers: (Pointer | undefined)[];
  private readonly copies: { to: Pointer; from: Pointer; size: number }[] = [];
  /** The objects that have not escaped, and the `reserve`s that are yet to be met. */
  private candidates: number;

  constructor(
    private readonly ssa: SsaFunction,
    order: Int32Array,
  ) {
    this.pointers = new Array<Pointer | undefined>(ssa.localCount);
    this.candidates = ssa.countMade(Op.Reserve);
    // In optimised input each object escapes, and often early.
    for (let rank = 0; rank < order.length && this.candidates > 0; rank++) this.visitInstructions(order[rank]);
    for (let rank = 1; rank < order.length && this.candidates > 0; rank++) this.visitPhis(order[rank]);
    // Both ways, since a chain of temporaries may have its typed accesses at either end.
    for (const { to, from, size } of [...this.copies, ...this.copies.toReversed()]) {
      if (!to.object.promotable || !from.object.promotable) continue;
      to.object.imitate(to.offset, from.object, from.offset, size);
      from.object.imitate(from.offset, to.object, to.offset, size);
    }
    for (const object of this.objects) if (object.promotable && object.cutsVector()) object.promotable = false;
  }

  /** Where the operand points, if that is into an object that hasn't escaped. */
  pointerOf(operand: SsaOperand): Pointer | undefined {
    const pointer = isLocal(operand) ? this.pointers[operand] : undefined;
    return pointer?.object.promotable ? pointer : undefined;
  }

  private visitInstructions(block: BlockId): void {
    const { ssa } = this;
    for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) {
      const op = ssa.opOf(step);
      if (op === Op.Reserve) this.noteObject(step);
      else if (op !== Op.Phi && this.readsPointer(step)) this.noteInstruction(step);
    }
  }

  private visitPhis(block: BlockId): void {
    const { ssa } = this;
    for (let phi = ssa.firstStep(block); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) this.escapeOperands(phi);
  }

  private noteObject(reserve: StepId): void {
    const object = new FrameObject(this.ssa.result(reserve), this.ssa.sizeOf(reserve));
    this.objects.push(object);
    this.pointers[object.address] = { object, offset: 0 };
    if (this.ssa.isMutable(object.address)) this.escape(object.address);
  }

  private readsPointer(step: StepId): boolean {
    for (let index = this.ssa.operandCount(step) - 1; index >= 0; index--) {
      if (this.pointerOf(this.ssa.operand(step, index)) !== undefined) return true;
    }
    return false;
  }

  private noteInstruction(step: StepId): void {
    if (isPlainAccess(this.ssa, step)) this.noteAccess(step);
    else if (!this.ssa.isLifetimeMarker(step) && !this.derivePointer(step) && !this.noteBulkAccess(step))
      this.escapeOperands(step);
  }

  private escapeOperands(step: StepId): void {
    for (let index = 0; index < this.ssa.operandCount(step); index++) this.escape(this.ssa.operand(step, index));
  }

  private escape(operand: SsaOperand): void {
    const pointer = this.pointerOf(operand);
    if (pointer === undefined) return;
    pointer.object.promotable = false;
    this.candidates--;
  }

  private noteAccess(access: StepId): void {
    const { ssa } = this;
    const isStore = ssa.opOf(access) === Op.Store;
    if (isStore) this.escape(ssa.storedOf(access));
    const pointer = this.pointerOf(ssa.addressOf(access));
    pointer?.object.noteScalar(pointer.offset, ssa.typeOf(isStore ? ssa.storedOf(access) : ssa.result(access)));
  }

  private noteBulkAccess(step: StepId): boolean {
    const size = bulkSizeOf(this.ssa, step);
    if (size === NONE) return false;
    const [to, from] = [this.pointerOf(this.ssa.operand(step, 0)), this.pointerOf(this.ssa.operand(step, 1))];
    to?.object.noteBytes(to.offset, size);
    from?.object.noteBytes(from.offset, size);
    if (to !== undefined && from !== undefined) this.copies.push({ to, from, size });
    return true;
  }

  private derivePointer(step: StepId): boolean {
    const { ssa } = this;
    const op = ssa.opOf(step);
    const base = op === Op.Address || op === Op.Copy ? this.pointerOf(ssa.operand(step, 0)) : undefined;
    if (base === undefined || ssa.isMutable(ssa.result(step))) return false;
    let { offset } = base;
    if (op === Op.Address) {
      const index = ssa.indexOf(step) === NONE ? 0 : ssa.numberOf(ssa.indexOf(step));
      if (index === undefined) return false;
      offset += ssa.offsetOf(step) + index * ssa.scaleOf(step);
    }
    this.pointers[ssa.result(step)] = { object: base.object, offset };
    return true;
  }
}
