import { newIntegers, NONE } from '@placement/contracts';
import { isLocal, type LocalId, Op, type SsaFunction, type SsaOperand, type StepId, type Type } from '@placement/ir';

const DEEPEST_ADDRESS = 4;

/** A load or a store, and its bytes: from `offset` on, counted from `base + index * scale`. */
export interface Touch {
  readonly step: StepId;
  readonly base: SsaOperand;
  readonly index: SsaOperand;
  readonly scale: number;
  readonly offset: number;
  readonly size: number;
}

/** The defs of the steps that a walk has passed. */
export class Definitions {
  /** By local: its def, plus one. */
  private readonly steps: Int32Array;

  constructor(private readonly ssa: SsaFunction) {
    this.steps = newIntegers(ssa.localCount);
  }

  note(local: LocalId, step: StepId): void {
    this.steps[local] = step + 1;
  }

  /** The operand's def, if it has this op. Else `NONE`. */
  as(op: Op, operand: SsaOperand): StepId {
    const step = isLocal(operand) && operand < this.steps.length ? this.steps[operand] - 1 : NONE;
    return step !== NONE && this.ssa.opOf(step) === op ? step : NONE;
  }

  touchOf(step: StepId, size: number): Touch {
    const { ssa } = this;
    let base = ssa.addressOf(step);
    let [index, scale, offset] = [NONE as SsaOperand, 0, 0];
    for (let depth = 0; depth < DEEPEST_ADDRESS && index === NONE; depth++) {
      const address = this.as(Op.Address, base);
      if (address === NONE || Math.abs(ssa.offsetOf(address)) > 2 ** 31) break;
      [base, index] = [ssa.baseOf(address), ssa.indexOf(address)];
      scale = index === NONE ? 0 : ssa.scaleOf(address);
      offset += ssa.offsetOf(address);
    }
    return { step, base, index, scale, offset, size };
  }
}

/** In bytes, or 0 for what is no plain word. */
export function sizeOf(type: Type): number {
  if (type === 'i64' || type === 'ptr' || type === 'f64') return 8;
  if (type === 'i32' || type === 'f32') return 4;
  return type === 'i16' ? 2 : type === 'i8' ? 1 : 0;
}

export function haveOneBase(one: Touch, other: Touch): boolean {
  return one.base === other.base && one.index === other.index && one.scale === other.scale;
}
