import {
  type AtomicOperator,
  bitsOf,
  integerType,
  type IntrinsicName,
  isFloat,
  Op,
  type Ordering,
  type SsaOperand,
  type StepId,
  StepTrait,
  type Type,
} from '@placement/ir';
import { OP_NAMED } from '@placement/ir/internal';
import type { Builder } from '../builder.js';
import { exactLogarithm } from '../clean/fold.js';
import type { Draft } from '../draft.js';
import type { LoweringOptions } from '../lowered-function.js';
import { SplittingBuilder } from '../splitting-builder.js';
import { accessedType, isHardAtomic } from './legal-types.js';
import { exchangeByLibrary, loadByLibrary, storeByLibrary } from './libatomic.js';

/** The memory that an atomic instruction works on, and what reaches it. */
interface Cell {
  readonly address: SsaOperand;
  /** Never a float: those are handled as their bits. */
  readonly type: Type;
  readonly ordering: Ordering;
  readonly means: 'word' | 'pair' | 'library';
}

const KEEPS_OLD_VALUE = { smin: 'slt', smax: 'sgt', umin: 'ult', umax: 'ugt' } as const;
const RETRY_PROBABILITY = 0.1;

/**
 * Leaves only the atomic instructions that the target has. The others are built on a compare-and-exchange, which is
 * `compareExchange`, `compare_exchange_pair` or a call into libatomic. Returns whether it changed anything.
 */
export function expandAtomics(draft: Draft, options: LoweringOptions): boolean {
  if (!draft.contents.atomic) return false;
  const build = new AtomicBuilder(draft, options);
  return build.rewrite((step) => build.expand(step));
}

class AtomicBuilder extends SplittingBuilder {
  constructor(
    draft: Draft,
    private readonly options: LoweringOptions,
  ) {
    super(draft);
  }

  expand(step: StepId): boolean {
    const { ssa } = this;
    if (!isHardAtomic(ssa, step)) return false;
    const [op, type] = [ssa.opOf(step), accessedType(ssa, step)];
    const cell = this.cellOf(step, type, op === Op.Load || op === Op.Store ? 'seq_cst' : ssa.orderingOf(step));
    if (op !== Op.Store) this.copy(ssa.result(step), this.convert(Op.Bitcast, this.oldContents(step, cell), type));
    else if (cell.means === 'library') storeByLibrary(this, cell.address, ssa.storedOf(step));
    else this.update(cell, 'xchg', ssa.storedOf(step));
    return true;
  }

  private cellOf(step: StepId, type: Type, ordering: Ordering): Cell {
    const bits = bitsOf(type);
    if (exactLogarithm(BigInt(bits)) < 3) this.refuse(`an atomic operation on ${type}`);
    const hasPairs = this.options.nativeIntrinsics.compare_exchange_pair !== undefined;
    const needsLibrary = this.ssa.hasTrait(step, StepTrait.Unaligned) || bits > (hasPairs ? 128 : 64);
    const means = needsLibrary ? 'library' : bits === 128 ? 'pair' : 'word';
    return { address: this.ssa.addressOf(step), type: isFloat(type) ? integerType(bits) : type, ordering, means };
  }

  private oldContents(step: StepId, cell: Cell): SsaOperand {
    const { ssa } = this;
    if (ssa.opOf(step) === Op.AtomicUpdate) return this.update(cell, ssa.atomicOperatorOf(step), ssa.storedOf(step));
    if (ssa.opOf(step) === Op.CompareExchange) {
      return this.exchange(cell, this.bitsIn(cell, ssa.expectedOf(step)), this.bitsIn(cell, ssa.replacementOf(step)));
    }
    if (cell.means === 'library') return loadByLibrary(this, cell.type, cell.address);
    if (this.options.nativeIntrinsics.atomic_load_pair) return this.onPair('atomic_load_pair', [cell.address]);
    // Otherwise a pair is known to have been read in one step only once it has been written back.
    const zero = this.constant(cell.type, 0n);
    return this.exchange(cell, zero, zero);
  }

  private update(cell: Cell, operator: AtomicOperator, input: SsaOperand): SsaOperand {
    const { address, type, ordering } = cell;
    if (cell.means === 'word' && this.options.nativeAtomics.includes(operator)) {
      return this.writer.atomicUpdate(operator, address, this.bitsIn(cell, input), ordering);
    }
    // The first guess may be torn: the exchange then fails, and gives a better one.
    let found = this.load(type, address, 'volatile');
    const fails = (expected: SsaOperand): SsaOperand => {
      const old = this.convert(Op.Bitcast, expected, this.typeOf(input));
      found = this.exchange(cell, expected, this.bitsIn(cell, updatedValue(this, operator, old, input)));
      return this.compare('ne', found, expected);
    };
    return this.loop(found, RETRY_PROBABILITY, fails, () => found);
  }

  private exchange({ address, ordering, means }: Cell, expected: SsaOperand, replacement: SsaOperand): SsaOperand {
    if (means === 'library') return exchangeByLibrary(this, address, expected, replacement);
    if (means === 'word') return this.writer.compareExchange(address, expected, replacement, ordering);
    const halves = [expected, replacement].flatMap((value) => [value, this.shift(Op.Lshr, value, 64)]);
    return this.onPair('compare_exchange_pair', [address, ...halves.map((half) => this.resize(half, 'i64'))]);
  }

  /** Gives its two results as one. */
  private onPair(name: IntrinsicName, inputs: SsaOperand[]): SsaOperand {
    const [low, high] = this.writer.intrinsic(name, inputs, ['i64', 'i64']).map((half) => this.resize(half, 'i128'));
    return this.binary(Op.Or, low, this.shift(Op.Shl, high, 64));
  }

  private bitsIn({ type }: Cell, value: SsaOperand): SsaOperand {
    return this.convert(Op.Bitcast, value, type);
  }
}

function updatedValue(build: Builder, operator: AtomicOperator, old: SsaOperand, input: SsaOperand): SsaOperand {
  switch (operator) {
    case 'xchg':
      return input;
    case 'nand':
      return build.not(build.binary(Op.And, old, input));
    case 'smin':
    case 'smax':
    case 'umin':
    case 'umax':
      return build.select(build.compare(KEEPS_OLD_VALUE[operator], old, input), old, input);
    case 'uinc_wrap':
      return build.select(build.compare('ult', old, input), build.binary(Op.Add, old, 1n), 0n);
    case 'udec_wrap': {
      // Zero goes down to the largest value, so it wraps too.
      const less = build.binary(Op.Sub, old, 1n);
      return build.select(build.compare('ult', less, input), less, input);
    }
    case 'usub_cond':
      return build.select(build.compare('uge', old, input), build.binary(Op.Sub, old, input), old);
    case 'usub_sat':
    case 'fmin':
    case 'fmax':
    case 'fminimum':
    case 'fmaximum':
      // `expandOperations` comes later.
      return build.writer.intrinsic(operator, [old, input], [build.typeOf(old)])[0];
    default:
      return build.binary(OP_NAMED[operator], old, input);
  }
}
