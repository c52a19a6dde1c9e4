import { NONE } from '@placement/contracts';
import {
  ANY_LANE,
  type Arrangement,
  bitsOfLanes,
  isLocal,
  laneCountOf,
  laneTypeOf,
  splatOf,
  type SsaOperand,
  type StepId,
  type Type,
  VECTOR_REGISTER,
  type VectorForm,
  type VectorOperation,
} from '@placement/ir';
import { isReduction } from '@placement/ir/internal';
import { Builder } from '../builder.js';
import type { Draft } from '../draft.js';
import { halved, laneBitsOf, tabulate } from './arrangements.js';

/** Gives the same result from other operations, or `NONE`. */
export type Expansion = (build: RegisterBuilder, type: Arrangement, inputs: readonly SsaOperand[]) => SsaOperand;
export type Expansions = Partial<Record<VectorOperation, Expansion>>;

/** A lane of a register. */
export interface Origin {
  readonly register: SsaOperand;
  readonly lane: number;
}

const NO_LANES: readonly number[] = [];
const ALL_ONES = (1n << 128n) - 1n;
/** Enough to see through the inserts that fill a register. */
const LONGEST_TRACE = 16;

/**
 * Writes steps on vector registers. What the target can't do in them, in any way known here, gives `NONE`, and so does
 * each operation on a `NONE`: the caller then works lane by lane. What was written on the way is dead.
 */
export class RegisterBuilder extends Builder {
  private readonly definitions = new Map<SsaOperand, StepId>();
  /** By block, form and operands. Within a block the writer only moves on. */
  private readonly written = new Map<string, SsaOperand>();
  /** Two operations may each expand to the other. */
  private readonly expanding = new Set<string>();

  constructor(
    draft: Draft,
    readonly selectsForm: ((form: VectorForm) => boolean) | undefined,
    private readonly expansions: Expansions,
  ) {
    super(draft);
  }

  get anything(): SsaOperand {
    return this.ssa.undefinedValue(VECTOR_REGISTER);
  }

  selects(operation: VectorOperation, type: Arrangement, lanes = NO_LANES): boolean {
    const isRequired = operation === 'and' || operation === 'or' || operation === 'xor';
    return isRequired || this.selectsForm?.({ operation, type, lanes }) === true;
  }

  apply(operation: VectorOperation, type: Arrangement, ...inputs: SsaOperand[]): SsaOperand {
    if (inputs.includes(NONE)) return NONE;
    const simplified = this.simplify(operation, type, inputs);
    if (simplified !== NONE) return simplified;
    if (this.selects(operation, type)) return this.write(operation, type, inputs);
    const key = `${operation} ${type}`;
    if (this.expanding.has(key)) return NONE;
    this.expanding.add(key);
    const expanded = this.expansions[operation]?.(this, type, inputs) ?? NONE;
    this.expanding.delete(key);
    return expanded;
  }

  /** `count` is below the lane's width. */
  shiftAll(operation: 'shl' | 'lshr' | 'ashr', type: Arrangement, register: SsaOperand, count: number): SsaOperand {
    return count === 0 ? register : this.apply(`${operation}_all`, type, register, this.ssa.integer('i32', count));
  }

  /** The target must select it. */
  write(operation: VectorOperation, type: Arrangement, inputs: readonly SsaOperand[], lanes = NO_LANES): SsaOperand {
    const key = `${this.writer.block} ${operation} ${type} ${inputs.join()} ${lanes.join()}`;
    let result = this.written.get(key);
    if (result === undefined) {
      result = this.writer.vector({ operation, type, lanes }, inputs, resultTypeOf(operation, type));
      this.written.set(key, result);
      this.definitions.set(result, this.writer.latest);
    }
    return result;
  }

  /** In the order of their making. */
  writtenSteps(): StepId[] {
    return [...this.definitions.values()];
  }

  /** The step that defines the operand, if it has this operation. Else `NONE`. */
  definitionAs(operation: VectorOperation, operand: SsaOperand): StepId {
    const step = this.definitions.get(operand);
    return step !== undefined && this.ssa.formOf(step).operation === operation ? step : NONE;
  }

  ofLanes(type: Arrangement, lanes: readonly bigint[]): SsaOperand {
    return this.constant(VECTOR_REGISTER, bitsOfLanes(lanes, laneBitsOf(type)));
  }

