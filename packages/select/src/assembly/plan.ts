/**
 * Chooses a place for each operand of a function's inline assembly, before selection starts. Where a value can't be in
 * that place as it is, plain steps before or after the statement carry it: to another class, or through the frame.
 */
import type { ModuleAssembly } from '@placement/assembly';
import { type ClassId, Constraint } from '@placement/contracts';
import { type AssemblyOperand, bitsOf, isFloat, isLocal, isWideFloat, type LocalId, Op } from '@placement/ir';
import { type SsaFunction, type SsaOperand, type StepId, StepWriter, takesResult, type Type } from '@placement/ir';
import type { LoweredFunction } from '@placement/lowering';
import type { Argument } from '@placement/machine-ir';
import type { ValueShape } from '../value-table.js';
import type { AssemblyContext, AssemblyPlace, AssemblyRules } from './rules.js';

export type PlannedOperand = {
  readonly code: string;
  /** The result that it defines, or what it reads, which for memory is the address. */
  readonly subject: SsaOperand;
} & ({ readonly place: AssemblyPlace } | { readonly place: undefined; readonly constant: Argument });

/** Parallel to the operands of the statement's code. */
export type PlannedAssembly = readonly PlannedOperand[];

interface Host {
  readonly ssa: SsaFunction;
  readonly lowered: LoweredFunction;
  readonly assembly: ModuleAssembly;
  refusal(reason: string, step: StepId): Error;
}

interface Target {
  readonly name: string;
  shapeOf(type: Type): ValueShape;
  readonly inlineAssembly?: Pick<AssemblyRules<never>, 'constantOf' | 'placeOf' | 'clobberOf' | 'registerCount'>;
}

interface Choice {
  readonly code: string;
  readonly place: AssemblyPlace;
}

function isMemory({ place }: Choice): boolean {
  return place.kind === 'memory';
}

export function planAssembly(host: Host, target: Target): Map<StepId, PlannedAssembly> {
  const { ssa } = host;
  const plans = new Map<StepId, PlannedAssembly>();
  for (const step of ssa.allSteps()) {
    if (ssa.opOf(step) !== Op.Assembly && ssa.opOf(step) !== Op.AssemblyJump) continue;
    if (target.inlineAssembly === undefined) throw host.refusal(`${target.name} takes no inline assembly`, step);
    plans.set(step, new Planner(host, target, target.inlineAssembly, step).plan());
  }
  return plans;
}

export function contextOf({ assembly, lowered, ssa }: Host, step: StepId): AssemblyContext {
  return { assembly, header: ssa.header, lowered, code: ssa.codeOf(step) };
}

class Planner {
  private readonly ssa: SsaFunction;
  private readonly context: AssemblyContext;
  private readonly writer: StepWriter;
  /** Those that go to memory for want of a register. */
  private readonly crowdedOut = new Set<AssemblyOperand>();

  constructor(
    private readonly host: Host,
    private readonly target: Target,
    private readonly rules: NonNullable<Target['inlineAssembly']>,
    private readonly step: StepId,
  ) {
    this.ssa = host.ssa;
    this.context = contextOf(host, step);
    this.writer = new StepWriter(host.ssa);
  }

  plan(): PlannedAssembly {
    const { operands } = this.context.code;
    let [results, inputs] = [0, 0];
    const positions = operands.map((operand) => (takesResult(operand) ? results++ : inputs++));
    this.crowdOut(positions);
    const planned: PlannedOperand[] = [];
    // A tied input takes the place of its output.
    operands.forEach((operand, at) => takesResult(operand) && (planned[at] = this.planOutput(operand, positions[at])));
    operands.forEach((operand, at) => {
      if (takesResult(operand)) return;
      planned[at] = this.planInput(
        operand,
        positions[at],
        operand.tie === undefined ? undefined : planned[operand.tie],
      );
    });
    return planned;
  }

  private planOutput(operand: AssemblyOperand, position: number): PlannedOperand {
    const { ssa, step, writer } = this;
    const result = ssa.resultAt(step, position);
    const type = ssa.typeOf(result);
    const { code, place } = this.choose(operand, type);
    const held = this.typeIn(place, type, code);
    if (place.kind !== 'memory' && held === type) return { code, place, subject: result };
    if (ssa.opOf(step) === Op.AssemblyJump)
      this.refuse(`assembly that jumps can't give the type ${type} by \`${code}\``);
    const stand = ssa.addLocal(held);
    ssa.setResult(step, position, stand);
    const subject = place.kind === 'memory' ? this.reserve(type) : stand;
    writer.after(step);
    if (place.kind === 'memory') writer.load(type, subject);
    else this.convert(stand, type);
    ssa.setResult(writer.latest, 0, result);
    return { code, place, subject };
  }

  private planInput(operand: AssemblyOperand, position: number, output: PlannedOperand | undefined): PlannedOperand {
    const { ssa, step, writer } = this;
    let subject = ssa.operand(step, position);
    const type = ssa.typeOf(subject);
    const constant = this.asConstant(operand, subject);
    if (constant !== undefined) return constant;
    const { code, place } = output?.place ? { code: output.code, place: output.place } : this.choose(operand, type);
    if (place.kind === 'memory' && !operand.indirect) {
      const address = output?.subject ?? this.reserve(type);
      writer.before(step).store(address, subject);
      subject = address;
    } else if (this.typeIn(place, type, code) !== type) {
      writer.before(step);
      subject = this.convert(subject, this.typeIn(place, type, code));
    }
    ssa.setOperand(step, position, subject);
    return { code, place, subject };
  }

