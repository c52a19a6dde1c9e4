import { bitsOf, integerType, isAtomicAccess, isFloat } from '@placement/ir';
import type { AtomicOperator, AtomicUpdate, CompareExchange, Instruction, IntrinsicName, Load } from '@placement/ir';
import type { Operand, Ordering, Store, Type } from '@placement/ir';
import type { Builder } from '../builder.js';
import { exactLogarithm } from '../clean/fold.js';
import type { Draft } from '../draft.js';
import type { ControlFlow } from '../flow/control-flow.js';
import type { LoweringOptions } from '../lowered-function.js';
import { exchangeByLibrary, loadByLibrary, storeByLibrary } from './libatomic.js';
import { LoopBuilder } from './loop-builder.js';

type Atomic = Load | Store | AtomicUpdate | CompareExchange;

/** The memory that an atomic instruction works on, and what reaches it. */
interface Cell {
  readonly address: Operand;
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
export function expandAtomics(draft: Draft, flow: ControlFlow, options: LoweringOptions): boolean {
  if (!draft.contents.atomic) return false;
  const isPicked = (step: Instruction): step is Atomic => {
    if (step.kind !== 'load' && step.kind !== 'store')
      return step.kind === 'atomicUpdate' || step.kind === 'compareExchange';
    return isAtomicAccess(step.access) && (step.unaligned === true || bitsOf(typeOf(draft, step)) > 64);
  };
  const build = new AtomicBuilder(draft, options);
  return build.rewrite(flow, isPicked, (atomic) => build.expand(atomic));
}

function typeOf(draft: Draft, atomic: Atomic): Type {
  return draft.typeOf(atomic.kind === 'store' ? atomic.value : atomic.result);
}

class AtomicBuilder extends LoopBuilder {
  constructor(
    draft: Draft,
    private readonly options: LoweringOptions,
  ) {
    super(draft);
  }

  expand(atomic: Atomic): void {
    const cell = this.cellOf(atomic);
    if (atomic.kind !== 'store') {
      this.copy(atomic.result, this.convert('bitcast', this.oldContents(atomic, cell), this.typeOf(atomic.result)));
    } else if (cell.means === 'library') storeByLibrary(this, cell.address, atomic.value);
    else this.update(cell, 'xchg', atomic.value);
  }

  private cellOf(atomic: Atomic): Cell {
    const type = typeOf(this.draft, atomic);
    const bits = bitsOf(type);
    if (exactLogarithm(BigInt(bits)) < 3) this.refuse(`an atomic operation on ${type}`);
    const hasPairs = this.options.nativeIntrinsics.compare_exchange_pair !== undefined;
    const needsLibrary = atomic.unaligned === true || bits > (hasPairs ? 128 : 64);
    return {
      address: atomic.address,
      type: isFloat(type) ? integerType(bits) : type,
      ordering: 'ordering' in atomic ? atomic.ordering : 'seq_cst',
      means: needsLibrary ? 'library' : bits === 128 ? 'pair' : 'word',
    };
  }

  private oldContents(atomic: Exclude<Atomic, Store>, cell: Cell): Operand {
    switch (atomic.kind) {
      case 'atomicUpdate':
        return this.update(cell, atomic.operator, atomic.value);
      case 'compareExchange':
        return this.exchange(cell, this.bitsIn(cell, atomic.expected), this.bitsIn(cell, atomic.replacement));
      case 'load': {
        if (cell.means === 'library') return loadByLibrary(this, cell.type, cell.address);
        if (this.options.nativeIntrinsics.atomic_load_pair) return this.onPair('atomic_load_pair', [cell.address]);
        // Otherwise a pair is known to have been read in one step only once it has been written back.
        const zero = this.constant(cell.type, 0n);
        return this.exchange(cell, zero, zero);
      }
    }
  }

  private update(cell: Cell, operator: AtomicOperator, input: Operand): Operand {
    const { address, type, ordering } = cell;
    if (cell.means === 'word' && this.options.nativeAtomics.includes(operator)) {
      const [value, result] = [this.bitsIn(cell, input), this.draft.addLocal(type)];
      this.output.push({ kind: 'atomicUpdate', result, operator, address, value, ordering, position: this.position });
      return result;
    }
    // The first guess may be torn: the exchange then fails, and gives a better one.
    let found = this.load(type, address, 'volatile');
    const fails = (expected: Operand): Operand => {
      const old = this.convert('bitcast', expected, this.typeOf(input));
      found = this.exchange(cell, expected, this.bitsIn(cell, updatedValue(this, operator, old, input)));
      return this.compare('ne', found, expected);
    };
    return this.loop(found, RETRY_PROBABILITY, fails, () => found);
  }

  private exchange({ address, type, ordering, means }: Cell, expected: Operand, replacement: Operand): Operand {
    if (means === 'library') return exchangeByLibrary(this, address, expected, replacement);
    if (means === 'word') {
      const [result, position] = [this.draft.addLocal(type), this.position];
      this.output.push({ kind: 'compareExchange', result, address, expected, replacement, ordering, position });
      return result;
    }
    const halves = [expected, replacement].flatMap((value) => [value, this.shift('lshr', value, 64)]);
    return this.onPair('compare_exchange_pair', [address, ...halves.map((half) => this.resize(half, 'i64'))]);
  }

  /** Gives its two results as one. */
  private onPair(name: IntrinsicName, inputs: Operand[]): Operand {
    const [low, high] = this.nativeIntrinsic(name, inputs, ['i64', 'i64']).map((half) => this.resize(half, 'i128'));
    return this.binary('or', low, this.shift('shl', high, 64));
  }

  private bitsIn({ type }: Cell, value: Operand): Operand {
    return this.convert('bitcast', value, type);
  }
}

function updatedValue(build: Builder, operator: AtomicOperator, old: Operand, input: Operand): Operand {
  switch (operator) {
    case 'xchg':
      return input;
    case 'nand':
      return build.not(build.binary('and', old, input));
    case 'smin':
    case 'smax':
    case 'umin':
    case 'umax':
      return build.select(build.compare(KEEPS_OLD_VALUE[operator], old, input), old, input);
    case 'uinc_wrap':
      return build.select(build.compare('ult', old, input), build.binary('add', old, 1n), 0n);
    case 'udec_wrap': {
      // Zero goes down to the largest value, so it wraps too.
      const less = build.binary('sub', old, 1n);
      return build.select(build.compare('ult', less, input), less, input);
    }
    case 'usub_cond':
      return build.select(build.compare('uge', old, input), build.binary('sub', old, input), old);
    case 'usub_sat':
    case 'fmin':
    case 'fmax':
    case 'fminimum':
    case 'fmaximum':
      // `expandOperations` comes later.
      return build.nativeIntrinsic(operator, [old, input], [build.typeOf(old)])[0];
    default:
      return build.binary(operator, old, input);
  }
}
