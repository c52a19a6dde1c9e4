import { newIntegers, NONE } from '@placement/contracts';
import { type BlockId, Effect, type LocalId, Op, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';

/** A local's record. The ids are stored plus one, so that a record of zeros says `NONE`. */
enum Field {
  Definition,
  Count,
  AddressCount,
  IsBase,
  PhiFed,
  /** Memory stays the same within an epoch. Each block starts one, and so does each instruction that orders loads. */
  Epoch,
  Size,
}

/** Where each local of a function in the legal form is defined, and how it is used. */
export class Uses {
  private readonly records: Int32Array;
  private readonly lastEpochs: Int32Array;
  private epoch = 0;

  constructor(private readonly ssa: SsaFunction) {
    this.records = newIntegers(ssa.localCount * Field.Size);
    this.lastEpochs = newIntegers(ssa.blockCount);
    for (let block = 0; block < ssa.blockCount; block++) {
      for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) this.addStep(step);
      this.lastEpochs[block] = this.epoch++;
    }
  }

  private addStep(step: StepId): void {
    const { ssa, records } = this;
    const op = ssa.opOf(step);
    for (let index = ssa.operandCount(step) - 1; index >= 0; index--) {
      const at = ssa.operand(step, index) * Field.Size;
      if (at < 0) continue;
      records[at + Field.Count]++;
      if (op === Op.Address && index === 0) records[at + Field.IsBase] = 1;
      if (op === Op.Phi) records[at + Field.PhiFed] = ssa.result(step) + 1;
      else if (index === 0 && (op === Op.Address || op === Op.Load || op === Op.Store))
        records[at + Field.AddressCount]++;
    }
    for (let index = ssa.resultCount(step) - 1; index >= 0; index--) {
      const at = ssa.resultAt(step, index) * Field.Size;
      records[at + Field.Definition] = step + 1;
      records[at + Field.Epoch] = this.epoch;
    }
    if (op >= Op.Load && op < Op.Jump && ssa.effectOf(step) === Effect.OrdersLoads) this.epoch++;
  }

  /** `NONE` for a constant or a parameter. */
  definitionOf(operand: SsaOperand): StepId {
    return operand < 0 ? NONE : this.records[operand * Field.Size + Field.Definition] - 1;
  }

  /** From now on it looks like a parameter, so that no user folds its def. */
  hideDefinition(local: LocalId): void {
    this.records[local * Field.Size + Field.Definition] = 0;
  }

  blockOf(local: LocalId): BlockId {
    const step = this.definitionOf(local);
    return step === NONE ? 0 : this.ssa.blockOf(step);
  }

  countOf(local: SsaOperand): number {
    return this.records[local * Field.Size + Field.Count];
  }

  /** Whether it is only loaded from, stored to, or the base of further addresses. */
  isOnlyAnAddress(local: LocalId): boolean {
    return this.records[local * Field.Size + Field.AddressCount] === this.countOf(local);
  }

  isBaseOfAddress(local: LocalId): boolean {
    return this.records[local * Field.Size + Field.IsBase] === 1;
  }

  /** The result of a phi that takes this local, or `NONE`. */
  phiFedBy(local: LocalId): LocalId {
    return this.records[local * Field.Size + Field.PhiFed] - 1;
  }

  epochOf(local: SsaOperand): number {
    return this.records[local * Field.Size + Field.Epoch];
  }

  lastEpochOf(block: BlockId): number {
    return this.lastEpochs[block];
  }
}
