import {
  bitsOf,
  forEachResult,
  replaceOperands,
  type Call,
  type Instruction,
  type LocalId,
  type Operand,
  type Passed,
  type Phi,
  type Signature,
  type Type,
} from '@placement/ir';
import type { Draft } from '../draft.js';
import type { ControlFlow } from '../flow/control-flow.js';
import { binaryOnLimbs, compareLimbs } from './limb-arithmetic.js';
import { isLegal, limbTypesOf } from './legal-types.js';
import { LimbBuilder, type Limbs } from './limbs.js';

/** Whether a local, a constant or a result has a width that no register has. */
export function hasIllegalTypes({ contents, locals, signature }: Draft): boolean {
  const isIllegal = ({ type }: { type: Type }): boolean => !isLegal(type);
  return (
    contents.illegalConstant || (contents.illegalLocal && locals.some(isIllegal)) || signature.results.some(isIllegal)
  );
}

/** Replaces each integer of an illegal width with limbs. Switches and all but the basic operators must be gone. */
export function legaliseTypes(draft: Draft, flow: ControlFlow): void {
  new TypeLegaliser(draft).run(flow);
}

class TypeLegaliser extends LimbBuilder {
  private readonly limbs = new Map<LocalId, Limbs>();

  run(flow: ControlFlow): void {
    const { draft } = this;
    const { results } = draft.signature;
    this.position = draft.blocks[0].instructions.at(0)?.position ?? draft.blocks[0].terminator.position;
    draft.signature = this.legalSignature(draft.signature);
    draft.parameters = draft.parameters.flatMap((parameter) => this.newLimbs(parameter));
    const blocks = flow.order.map((block) => draft.blocks[block]);
    const phiResults = blocks.map((block) => block.phis.map((phi) => this.newLimbs(phi.result)));
    for (const block of blocks) {
      this.output = [];
      for (const instruction of block.instructions) {
        this.position = instruction.position;
        if (this.isLegalInstruction(instruction)) this.output.push(instruction);
        else this.legalise(instruction);
      }
      const { terminator } = block;
      if (terminator.kind === 'return') terminator.values = this.passed(terminator.values, results);
      block.instructions = this.output;
    }
    blocks.forEach((block, index) => {
      block.phis = block.phis.flatMap((phi, place) => this.splitPhi(phi, phiResults[index][place]));
    });
  }

  private isLegalInstruction(instruction: Instruction): boolean {
    let allLegal = true;
    const noteType = (operand: Operand): Operand => {
      allLegal &&= isLegal(this.typeOf(operand));
      return operand;
    };
    replaceOperands(instruction, noteType);
    forEachResult(instruction, noteType);
    return allLegal;
  }

  private legalise(instruction: Instruction): void {
    switch (instruction.kind) {
      case 'copy':
        return this.define(instruction.result, this.limbsOf(instruction.value));
      case 'binary': {
        const { operator, left, right, result } = instruction;
        return this.define(
          result,
          binaryOnLimbs(this, operator, this.typeOf(left), this.limbsOf(left), this.limbsOf(right)),
        );
      }
      case 'compare': {
        const { predicate, left, right, result } = instruction;
        return this.copy(
          result,
          compareLimbs(this, predicate, this.typeOf(left), this.limbsOf(left), this.limbsOf(right)),
        );
      }
      case 'select': {
        const { condition, whenTrue, whenFalse, result } = instruction;
        const others = this.limbsOf(whenFalse);
        const chosen = this.limbsOf(whenTrue).map((limb, index) => this.select(condition, limb, others[index]));
        return this.define(result, chosen);
      }
      case 'convert': {
        const { conversion, value, result } = instruction;
        const [from, to] = [this.typeOf(value), this.typeOf(result)];
        return this.define(result, this.resizeLimbs(this.limbsOf(value), from, to, conversion === 'sext'));
      }
      case 'load': {
        const { address, access, result } = instruction;
        return this.define(result, this.loadLimbs(this.typeOf(result), address, access));
      }
      case 'store': {
        const { address, value, access } = instruction;
        return this.storeLimbs(this.typeOf(value), address, this.limbsOf(value), access);
      }
      case 'call':
        return this.legaliseCall(instruction);
      case 'intrinsic': {
        // All but `opaque` were expanded.
        const hide = (limb: Operand): Operand[] => this.nativeIntrinsic('opaque', [limb], [this.typeOf(limb)]);
        return this.define(instruction.results[0], this.limbsOf(instruction.arguments[0]).flatMap(hide));
      }
      default:
        return this.refuse(`\`${instruction.kind}\` on an integer of this width`);
    }
  }

  private legaliseCall(call: Call): void {
    call.arguments = this.passed(call.arguments, call.signature.parameters);
    call.results = call.results.flatMap((result) => this.newLimbs(result));
    call.signature = this.legalSignature(call.signature);
    this.output.push(call);
  }

  private splitPhi(phi: Phi, results: readonly LocalId[]): Phi[] {
    if (results[0] === phi.result) return [phi];
    const inputs = phi.values.map((value) => this.limbsOf(value));
    return results.map((result, limb) => {
      return {
        kind: 'phi',
        result,
        blocks: phi.blocks.slice(),
        values: inputs.map((input) => input[limb]),
        position: phi.position,
      };
    });
  }

  private passed(values: readonly Operand[], declared: readonly Passed[]): Operand[] {
    return values.flatMap((value, index) => {
      const { type, passing } = declared[index];
      if (isLegal(type) || passing.kind !== 'extended') return this.limbsOf(value);
      return this.normalise(this.limbsOf(value), type, passing.signed);
    });
  }

  private legalSignature({ parameters, results, variadic }: Signature): Signature {
    return {
      parameters: parameters.flatMap((parameter) =>
        this.legalPassed(parameter, { kind: 'group', count: 2, align: 16 }),
      ),
      results: results.flatMap((result) => this.legalPassed(result, { kind: 'direct' })),
      variadic,
    };
  }

  private legalPassed({ type, passing }: Passed, lowHalf: Passed['passing']): Passed[] {
    const bits = bitsOf(type);
    if (bits > 128) return this.refuse(`passing ${type}, which is wider than 128 bits, by value`);
    if (bits > 64) {
      return [
        { type: 'i64', passing: lowHalf },
        { type: 'i64', passing: { kind: 'direct' } },
      ];
    }
    const fillsWord = !isLegal(type) && bits > 16 && passing.kind === 'extended';
    return [{ type: limbTypesOf(type)[0], passing: fillsWord ? { kind: 'direct' } : passing }];
  }

  private limbsOf(operand: Operand): Limbs {
    if (typeof operand === 'number') return this.limbs.get(operand) ?? [operand];
    if (isLegal(operand.type)) return [operand];
    const value = operand.kind === 'integer' ? operand.value : 0n;
    return limbTypesOf(operand.type).map((type: Type, limb) => this.constant(type, value >> BigInt(64 * limb)));
  }

  private newLimbs(local: LocalId): LocalId[] {
    const type = this.typeOf(local);
    if (isLegal(type)) return [local];
    const limbs = limbTypesOf(type).map((limbType) => this.draft.addLocal(limbType));
    this.limbs.set(local, limbs);
    return limbs;
  }

  private define(result: LocalId, limbs: Limbs): void {
    if (isLegal(this.typeOf(result))) this.copy(result, limbs[0]);
    else this.limbs.set(result, limbs);
  }
}
