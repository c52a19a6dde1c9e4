/**
 * Replaces each vector with registers of 16 bytes, or with a scalar for each lane where the target has no register for
 * such lanes. It must run before the passes for scalars, which then expand whatever it leaves to them.
 *
 *     %wide: v8i32 = zext %narrow      ==>      %low = vector zext_low v8i16 %narrow;  %high = vector zext_high ...
 */
import { NONE } from '@placement/contracts';
import {
  bitsOf,
  integerType,
  isBinary,
  isCall,
  isConversion,
  isLocal,
  isVector,
  type LaneType,
  LIMITS,
  type LocalId,
  Op,
  type Passed,
  type Signature,
  type SsaOperand,
  type StepId,
  StepTrait,
  type Type,
  VECTOR_REGISTER,
  type VectorType,
} from '@placement/ir';
import { isLaneWise, isReduction } from '@placement/ir/internal';
import type { Draft } from '../draft.js';
import { enterNormalEdge } from '../flow/own-edges.js';
import { hasType } from '../legalise/legal-types.js';
import type { LoweringOptions } from '../lowered-function.js';
import { alike, binary, compare, intrinsic, reduce, select } from './arithmetic.js';
import { fromScalar, toScalar, toVector } from './bitcasts.js';
import { arranged, convert } from './conversions.js';
import { EXPANSIONS } from './expansions.js';
import { hoistInvariants } from './hoisting.js';
import { type Sources, truncatedIdiom } from './idioms.js';
import { useInterleavedAccesses } from './interleaving.js';
import { extractLane, insertLane, load, store } from './memory.js';
import { narrowArithmetic } from './narrow-arithmetic.js';
import { isMask, type Vector, VectorBuilder } from './parts.js';
import { shareRepeatedLoads } from './repeated-loads.js';
import { dropUnused, stepsWithVectors } from './steps.js';

/** Returns whether the function had any vector, or any intrinsic of a target. */
export function legaliseVectors(draft: Draft, options: LoweringOptions): boolean {
  const { ssa } = draft;
  if (ssa.countMade(Op.TargetIntrinsic) === 0 && !(draft.hasRareTypes() && hasType(ssa, isVector))) return false;
  new VectorLegaliser(draft, options).run();
  return true;
}

/** The scalar in whose register a vector goes to a function or to assembly. */
const CARRIERS: Readonly<Partial<Record<number, LaneType>>> = { 32: 'f32', 64: 'f64', 128: VECTOR_REGISTER };

class VectorLegaliser extends VectorBuilder implements Sources {
  private readonly sources = new Map<SsaOperand, StepId>();
  private readonly vectors = new Map<SsaOperand, Vector>();

  constructor(
    draft: Draft,
    private readonly options: LoweringOptions,
  ) {
    super(draft, options.selectsVector, EXPANSIONS);
  }

  run(): void {
    const { ssa, writer, options } = this;
    const { flow } = this.draft;
    const { order } = flow;
    let steps = stepsWithVectors(ssa, order);
    if (
      options.optimise &&
      options.interleavedAccess &&
      useInterleavedAccesses(ssa, steps, options.interleavedAccess)
    ) {
      steps = stepsWithVectors(ssa, order);
    }
    if (options.optimise) shareRepeatedLoads(ssa, steps);
    if (options.optimise && narrowArithmetic(ssa, steps)) steps = stepsWithVectors(ssa, order);
    const firstMade = ssa.stepCount;
    writer.before(ssa.firstStep(0));
    ssa.signature = this.legalSignature(ssa.signature);
    ssa.parameters = this.receive(ssa.parameters, () => undefined);
    // A phi's result may be read before its inputs are made.
    const phis = steps.filter((step) => ssa.opOf(step) === Op.Phi);
    for (const phi of phis) this.defineAnew(ssa.result(phi));
    for (const step of steps) {
      if (ssa.opOf(step) !== Op.Phi) this.legalise(step);
      if (ssa.stepCount - firstMade > LIMITS.instructions) {
        this.refuse(`a function whose vectors take more than ${LIMITS.instructions} instructions`);
      }
    }
    for (const phi of phis) this.splitPhi(phi);
    if (options.optimise) hoistInvariants(ssa, flow, this.writtenSteps());
    else dropUnused(ssa, firstMade);
    this.draft.tracker?.noteParts(ssa, (operand) => this.bytesIn(operand));
  }

