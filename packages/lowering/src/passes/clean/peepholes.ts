import { newIntegers, NONE } from '@placement/contracts';
import { bitsOf, isBinary, isLocal, Op, type Predicate, type SsaFunction } from '@placement/ir';
import type { SsaOperand, StepId } from '@placement/ir';
import { exactLogarithm, foldBinary, foldCompare, foldConvert, foldSelect, standsReversed } from './fold.js';

/** Relocations reach this far from a symbol on each target, wherever the symbol lies. */
const FARTHEST_SYMBOL_OFFSET = 1 << 20;

/** Local rewrites, which look at an instruction and at the defs of its operands. */
export class Peepholes {
  /** By local that a binary operator or a conversion defines: that step, plus one. */
  private readonly definitions: Int32Array;

  constructor(private readonly ssa: SsaFunction) {
    this.definitions = newIntegers(ssa.localCount);
  }

  /**
   * Takes a copy, or a step with no effect. Gives an operand that can replace its result, or else `NONE`, and may then
   * have improved it in place.
   */
  simplify(step: StepId, op: Op): SsaOperand {
    const { ssa } = this;
    if (op === Op.Address) return this.simplifyAddress(step);
    if (op === Op.Compare) return this.simplifyCompare(step);
    if (op === Op.Copy) return ssa.inputOf(step);
    if (op === Op.Select) return foldSelect(ssa, ssa.conditionOf(step), ssa.whenTrueOf(step), ssa.whenFalseOf(step));
    if (op === Op.Shuffle || op === Op.Vector) return NONE;
    this.definitions[ssa.result(step)] = step + 1;
    return isBinary(op) ? this.simplifyBinary(step, op) : this.simplifyConversion(step, op);
  }

  /** A branch on `not c` is a branch on `c` with its targets exchanged. Returns whether it was one. */
  simplifyBranch(branch: StepId): boolean {
    const { ssa } = this;
    const not = this.definitionOf(ssa.conditionOf(branch));
    if (not === NONE || ssa.opOf(not) !== Op.Xor || ssa.numberOf(ssa.rightOf(not)) !== -1) return false;
    const whenTrue = ssa.target(branch, 0);
    const probability = ssa.probabilityOf(branch);
    ssa.setOperand(branch, 0, ssa.leftOf(not));
    ssa.setTarget(branch, 0, ssa.target(branch, 1));
    ssa.setTarget(branch, 1, whenTrue);
    if (probability !== undefined) ssa.setProbability(branch, 1 - probability);
    return true;
  }

  private simplifyBinary(step: StepId, op: Op): SsaOperand {
    const { ssa } = this;
    if (standsReversed(op, ssa.leftOf(step), ssa.rightOf(step))) this.exchangeOperands(step);
    const folded = foldBinary(ssa, op, ssa.leftOf(step), ssa.rightOf(step));
    if (folded === NONE && op === Op.Mul && !isLocal(ssa.rightOf(step))) this.shiftInstead(step);
    return folded;
  }

  private shiftInstead(multiply: StepId): void {
    const { ssa } = this;
    const factor = ssa.constantOf(ssa.rightOf(multiply));
    if (factor.kind !== 'integer') return;
    const count = exactLogarithm(BigInt.asUintN(bitsOf(factor.type), factor.value));
    if (count <= 0) return;
    ssa.setOp(multiply, Op.Shl);
    ssa.setOperand(multiply, 1, ssa.integer(factor.type, count));
  }

  private simplifyCompare(step: StepId): SsaOperand {
    const { ssa } = this;
    if (!isLocal(ssa.leftOf(step)) && isLocal(ssa.rightOf(step))) {
      this.exchangeOperands(step);
      ssa.setPredicate(step, MIRRORED[ssa.predicateOf(step)] ?? ssa.predicateOf(step));
    }
    const predicate = ssa.predicateOf(step);
    // C widens a truth value to an int, and then tests that.
    const widening = this.definitionOf(ssa.leftOf(step));
    if (widening !== NONE && ssa.opOf(widening) === Op.Zext && ssa.typeOf(ssa.inputOf(widening)) === 'i1') {
      if (predicate === 'ne' && ssa.numberOf(ssa.rightOf(step)) === 0) return ssa.inputOf(widening);
    }
    return foldCompare(ssa, predicate, ssa.leftOf(step), ssa.rightOf(step));
  }

  private simplifyConversion(step: StepId, op: Op): SsaOperand {
    const { ssa } = this;
    const type = ssa.typeOf(ssa.result(step));
    const inner = op === Op.Trunc || op === Op.Bitcast ? this.definitionOf(ssa.inputOf(step)) : NONE;
    if (inner !== NONE) {
      const innerOp = ssa.opOf(inner);
      if (op === Op.Trunc ? innerOp === Op.Zext || innerOp === Op.Sext : innerOp === Op.Bitcast) {
        if (bitsOf(ssa.typeOf(ssa.inputOf(inner))) < bitsOf(type)) ssa.setOp(step, innerOp);
        ssa.setOperand(step, 0, ssa.inputOf(inner));
      }
    }
    return foldConvert(ssa, ssa.opOf(step), ssa.inputOf(step), type);
  }

  private simplifyAddress(step: StepId): SsaOperand {
    const { ssa } = this;
    const index = ssa.indexOf(step);
    if (index !== NONE && (isLocal(index) || !this.absorbIndex(step))) return NONE;
    const base = ssa.baseOf(step);
    if (ssa.offsetOf(step) === 0) return base;
    if (isLocal(base)) return NONE;
    const constant = ssa.constantOf(base);
    if (constant.kind !== 'symbol') return NONE;
    const offset = constant.offset + ssa.offsetOf(step);
    return Math.abs(offset) < FARTHEST_SYMBOL_OFFSET ? ssa.symbol(constant.symbol, offset) : NONE;
  }

  private absorbIndex(address: StepId): boolean {
    const { ssa } = this;
    const index = ssa.integerOf(ssa.indexOf(address));
    if (index === undefined) return false;
    const offset = Number(BigInt(ssa.offsetOf(address)) + index * BigInt(ssa.scaleOf(address)));
    if (!Number.isSafeInteger(offset)) return false;
    ssa.setAddress(address, ssa.baseOf(address), NONE, 1, offset);
    return true;
  }

  private exchangeOperands(step: StepId): void {
    const left = this.ssa.leftOf(step);
    this.ssa.setOperand(step, 0, this.ssa.rightOf(step));
    this.ssa.setOperand(step, 1, left);
  }

  private definitionOf(operand: SsaOperand): StepId {
    return isLocal(operand) ? this.definitions[operand] - 1 : NONE;
  }
}

/** What holds once the operands are exchanged. The predicates that aren't listed are symmetric. */
export const MIRRORED: Partial<Record<Predicate, Predicate>> = {
  ...{ slt: 'sgt', sle: 'sge', sgt: 'slt', sge: 'sle', ult: 'ugt', ule: 'uge', ugt: 'ult', uge: 'ule' },
  ...{ folt: 'fogt', fole: 'foge', fogt: 'folt', foge: 'fole', fult: 'fugt', fule: 'fuge', fugt: 'fult', fuge: 'fule' },
};
