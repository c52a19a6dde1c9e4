import { NONE } from '@placement/contracts';
import { integerType, Op, type SsaFunction, type SsaOperand, type StepId, StepWriter } from '@placement/ir';
import { type Definitions, haveOneBase, sizeOf, type Touch } from './touches.js';

/** Loads a word at once where the program puts it together from its bytes, in either order. */
export class ByteLoads {
  /** Since memory was last written: the loads of one byte, and the `or`s after the second of them. */
  readonly loads: StepId[] = [];
  readonly ors: StepId[] = [];

  constructor(
    private readonly ssa: SsaFunction,
    private readonly definitions: Definitions,
  ) {}

  /** The outermost `or` comes last, and goes first. */
  join(): void {
    const { ors } = this;
    const fresh = ors.length === 0 ? undefined : new Set(this.loads);
    for (let or = ors.pop(); or !== undefined && fresh !== undefined; or = ors.pop()) this.joinAt(or, fresh);
    this.loads.length = 0;
  }

  private joinAt(or: StepId, fresh: ReadonlySet<StepId>): void {
    const { ssa } = this;
    const loads: StepId[] = [];
    const result = ssa.result(or);
    const type = ssa.typeOf(result);
    if (!this.gather(result, 0, sizeOf(type), loads, 0)) return;
    const count = loads.length;
    if ((count !== 2 && count !== 4 && count !== 8) || loads.filter((load) => fresh.has(load)).length < count) return;
    const touches = loads.map((load) => this.definitions.touchOf(load, 1));
    const direction = touches[1].offset - touches[0].offset;
    const isInLine = (touch: Touch, byte: number): boolean =>
      haveOneBase(touch, touches[0]) && touch.offset === touches[0].offset + byte * direction;
    if (Math.abs(direction) !== 1 || !touches.every(isInLine)) return;
    const joined = integerType(8 * count);
    const writer = new StepWriter(ssa).replacing(or);
    const word = writer.load(joined, ssa.addressOf(loads[direction > 0 ? 0 : count - 1]));
    const value = direction > 0 ? word : writer.intrinsic('bswap', [word], [joined])[0];
    if (joined !== type) writer.convert(Op.Zext, value, type);
    ssa.setResult(writer.latest, 0, result);
  }

  /** Notes the load of each byte that the operand holds, once it is shifted to start at `byte`. */
  private gather(operand: SsaOperand, byte: number, size: number, loads: StepId[], depth: number): boolean {
    const { ssa } = this;
    if (byte >= size || depth > 2 * size) return false;
    const or = this.definitions.as(Op.Or, operand);
    if (or !== NONE) {
      return (
        this.gather(ssa.leftOf(or), byte, size, loads, depth + 1) &&
        this.gather(ssa.rightOf(or), byte, size, loads, depth + 1)
      );
    }
    const shift = this.definitions.as(Op.Shl, operand);
    if (shift !== NONE) {
      const places = ssa.numberOf(ssa.rightOf(shift)) ?? 0;
      return (
        places > 0 && places % 8 === 0 && this.gather(ssa.leftOf(shift), byte + places / 8, size, loads, depth + 1)
      );
    }
    const widening = this.definitions.as(Op.Zext, operand);
    const load = widening === NONE ? NONE : this.definitions.as(Op.Load, ssa.inputOf(widening));
    if (load === NONE || loads.at(byte) !== undefined) return false;
    loads[byte] = load;
    return true;
  }
}
