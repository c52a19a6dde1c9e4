/**
 * LLVM's rules for which functions get a canary, and for how near to it each object lies.
 *
 * `ssp` guards a function that has an array of characters as large as the buffer size, even within a struct, or an
 * `alloca` of so many elements or of a variable number. `sspstrong` guards one that has any array, or any object whose
 * address gets away. `sspreq` guards them all, and lays them out as `sspstrong` does.
 */
import { NONE, newIntegers } from '@placement/contracts';
import { bytesOf, isLocal, Op, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';
import { type AttributeSet, valueAmong } from '../module/attribute-set.js';
import type { LlvmType } from '../syntax/types.js';

enum Nearness {
  None,
  AddressTaken,
  SmallArray,
  LargeArray,
}

const DEFAULT_BUFFER_SIZE = 8;

export function protectorOf(attributes: readonly AttributeSet[]): StackProtector | undefined {
  if (!attributes.some(({ asksForCanary }) => asksForCanary)) return undefined;
  return valueAmong(attributes, 'naked') === undefined ? new StackProtector(attributes) : undefined;
}

export class StackProtector {
  private isNeeded = valueAmong(this.attributes, 'sspreq') !== undefined;
  private readonly isStrong = this.isNeeded || valueAmong(this.attributes, 'sspstrong') !== undefined;
  private readonly bufferSize = Number(
    valueAmong(this.attributes, 'stack-protector-buffer-size') ?? DEFAULT_BUFFER_SIZE,
  );
  /** The objects that hold no array, with their sizes. */
  private readonly plain = new Map<StepId, number>();

  constructor(private readonly attributes: readonly AttributeSet[]) {}

  /** `count` is undefined where it is not a constant. */
  noteObject(ssa: SsaFunction, step: StepId, type: LlvmType, count: bigint | undefined): void {
    const nearness = count === 1n ? this.nearnessOfType(type) : this.nearnessOfArray(Number(count ?? Infinity));
    if (nearness !== Nearness.None) this.guard(ssa, step, nearness);
    else if (this.isStrong) this.plain.set(step, type.size);
  }

  finish(ssa: SsaFunction): void {
    if (this.plain.size > 0) this.guardTakenAddresses(ssa);
    if (this.isNeeded) ssa.header.stackProtector = true;
  }

  private guard(ssa: SsaFunction, step: StepId, nearness: Nearness): void {
    this.isNeeded = true;
    if (ssa.opOf(step) === Op.Reserve) ssa.setNearCanary(step, nearness);
  }

  private nearnessOfArray(size: number): Nearness {
    if (size >= this.bufferSize) return Nearness.LargeArray;
    return this.isStrong ? Nearness.SmallArray : Nearness.None;
  }

  private nearnessOfType(type: LlvmType): Nearness {
    if (type.kind === 'scalar') return Nearness.None;
    let nearness = Nearness.None;
    const members = new Set<LlvmType>([type]);
    for (const member of members) {
      if (member.kind === 'struct') for (const field of member.fields) members.add(field);
      else if (member.kind === 'array' && (this.isStrong || member.element.name === 'i8')) {
        nearness = Math.max(nearness, this.nearnessOfArray(member.size));
      }
    }
    return nearness;
  }

  /** An address stays at home if all that is done with it is to load and store within the object's bounds. */
  private guardTakenAddresses(ssa: SsaFunction): void {
    // For each local that points into a plain object: that object, and how many of its bytes are left from there.
    const objects = newIntegers(ssa.localCount).fill(NONE);
    const room: number[] = [];
    const trace = (operand: SsaOperand): StepId => (isLocal(operand) ? objects[operand] : NONE);
    for (const [step, size] of this.plain) [objects[ssa.result(step)], room[ssa.result(step)]] = [step, size];

    for (let step = 0; step < ssa.stepCount; step++) {
      if (ssa.opOf(step) !== Op.Address || ssa.indexOf(step) !== NONE) continue;
      const base = ssa.baseOf(step);
      const offset = ssa.offsetOf(step);
      if (trace(base) === NONE || offset < 0 || offset >= room[base]) continue;
      objects[ssa.result(step)] = objects[base];
      room[ssa.result(step)] = room[base] - offset;
    }
    for (let step = 0; step < ssa.stepCount; step++) {
      for (let index = ssa.operandCount(step) - 1; index >= 0; index--) {
        const operand = ssa.operand(step, index);
        if (trace(operand) === NONE) continue;
        const isFollowed = ssa.opOf(step) === Op.Address && objects[ssa.result(step)] !== NONE;
        if (!isFollowed && bytesTouched(ssa, step, index) > room[operand]) {
          this.guard(ssa, objects[operand], Nearness.AddressTaken);
        }
      }
    }
  }
}

/** How far the step may reach through that operand. */
function bytesTouched(ssa: SsaFunction, step: StepId, index: number): number {
  switch (ssa.opOf(step)) {
    case Op.Load:
      return bytesOf(ssa.typeOf(ssa.result(step)));
    case Op.Store:
    case Op.AtomicUpdate:
    case Op.CompareExchange:
      return index === 0 ? bytesOf(ssa.typeOf(ssa.operand(step, 1))) : Infinity;
    case Op.Intrinsic:
      return ssa.intrinsicOf(step).startsWith('lifetime_') ? 0 : Infinity;
    default:
      return ssa.opOf(step) === Op.Return ? 0 : Infinity;
  }
}