  /** The constant that has this in each lane. */
  repeated(type: Arrangement, lane: bigint): SsaOperand {
    return this.ofLanes(type, new Array<bigint>(laneCountOf(type)).fill(lane));
  }

  /** Of a register or a scalar, if it is a number. */
  constantBitsOf(operand: SsaOperand): bigint | undefined {
    const constant = isLocal(operand) ? undefined : this.ssa.constantOf(operand);
    return constant?.kind === 'float' ? constant.bits : this.ssa.unsignedOf(operand);
  }

  /** What each lane holds, if the register is such a constant. */
  repeatedIn(type: Arrangement, register: SsaOperand): bigint | undefined {
    const bits = this.constantBitsOf(register);
    return bits === undefined ? undefined : splatOf(bits, laneBitsOf(type));
  }

  /** Follows a lane back through the steps that only moved it. */
  originOf(type: Arrangement, register: SsaOperand, lane: number): Origin {
    const { ssa } = this;
    let origin = { register, lane };
    for (let depth = 0; depth < LONGEST_TRACE; depth++) {
      const step = this.definitions.get(origin.register);
      if (step === undefined) break;
      const form = ssa.formOf(step);
      const scale = laneCountOf(type) / laneCountOf(form.type);
      const outer = Math.floor(origin.lane / scale);
      if (form.operation === 'insert' && scale >= 1 && form.lanes[0] !== outer) {
        origin = { register: ssa.operand(step, 0), lane: origin.lane };
      } else if (form.operation === 'shuffle' && scale >= 1 && form.lanes[outer] !== ANY_LANE) {
        const source = form.lanes[outer] * scale + (origin.lane % scale);
        const count = laneCountOf(type);
        origin = { register: ssa.operand(step, source < count ? 0 : 1), lane: source % count };
      } else break;
    }
    return origin;
  }

  /** The scalar that an origin holds, if that takes no step. Else `NONE`. */
  scalarAt(type: Arrangement, { register, lane }: Origin): SsaOperand {
    const { ssa } = this;
    const bits = this.constantBitsOf(register);
    if (bits !== undefined) return this.constant(laneTypeOf(type), bits >> BigInt(lane * laneBitsOf(type)));
    if (ssa.isUndefined(register)) return ssa.undefinedValue(laneTypeOf(type));
    const step = this.definitions.get(register);
    if (step === undefined || ssa.formOf(step).type !== type) return NONE;
    const { operation, lanes } = ssa.formOf(step);
    if (operation === 'splat') return ssa.operand(step, 0);
    return operation === 'insert' && lanes[0] === lane ? ssa.operand(step, 1) : NONE;
  }

  extract(type: Arrangement, register: SsaOperand, lane: number): SsaOperand {
    const origin = this.originOf(type, register, lane);
    const known = this.scalarAt(type, origin);
    return known !== NONE ? known : this.write('extract', type, [origin.register], [origin.lane]);
  }

  insert(type: Arrangement, register: SsaOperand, scalar: SsaOperand, lane: number): SsaOperand {
    const { ssa } = this;
    if (ssa.isUndefined(scalar)) return register;
    const [old, bits] = [this.constantBitsOf(register), this.constantBitsOf(scalar)];
    if (bits !== undefined && old !== undefined) {
      const shift = BigInt(lane * laneBitsOf(type));
      const replaced = BigInt.asUintN(laneBitsOf(type), old >> shift);
      return this.constant(VECTOR_REGISTER, old ^ ((replaced ^ bits) << shift));
    }
    if (ssa.isUndefined(register)) {
      if (bits !== undefined) return this.repeated(type, bits);
      const extract = this.definitionAs('extract', scalar);
      if (extract !== NONE && ssa.formOf(extract).lanes[0] === lane) return ssa.operand(extract, 0);
    }
    return this.write('insert', type, [register, scalar], [lane]);
  }

  splat(type: Arrangement, scalar: SsaOperand): SsaOperand {
    const bits = this.constantBitsOf(scalar);
    if (bits !== undefined) return this.repeated(type, bits);
    return this.ssa.isUndefined(scalar) ? this.anything : this.apply('splat', type, scalar);
  }