  private legalise(step: StepId): void {
    const { ssa, writer } = this;
    const op = ssa.opOf(step);
    const inputs = ssa.argumentsOf(step);
    writer.replacing(step);
    if (op === Op.Return) writer.return(this.send(inputs));
    else if (op === Op.Store) store(this, this.vectorOf(inputs[1]), inputs[0], ssa.accessOf(step));
    else if (op === Op.TargetIntrinsic) this.legaliseTargetIntrinsic(step, inputs);
    else if (isCall(op) || op === Op.Assembly || op === Op.AssemblyJump) this.legaliseExchange(step, op, inputs);
    else {
      this.sources.set(ssa.result(step), step);
      const value = this.compute(step, op, inputs);
      if (typeof value === 'number') this.copy(ssa.result(step), value);
      else this.define(ssa.result(step), value);
    }
  }

  private compute(step: StepId, op: Op, inputs: readonly SsaOperand[]): Vector | SsaOperand {
    const { ssa } = this;
    const type = ssa.typeOf(ssa.result(step)) as VectorType;
    const all = (): Vector[] => inputs.map((input) => this.vectorOf(input));
    if (op === Op.Bitcast) return this.bitcast(inputs[0], type);
    if (isBinary(op)) return binary(this, op, all());
    if (isConversion(op)) {
      const idiom = op === Op.Trunc ? truncatedIdiom(this, this, inputs[0], type) : undefined;
      return idiom ?? convert(this, op, all()[0], type);
    }
    switch (op) {
      case Op.Copy:
        return all()[0];
      case Op.Compare:
        return compare(this, ssa.predicateOf(step), all());
      case Op.Select: {
        const [condition, ...choices] = inputs;
        const test = isVector(this.typeOf(condition)) ? this.vectorOf(condition) : condition;
        return select(
          this,
          test,
          choices.map((choice) => this.vectorOf(choice)),
        );
      }
      case Op.Shuffle: {
        const [left, right] = alike(this, all());
        return this.shuffled(type, left, right, ssa.lanesOf(step));
      }
      case Op.Load:
        return load(this, type, inputs[0], ssa.accessOf(step), ssa.traitsOf(step) & StepTrait.Aligned);
    }
    const name = ssa.intrinsicOf(step);
    if (isLaneWise(name)) return intrinsic(this, name, all());
    const vector = this.vectorOf(inputs[0]);
    if (isReduction(name)) return reduce(this, name, vector);
    if (name === 'extract_lane') return extractLane(this, vector, inputs[1]);
    if (name === 'insert_lane') return insertLane(this, vector, inputs[1], inputs[2]);
    return {
      ...vector,
      parts: vector.parts.flatMap((part) => this.writer.intrinsic(name, [part], [this.typeOf(part)])),
    };
  }

  private bitcast(value: SsaOperand, type: Type): Vector | SsaOperand {
    if (!isVector(type)) return toScalar(this, this.vectorOf(value), type as LaneType);
    return isVector(this.typeOf(value)) ? toVector(this, this.vectorOf(value), type) : fromScalar(this, value, type);
  }

  private legaliseTargetIntrinsic(step: StepId, inputs: readonly SsaOperand[]): void {
    const { ssa, writer } = this;
    const [name, results] = [ssa.targetIntrinsicOf(step), ssa.resultsOf(step)];
    const [from, to] = [inputs, results].map((operands) => operands.map((operand) => this.typeOf(operand)));
    const manner = this.options.targetIntrinsic?.(name, from, to);
    if (manner === undefined) {
      const signature = `(${from.join(', ')})${to.length === 0 ? '' : ` -> ${to.join(', ')}`}`;
      this.draft.fail(
        writer.position,
        `the intrinsic @llvm.${name}${signature} is not supported on this target: compile with \`--via llvm\``,
      );
    }
    const sent = inputs.flatMap((input) => (isVector(this.typeOf(input)) ? this.vectorOf(input).parts : [input]));
    const received = results.flatMap((result) => (isVector(this.typeOf(result)) ? this.defineAnew(result) : [result]));
    writer.targetIntrinsic(received, name, sent);
    if (manner === 'pure') ssa.setTraits(writer.latest, StepTrait.Pure);
  }

