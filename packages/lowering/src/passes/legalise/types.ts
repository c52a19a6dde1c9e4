import { bitsOf, direct, isBinary, isCall, isConversion, isLocal, isVector, Op } from '@placement/ir';
import type { LocalId, Passed, Signature, SsaFunction, SsaOperand, StepId, Type } from '@placement/ir';
import type { Draft } from '../draft.js';
import { hasType, isLegal, limbTypesOf } from './legal-types.js';
import { binaryOnLimbs, compareLimbs } from './limb-arithmetic.js';
import { LimbBuilder, type Limbs } from './limbs.js';

/**
 * Replaces each integer of a width that no register has with limbs, and returns whether the function had any. Switches
 * and all but the basic operators must be gone.
 */
export function legaliseTypes(draft: Draft): boolean {
  if (!draft.hasRareTypes() || !hasType(draft.ssa, isOddInteger)) return false;
  new TypeLegaliser(draft).run();
  return true;
}

function isOddInteger(type: Type): boolean {
  return !isLegal(type) && type !== 'ref' && !isVector(type);
}

class TypeLegaliser extends LimbBuilder {
  private readonly limbs = new Map<SsaOperand, Limbs>();
  private readonly returned = this.ssa.signature.results;

  run(): void {
    const { ssa, writer } = this;
    writer.before(ssa.firstStep(0));
    ssa.signature = this.legalSignature(ssa.signature);
    ssa.parameters = ssa.parameters.flatMap((parameter) => this.newLimbs(parameter));
    const steps = ssa.allSteps(this.draft.flow.order).filter((step) => !isLegalStep(ssa, step));
    // A phi's result may be read before its inputs are made.
    const phis = steps.filter((step) => ssa.opOf(step) === Op.Phi);
    const results = phis.map((phi) => this.newLimbs(ssa.result(phi)));
    for (const step of steps) if (ssa.opOf(step) !== Op.Phi) this.legalise(step);
    phis.forEach((phi, index) => this.splitPhi(phi, results[index]));
  }

  private legalise(step: StepId): void {
    const { ssa, writer } = this;
    const inputs = ssa.argumentsOf(step);
    writer.replacing(step);
    if (ssa.opOf(step) === Op.Return) writer.return(this.passed(inputs, this.returned));
    else if (ssa.opOf(step) === Op.Store) {
      this.storeLimbs(ssa.typeOf(inputs[1]), inputs[0], this.limbsOf(inputs[1]), ssa.accessOf(step));
    } else if (isCall(ssa.opOf(step))) {
      const signature = ssa.signatureOf(step);
      const sent = this.passed(inputs, signature.parameters);
      const results = ssa.resultsOf(step).flatMap((result) => this.newLimbs(result));
      writer.call(
        results,
        ssa.calleeOf(step),
        sent,
        this.legalSignature(signature),
        ssa.traitsOf(step),
        ssa.targetsOf(step),
      );
    } else if (ssa.opOf(step) === Op.Assembly || ssa.opOf(step) === Op.AssemblyJump) {
      for (const type of [...inputs, ...ssa.resultsOf(step)].map((operand) => ssa.typeOf(operand))) {
        if (limbTypesOf(type).length > 1) this.refuse(`an operand of assembly that has type ${type}`);
      }
      const results = ssa.resultsOf(step).flatMap((result) => this.newLimbs(result));
      writer.assembly(
        results,
        ssa.codeOf(step),
        inputs.flatMap((input) => this.limbsOf(input)),
        ssa.targetsOf(step),
      );
    } else {
      const limbs = this.compute(step, inputs);
      if (isLegal(ssa.typeOf(ssa.result(step)))) this.copy(ssa.result(step), limbs[0]);
      else this.limbs.set(ssa.result(step), limbs);
    }
  }