  /** A register whose first lanes are these. */
  fill(type: Arrangement, scalars: readonly SsaOperand[]): SsaOperand {
    const [first] = scalars;
    if (scalars.length > 1 && scalars.every((scalar) => scalar === first)) return this.splat(type, first);
    // The constants go first, so that they fold.
    const lanes = tabulate(scalars.length, (lane) => lane);
    lanes.sort((one, other) => Number(isLocal(scalars[one])) - Number(isLocal(scalars[other])));
    return lanes.reduce((register, lane) => this.insert(type, register, scalars[lane], lane), this.anything);
  }

  /** A choice between `x + y` and `x` is `x + (y & mask)`, which needs no blend. */
  private selectChange(type: Arrangement, mask: SsaOperand, one: SsaOperand, other: SsaOperand): SsaOperand {
    const { ssa } = this;
    for (const [changed, kept, keeping] of [
      [one, other, 'and'],
      [other, one, 'and_not'],
    ] as const) {
      const step = this.definitions.get(changed);
      if (step === undefined || ssa.operand(step, 0) !== kept || ssa.formOf(step).type !== type) continue;
      const { operation } = ssa.formOf(step);
      if (operation !== 'add' && operation !== 'sub' && operation !== 'or' && operation !== 'xor') continue;
      return this.apply(operation, type, kept, this.apply(keeping, type, ssa.operand(step, 1), mask));
    }
    return NONE;
  }

  /** The register whose extension these are the halves of, or `NONE`. The high one may be undefined. */
  private beforeExtension(type: Arrangement, low: SsaOperand, high: SsaOperand): SsaOperand {
    const { ssa } = this;
    const sourceOf = (operation: VectorOperation, half: SsaOperand): SsaOperand => {
      const step = this.definitionAs(operation, half);
      return step !== NONE && ssa.formOf(step).type === type ? ssa.operand(step, 0) : NONE;
    };
    for (const kind of ['zext', 'sext'] as const) {
      const source = sourceOf(`${kind}_low`, low);
      if (source !== NONE && (ssa.isUndefined(high) || sourceOf(`${kind}_high`, high) === source)) return source;
    }
    return NONE;
  }

  /** What is plain from constants and from inverted operands. */
  private simplify(operation: VectorOperation, type: Arrangement, inputs: readonly SsaOperand[]): SsaOperand {
    const [first, second, third] = inputs;
    const [one, other, last] = inputs.map((input) => this.constantBitsOf(input));
    const inverseOf = (register: SsaOperand): SsaOperand => {
      const [not, xor] = [this.definitionAs('not', register), this.definitionAs('xor', register)];
      if (not !== NONE) return this.ssa.operand(not, 0);
      return xor !== NONE && this.constantBitsOf(this.ssa.operand(xor, 1)) === ALL_ONES
        ? this.ssa.operand(xor, 0)
        : NONE;
    };
    switch (operation) {
      case 'not':
        return one === undefined ? inverseOf(first) : this.constant(VECTOR_REGISTER, ~one);
      case 'xor':
        if (one !== undefined && other !== undefined) return this.constant(VECTOR_REGISTER, one ^ other);
        return other === ALL_ONES && this.selects('not', type) ? this.apply('not', type, first) : NONE;
      case 'and':
        if (one !== undefined && other !== undefined) return this.constant(VECTOR_REGISTER, one & other);
        if (!this.selects('and_not', type)) return NONE;
        if (inverseOf(first) !== NONE) return this.apply('and_not', type, second, inverseOf(first));
        return this.apply('and_not', type, first, inverseOf(second));
      case 'and_not':
        return this.apply(
          'and',
          type,
          first,
          other === undefined ? inverseOf(second) : this.apply('not', type, second),
        );
      case 'trunc_pair':
        return this.beforeExtension(halved(type), first, second);
      case 'select':
        if (inverseOf(first) !== NONE) return this.apply('select', type, inverseOf(first), third, second);
        if (last === 0n) return this.apply('and', type, first, second);
        if (other === 0n) return this.apply('and_not', type, third, first);
        if (other === ALL_ONES) return this.apply('or', type, first, third);
        return this.selectChange(type, first, second, third);
      default:
        return NONE;
    }
  }
}

function resultTypeOf(operation: VectorOperation, type: Arrangement): Type {
  if (operation === 'sign_bits') return 'i32';
  return operation === 'extract' || isReduction(operation) ? laneTypeOf(type) : VECTOR_REGISTER;
}