  private asConstant(operand: AssemblyOperand, subject: SsaOperand): PlannedOperand | undefined {
    if (isLocal(subject) || operand.indirect) return undefined;
    const given = this.ssa.constantOf(subject);
    for (const code of operand.codes) {
      // In position-independent code few instructions can hold an address, so any other code is safer.
      const isAddress = given.kind === 'symbol' || given.kind === 'blockAddress';
      if (isAddress && this.choicesOf(operand, given.type).some((choice) => choice.code !== code)) continue;
      const constant = this.rules.constantOf(code, given, this.context);
      if (constant !== undefined) return { code, place: undefined, constant, subject };
    }
    return undefined;
  }

  /** Where a class may have too few registers for the statement, its last operands that allow memory go there. */
  private crowdOut(positions: readonly number[]): void {
    const { ssa, step, rules, context } = this;
    if (rules.registerCount === undefined) return;
    const needs = new Map<ClassId, number>();
    const need = (classId: ClassId, count = 1) => needs.set(classId, (needs.get(classId) ?? 0) + count);
    for (const name of context.code.clobbers) {
      const clobber = name === 'memory' || name === 'cc' ? undefined : rules.clobberOf(name, context);
      if (clobber?.kind === 'register') need(clobber.classId);
    }
    const yielding: { operand: AssemblyOperand; classId: ClassId }[] = [];
    context.code.operands.forEach((operand, at) => {
      const isResult = takesResult(operand);
      const subject = isResult ? ssa.resultAt(step, positions[at]) : ssa.operand(step, positions[at]);
      if (operand.tie !== undefined || this.asConstant(operand, subject) !== undefined) return;
      const type = ssa.typeOf(subject);
      const { place } = this.choose(operand, type);
      if (place.kind === 'memory' && !operand.indirect) return;
      if (place.kind === 'carried' && place.constraint === Constraint.Stack) return;
      const classId = 'classId' in place ? place.classId : this.target.shapeOf(type).classId;
      need(classId);
      const mayYield = !operand.indirect && !(isResult && ssa.opOf(step) === Op.AssemblyJump);
      if (mayYield && this.choicesOf(operand, type).some(isMemory)) yielding.push({ operand, classId });
    });
    for (const { operand, classId } of yielding.reverse()) {
      if ((needs.get(classId) ?? 0) <= rules.registerCount(classId, context)) continue;
      this.crowdedOut.add(operand);
      need(classId, -1);
    }
  }

  /** A value goes in a register of its own class if it may, then in any other, and last in memory. */
  private choose(operand: AssemblyOperand, type: Type): Choice {
    const { target } = this;
    const { codes, indirect } = operand;
    const choices = this.choicesOf(operand, type);
    const inMemory = choices.find(isMemory);
    const elsewhere = indirect || this.crowdedOut.has(operand) ? [] : choices.filter((each) => !isMemory(each));
    const { classId } = target.shapeOf(type);
    const native = elsewhere.find(({ place }) => !('classId' in place) || place.classId === classId);
    const choice = native ?? elsewhere.at(0) ?? inMemory;
    if (choice !== undefined) return choice;
    const unknown = codes.find((code) => this.placeOf(code, operand, type) === undefined);
    const named = `the constraint \`${unknown ?? codes.join('')}\``;
    if (unknown !== undefined)
      this.refuse(`${target.name} lacks ${named} for ${indirect ? 'memory' : `the type ${type}`}`);
    return this.refuse(indirect ? `${named} allows no memory` : `${named} needs a constant within its range`);
  }

  private choicesOf(operand: AssemblyOperand, type: Type): Choice[] {
    return operand.codes.flatMap((code) => {
      const place = this.placeOf(code, operand, type);
      return typeof place === 'object' ? [{ code, place }] : [];
    });
  }

  private placeOf(code: string, operand: AssemblyOperand, type: Type): AssemblyPlace | 'constant' | undefined {
    return this.rules.placeOf(code, type, this.context, this.context.code.operands.indexOf(operand));
  }

  /** The type whose values have the place's class, and that can hold the bits of this one. */
  private typeIn(place: AssemblyPlace, type: Type, code: string): Type {
    if (!('classId' in place) || place.classId === this.target.shapeOf(type).classId) return type;
    if (isWideFloat(type)) this.refuse(`the type ${type} does not fit the constraint \`${code}\``);
    if (isFloat(type)) return type === 'f32' ? 'i32' : 'i64';
    return bitsOf(type) <= 32 ? 'f32' : 'f64';
  }

  /** Between a float and an integer or a pointer that is no wider. */
  private convert(value: SsaOperand, to: Type): SsaOperand {
    const { writer } = this;
    const from = this.ssa.typeOf(value);
    const word = from === 'f32' || to === 'f32' ? 'i32' : 'i64';
    const bits = from === word ? value : writer.convert(bitsOf(from) < 32 ? Op.Zext : Op.Bitcast, value, word);
    return to === word ? bits : writer.convert(bitsOf(to) < 32 ? Op.Trunc : Op.Bitcast, bits, to);
  }

  private reserve(type: Type): LocalId {
    const size = Math.max(this.target.shapeOf(type).size, 8);
    return this.writer.before(this.step).reserve(size, size);
  }

  private refuse(reason: string): never {
    throw this.host.refusal(reason, this.step);
  }
}