  private compute(step: StepId, inputs: readonly SsaOperand[]): Limbs {
    const { ssa } = this;
    const op = ssa.opOf(step);
    const [from, to] = [ssa.typeOf(inputs[0]), ssa.typeOf(ssa.result(step))];
    const [first, second, third] = inputs.map((input) => this.limbsOf(input));
    if (isBinary(op)) return binaryOnLimbs(this, op, to, first, second);
    if (isConversion(op)) return this.resizeLimbs(first, from, to, op === Op.Sext);
    switch (op) {
      case Op.Copy:
        return first;
      case Op.Compare:
        return [compareLimbs(this, ssa.predicateOf(step), from, first, second)];
      case Op.Select:
        return second.map((limb, index) => this.select(inputs[0], limb, third[index]));
      case Op.Load:
        return this.loadLimbs(to, inputs[0], ssa.accessOf(step));
      case Op.Intrinsic:
        // All but `opaque` were expanded.
        return first.flatMap((limb) => this.writer.intrinsic('opaque', [limb], [ssa.typeOf(limb)]));
      default:
        return this.refuse(`this operation on ${to}`);
    }
  }

  private splitPhi(phi: StepId, results: readonly LocalId[]): void {
    const { ssa, writer } = this;
    const inputs = ssa.argumentsOf(phi).map((value) => this.limbsOf(value));
    writer.replacing(phi);
    results.forEach((result, limb) => {
      const values = inputs.map((input) => input[limb]);
      writer.phi(result, values, ssa.targetsOf(phi));
    });
  }

  private passed(values: readonly SsaOperand[], declared: readonly Passed[]): SsaOperand[] {
    return values.flatMap((value, index) => {
      const { type, passing } = declared[index];
      if (isLegal(type) || passing.kind !== 'extended') return this.limbsOf(value);
      return this.normalise(this.limbsOf(value), type, passing.signed);
    });
  }

  private legalSignature(signature: Signature): Signature {
    const { parameters, results, convention } = signature;
    const split = [...parameters, ...results].find(({ type }) => limbTypesOf(type).length > 1);
    if (split && convention === 'win64') this.refuse(`under \`win64\`, passing ${split.type} by value`);
    return {
      ...signature,
      parameters: parameters.flatMap((parameter) =>
        this.legalPassed(parameter, { kind: 'group', count: 2, align: 16 }),
      ),
      results: results.flatMap((result) => this.legalPassed(result, { kind: 'direct' })),
    };
  }

  private legalPassed({ type, passing }: Passed, lowHalf: Passed['passing']): Passed[] {
    if (isLegal(type)) return [{ type, passing }];
    const bits = bitsOf(type);
    if (bits > 128) return this.refuse(`passing ${type}, which is wider than 128 bits, by value`);
    if (bits > 64) return [{ type: 'i64', passing: lowHalf }, direct('i64')];
    const fillsWord = bits > 16 && passing.kind === 'extended';
    return [{ type: limbTypesOf(type)[0], passing: fillsWord ? { kind: 'direct' } : passing }];
  }

  private limbsOf(operand: SsaOperand): Limbs {
    if (isLocal(operand) || isLegal(this.typeOf(operand))) return this.limbs.get(operand) ?? [operand];
    const value = this.ssa.integerOf(operand) ?? 0n;
    return limbTypesOf(this.typeOf(operand)).map((type, limb) => this.constant(type, value >> BigInt(64 * limb)));
  }

  private newLimbs(local: LocalId): LocalId[] {
    const type = this.typeOf(local);
    if (isLegal(type)) return [local];
    const limbs = limbTypesOf(type).map((limbType) => this.ssa.addLocal(limbType));
    this.limbs.set(local, limbs);
    return limbs;
  }
}

function isLegalStep(ssa: SsaFunction, step: StepId): boolean {
  for (let index = 0; index < ssa.operandCount(step); index++) {
    if (!isLegal(ssa.typeOf(ssa.operand(step, index)))) return false;
  }
  for (let index = 0; index < ssa.resultCount(step); index++) {
    if (!isLegal(ssa.typeOf(ssa.resultAt(step, index)))) return false;
  }
  return true;
}
