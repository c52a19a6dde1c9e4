/**
 * Leaves to the selector only what the x87 does by itself with an `f80`, and the mere moving of an `f128`. libgcc does
 * the rest. Conversions with integers and the intrinsics of libm must be expanded already.
 */
import { NONE } from '@placement/contracts';
import {
  type IntegerPredicate,
  isConversion,
  isWideFloat,
  type LocalId,
  Op,
  operatorOf,
  type Predicate,
  type SsaOperand,
  type StepId,
  StepWriter,
  type Type,
  type WideFloatType,
} from '@placement/ir';
import { isFloatBinary, libgccMode } from '@placement/ir/internal';
import type { Draft } from '../draft.js';
import { SplittingBuilder } from '../splitting-builder.js';
import { leastSigned } from './expander.js';
import { hasType } from './legal-types.js';

/** The routine that decides each predicate, and how its result then compares with zero. */
const COMPARISONS: Partial<Record<Predicate, readonly [routine: string, test: IntegerPredicate]>> = {
  foeq: ['eq', 'eq'],
  fune: ['ne', 'ne'],
  ford: ['unord', 'eq'],
  funo: ['unord', 'ne'],
  folt: ['lt', 'slt'],
  fuge: ['lt', 'sge'],
  fole: ['le', 'sle'],
  fugt: ['le', 'sgt'],
  fogt: ['gt', 'sgt'],
  fule: ['gt', 'sle'],
  foge: ['ge', 'sge'],
  fult: ['ge', 'slt'],
};

/** Returns whether it changed anything. */
export function expandWideFloats(draft: Draft, longDouble: WideFloatType | undefined): boolean {
  const { ssa } = draft;
  if (!draft.hasRareTypes() || !hasType(ssa, isWideFloat)) return false;
  const build = new WideFloatBuilder(draft, longDouble);
  for (const { type } of [...ssa.signature.parameters, ...ssa.signature.results]) {
    if (build.lacks(type)) draft.refuseFunction(`on this target, the type ${type}`);
  }
  const hasChanged = build.rewrite((step) => build.expand(step));
  build.reserveScratch();
  return hasChanged;
}

class WideFloatBuilder extends SplittingBuilder {
  /** The address of the bytes through which each bitcast goes. */
  private scratch: LocalId = NONE;

  constructor(
    draft: Draft,
    private readonly longDouble: WideFloatType | undefined,
  ) {
    super(draft);
  }

  lacks(type: Type): boolean {
    return type === 'f80' ? this.longDouble !== 'f80' : type === 'f128' && this.longDouble === undefined;
  }

  expand(step: StepId): boolean {
    const { ssa } = this;
    if (!this.mayConcern(step)) return false;
    const inputs = ssa.argumentsOf(step);
    const types = [...inputs, ...ssa.resultsOf(step)].map((operand) => ssa.typeOf(operand));
    if (!types.some(isWideFloat)) return false;
    for (const type of types) if (this.lacks(type)) this.refuse(`on this target, the type ${type}`);
    const op = ssa.opOf(step);
    let value: SsaOperand = NONE;
    if (op === Op.Select) value = this.choose(inputs[0], inputs[1], inputs[2]);
    else if (op === Op.Bitcast) value = this.reinterpret(inputs[0], types[1]);
    else if (types.includes('f128')) value = this.inSoftware(step, inputs, types);
    if (value !== NONE && ssa.result(step) !== NONE) this.copy(ssa.result(step), value);
    return value !== NONE;
  }

  /** Vector registers bring whole functions here, so this makes no garbage. */
  private mayConcern(step: StepId): boolean {
    const { ssa } = this;
    if (ssa.opOf(step) === Op.Vector || ssa.opOf(step) === Op.TargetIntrinsic) return false;
    for (let index = ssa.operandCount(step) - 1; index >= 0; index--) {
      if (isWideFloat(ssa.typeOf(ssa.operand(step, index)))) return true;
    }
    return ssa.resultCount(step) > 1 || (ssa.result(step) !== NONE && isWideFloat(ssa.typeOf(ssa.result(step))));
  }

  reserveScratch(): void {
    if (this.scratch === NONE) return;
    const writer = new StepWriter(this.ssa).before(this.ssa.firstStep(0));
    writer.reserve(16, 16);
    this.ssa.setResult(writer.latest, 0, this.scratch);
  }

  /** `NONE` for a step that only moves an `f128`. */
  private inSoftware(step: StepId, inputs: SsaOperand[], [from, to]: Type[]): SsaOperand {
    const { ssa } = this;
    const op = ssa.opOf(step);
    if (isFloatBinary(op)) return this.callLibrary(`__${operatorOf(op).slice(1)}tf3`, inputs, from);
    if (op === Op.Compare) return this.compareInSoftware(ssa.predicateOf(step), inputs);
    if (isConversion(op)) {
      return this.callLibrary(
        `__${op === Op.Fpext ? 'extend' : 'trunc'}${libgccMode(from)}${libgccMode(to)}2`,
        inputs,
        to,
      );
    }
    const name = op === Op.Intrinsic ? ssa.intrinsicOf(step) : undefined;
    if (name === 'raise_unordered') return this.callLibrary('__lttf2', inputs, 'i32');
    if (name !== 'fneg' && name !== 'fabs') return NONE;
    const [bits, sign] = [this.reinterpret(inputs[0], 'i128'), leastSigned(128)];
    return this.reinterpret(name === 'fneg' ? this.binary(Op.Xor, bits, sign) : this.binary(Op.And, bits, ~sign), from);
  }

  private compareInSoftware(predicate: Predicate, inputs: SsaOperand[]): SsaOperand {
    const comparison = COMPARISONS[predicate];
    if (comparison !== undefined) {
      return this.compare(comparison[1], this.callLibrary(`__${comparison[0]}tf2`, inputs, 'i32'), 0n);
    }
    const fueq = this.binary(Op.Or, this.compareInSoftware('funo', inputs), this.compareInSoftware('foeq', inputs));
    return predicate === 'fueq' ? fueq : this.not(fueq);
  }

  private choose(condition: SsaOperand, whenTrue: SsaOperand, whenFalse: SsaOperand): SsaOperand {
    const { ssa, writer } = this;
    const [taken, untaken, join] = [this.newBlock(), this.newBlock(), this.newBlock()];
    writer.branch(condition, taken, untaken);
    writer.atEnd(taken).jump(join);
    writer.atEnd(untaken).jump(join);
    const chosen = ssa.addLocal(ssa.typeOf(whenTrue));
    writer.atEnd(join).phi(chosen, [whenTrue, whenFalse], [taken, untaken]);
    return chosen;
  }

  private reinterpret(value: SsaOperand, type: Type): SsaOperand {
    if (this.typeOf(value) === type) return value;
    if (this.scratch === NONE) this.scratch = this.ssa.addLocal('ptr');
    this.store(this.scratch, value, 'plain');
    return this.load(type, this.scratch, 'plain');
  }
}