  /** Of a call, or of assembly. */
  private legaliseExchange(step: StepId, op: Op, inputs: readonly SsaOperand[]): void {
    const { ssa, writer } = this;
    const signature = isCall(op) ? this.legalSignature(ssa.signatureOf(step)) : undefined;
    const narrow = ssa
      .resultsOf(step)
      .map((result) => this.typeOf(result))
      .find((type) => isVector(type) && bitsOf(type) < 128);
    if (narrow && op === Op.AssemblyJump) this.refuse(`an output of type ${narrow} from assembly that jumps`);
    const sent = this.send(inputs);
    this.receive(ssa.resultsOf(step), (results) => {
      if (signature === undefined) writer.assembly(results, ssa.codeOf(step), sent, ssa.targetsOf(step));
      else writer.call(results, ssa.calleeOf(step), sent, signature, ssa.traitsOf(step), ssa.targetsOf(step));
      if (op === Op.Invoke) enterNormalEdge(writer, step);
    });
  }

  private legalSignature(signature: Signature): Signature {
    const legal = ({ type, passing }: Passed): Passed => {
      if (!isVector(type)) return { type, passing };
      if (bitsOf(type) !== 64 && bitsOf(type) !== 128)
        this.refuse(`passing ${type}, of neither 8 nor 16 bytes, by value`);
      return { type: this.carrierOf(type), passing };
    };
    return { ...signature, parameters: signature.parameters.map(legal), results: signature.results.map(legal) };
  }

  private carrierOf(type: VectorType): LaneType {
    const bits = bitsOf(type);
    return (
      CARRIERS[bits] ?? (bits <= 16 ? integerType(bits) : this.refuse(`an operand of assembly that has type ${type}`))
    );
  }

  private send(operands: readonly SsaOperand[]): SsaOperand[] {
    return operands.map((operand) => {
      const type = this.typeOf(operand);
      return isVector(type) ? toScalar(this, this.vectorOf(operand), this.carrierOf(type)) : operand;
    });
  }

  /** Defines the locals from their carriers, which `write` is to define. Gives those. */
  private receive(locals: readonly LocalId[], write: (carriers: LocalId[]) => void): LocalId[] {
    const types = locals.map((local) => this.typeOf(local));
    const carriers = types.map((type, at) => (isVector(type) ? this.ssa.addLocal(this.carrierOf(type)) : locals[at]));
    write(carriers);
    types.forEach((type, at) => isVector(type) && this.define(locals[at], fromScalar(this, carriers[at], type)));
    return carriers;
  }

  private splitPhi(phi: StepId): void {
    const { ssa, writer } = this;
    const { arrangement, parts } = this.vectorOf(ssa.result(phi));
    const sources = ssa.targetsOf(phi);
    const inputs = ssa.argumentsOf(phi).map((input, way) => {
      writer.before(ssa.terminatorOf(sources[way]));
      return arranged(this, this.vectorOf(input), arrangement).parts;
    });
    writer.replacing(phi);
    parts.forEach((result, part) =>
      writer.phi(
        result as LocalId,
        inputs.map((input) => input[part]),
        sources,
      ),
    );
  }

  /** The first part takes over the name, for dumps and the table of homes. */
  private define(local: LocalId, vector: Vector): void {
    const { ssa } = this;
    const [first] = vector.parts;
    this.vectors.set(local, vector);
    if (!isLocal(first) || ssa.nameOf(first) !== '') return;
    ssa.setName(first, ssa.nameOf(local));
    ssa.setName(local, '');
  }

  private defineAnew(local: LocalId): readonly LocalId[] {
    const vector = this.ofParts(this.typeOf(local) as VectorType, (type) => this.ssa.addLocal(type));
    this.define(local, vector);
    return vector.parts as LocalId[];
  }

  definitionOf(operand: SsaOperand): StepId {
    return this.sources.get(operand) ?? NONE;
  }

  vectorOf(operand: SsaOperand): Vector {
    let vector = this.vectors.get(operand);
    if (vector !== undefined) return vector;
    const constant = this.ssa.constantOf(operand);
    vector = constant.kind === 'vector' ? this.ofConstant(constant) : this.undefinedOf(constant.type as VectorType);
    this.vectors.set(operand, vector);
    return vector;
  }

  /** The parts that hold a vector's bytes end to end, if any do. */
  private bytesIn(operand: SsaOperand): readonly SsaOperand[] {
    const vector = isLocal(operand) ? this.vectors.get(operand) : this.vectorOf(operand);
    if (vector === undefined || isMask(vector)) return [];
    // A selector looks through the step that makes a register of a parameter or a load, so only that has a place.
    const isShort = vector.arrangement !== undefined && bitsOf(vector.type) <= 64;
    const carrier = isShort ? this.scalarAt('v2f64', { register: vector.parts[0], lane: 0 }) : NONE;
    return carrier === NONE ? vector.parts : [carrier];
  }
}
