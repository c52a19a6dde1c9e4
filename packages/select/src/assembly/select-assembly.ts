/** Makes one instruction of the Problem of a statement of inline assembly, whose operands have their places. */
import { Constraint, NONE, type RegisterId, type ValueId } from '@placement/contracts';
import type { AssemblyCode, LocalId, StepId } from '@placement/ir';
import { type Argument, GIVEN, label, Line, memoryAtValue, operand, type Parameter } from '@placement/machine-ir';
import { Kind, reads, register, updates, writes } from '@placement/machine-ir';
import type { Selection } from '../selection.js';
import { contextOf, type PlannedAssembly, type PlannedOperand } from './plan.js';
import type { AssemblyClobber, AssemblyPlace, AssemblyRules, ChosenOperand } from './rules.js';
import { hasText, rowOfText } from './text-row.js';

const WHOLE = { names: [], size: 8 };

export function selectAssembly(selection: Selection, step: StepId): void {
  const rules = selection.target.inlineAssembly;
  const plan = selection.assemblyPlans?.get(step);
  if (rules !== undefined && plan !== undefined) new Statement(selection, rules, step, plan).select();
}

class Statement {
  private readonly code: AssemblyCode;
  private readonly before: Line[] = [];
  private readonly after: Line[] = [];
  /** By operand: where it stands among the instruction's, once it is declared. */
  private readonly positions: number[] = [];

  constructor(
    private readonly selection: Selection,
    private readonly rules: AssemblyRules<Selection>,
    private readonly step: StepId,
    private readonly plan: PlannedAssembly,
  ) {
    this.code = selection.ssa.codeOf(step);
  }

  select(): void {
    const { selection, code, plan } = this;
    const { buffer, frame, ssa } = selection;
    frame.forbidsRedZone = true;
    if (code.alignStack) frame.noteCall();
    const clobbers = this.findClobbers();
    const inputs = plan.map((_, index) => (this.isResult(index) ? undefined : this.fetch(index)));

    buffer.assemblies.push(buffer.begin('assembly').latest);
    if (selection.firstWithText === NONE && hasText(code)) selection.firstWithText = this.step;
    const args: Argument[] = [];
    inputs.forEach((input, index) => input !== undefined && (args[index] = this.declareInput(index, input)));
    inputs.forEach((input, index) => input === undefined && (args[index] = this.declareOutput(index)));
    this.declareClobbers(clobbers);
    const chosen = plan.map(({ code, place, subject }, index): ChosenOperand => {
      return { code, place, type: ssa.typeOf(subject), argument: args[index] };
    });
    this.addLines(chosen);
  }

  private isResult(index: number): boolean {
    return this.code.operands[index].direction === 'out' && this.plan[index].place?.kind !== 'memory';
  }

  private findClobbers(): AssemblyClobber[] {
    const { selection, code } = this;
    const context = contextOf(selection, this.step);
    const names = code.clobbers.filter((name) => name !== 'memory' && name !== 'cc');
    return names.map((name) => {
      const clobber = this.rules.clobberOf(name, context);
      if (clobber !== undefined) return clobber;
      throw selection.refusal(`this assembly clobbers \`${name}\`, which is no register of ${selection.target.name}`);
    });
  }

  /** It may emit, so it runs before the instruction starts. */
  private fetch(index: number): ValueId | Argument {
    const { selection, rules } = this;
    const planned = this.plan[index];
    const { place, subject, code } = planned;
    if (planned.place === undefined) return planned.constant;
    if (place?.kind === 'memory' || place?.kind === 'address') {
      return rules.memoryAt?.(selection, subject, code) ?? memoryAtValue(rules.valueOf(selection, subject));
    }
    if (place?.kind === 'reserved' && selection.ssa.isUndefined(subject)) return register(place.register);
    const value = rules.valueOf(selection, subject);
    const output = this.outputSharedBy(index);
    if (output === NONE || !this.code.operands[output].early) return value;
    // An early output must not overwrite another input that happens to have the same value as the tied one.
    const own = selection.temporary(selection.ssa.typeOf(subject));
    selection.code.begin('opaque').def(own, Constraint.Tied, 1).use(value);
    return own;
  }

  /** The output that is tied to the input, or that names the same register. Else `NONE`. */
  private outputSharedBy(input: number): number {
    const fixed = fixedRegisterOf(this.plan[input]);
    const isSame = (each: PlannedOperand, index: number) => this.isResult(index) && fixedRegisterOf(each) === fixed;
    return this.code.operands[input].tie ?? (fixed === NONE ? NONE : this.plan.findIndex(isSame));
  }

  private inputSharing(output: number): number {
    return this.plan.findIndex((_, index) => !this.isResult(index) && this.outputSharedBy(index) === output);
  }

  private declareInput(index: number, input: ValueId | Argument): Argument {
    const { code, buffer } = this.selection;
    const { place } = this.plan[index];
    if (typeof input !== 'number') return input.kind === Kind.Memory ? code.address(input) : input;
    const argument = operand((this.positions[index] = buffer.nextPosition));
    code.use(input, constraintOf(place), place?.kind === 'register' ? place.detail : 0);
    if (place?.kind !== 'reserved') return argument;
    this.before.push(new Line(place.move, [this.written(place.register), argument]));
    return register(place.register);
  }

  private declareOutput(index: number): Argument {
    const { selection } = this;
    const planned = this.plan[index];
    const { place } = planned;
    if (place?.kind === 'address') throw selection.refusal(`the constraint \`${planned.code}\` is for inputs alone`);
    const value = selection.valueOf(planned.subject as LocalId);
    const argument = operand(selection.buffer.nextPosition);
    const input = this.inputSharing(index);
    if (place?.kind !== 'register') selection.code.def(value, constraintOf(place));
    else if (input !== NONE && place.constraint !== Constraint.Fixed) {
      selection.code.def(value, Constraint.Tied, this.positions[input]);
    } else if (input === NONE && this.code.operands[index].early) {
      selection.code.earlyDef(value, place.constraint, place.detail);
    } else selection.code.def(value, place.constraint, place.detail);
    if (place?.kind !== 'reserved') return argument;
    this.after.push(new Line(place.move, [argument, this.written(place.register)]));
    return register(place.register);
  }

  private written(reserved: RegisterId): Argument {
    const { writtenByAssembly } = this.selection.frame;
    if (!writtenByAssembly.includes(reserved)) writtenByAssembly.push(reserved);
    return register(reserved);
  }

  /**
   * No operand may be in a clobbered register, but the Problem allows an input there, and an early def that is never
   * read. So where one of those could land in it, the clobber is itself an early def of a value that nothing reads.
   */
  private declareClobbers(clobbers: readonly AssemblyClobber[]): void {
    const { selection, plan } = this;
    const named = new Set(plan.map(fixedRegisterOf));
    const isEarly = (index: number) => !this.isResult(index) || this.code.operands[index].early;
    const free = plan.filter((each, index) => each.place && isEarly(index) && fixedRegisterOf(each) === NONE);
    const freeShapes = free.map(({ subject }) => selection.target.shapeOf(selection.ssa.typeOf(subject)));
    for (const clobber of clobbers) {
      if (clobber.kind === 'reserved') this.written(clobber.register);
      if (clobber.kind !== 'register') continue;
      const { classId, register } = clobber;
      const shape = freeShapes.find((each) => each.classId === classId);
      if (named.has(register) || shape === undefined) selection.code.clobber(register);
      else selection.code.earlyDef(selection.addValue(shape), Constraint.Fixed, register);
      named.add(register);
    }
  }

  private addLines(operands: readonly ChosenOperand[]): void {
    const { selection, code, step } = this;
    const { ssa, assembly } = selection;
    const { before = [], after = [], spellings, brackets } = this.rules.surround?.(selection, code, operands) ?? {};
    const labelCount = Math.max(ssa.targetCount(step) - 1, 0);
    if (labelCount > 0 && after.length + this.after.length > 0) {
      throw selection.refusal('assembly that jumps must leave its outputs in plain registers, and restore nothing');
    }
    const row = rowOfText(this.rules.spell, {
      code: brackets ? { ...code, pieces: [brackets[0], ...code.pieces, brackets[1]] } : code,
      operands,
      parameters: operands.map((each, index) => parameterFor(each, code.operands[index].direction === 'out')),
      labelCount,
      spellings,
      unique: assembly.uniqueNumberOf(ssa.header.name, selection.buffer.assemblies.length),
      mayUseMacros: assembly.definesMacros,
      place: { source: assembly.module.source, position: selection.sourcePositionOf(ssa.positionOf(step)) },
    });
    const labels = Array.from({ length: labelCount }, (_, index) => label(index + 1));
    const text = new Line(row, [...operands.map(({ argument }) => argument), ...labels]);
    for (const { opcode, args } of [...before, ...this.before, text, ...this.after, ...after]) {
      selection.code.line(opcode, ...args);
    }
  }
}

function constraintOf(place: AssemblyPlace | undefined): Constraint {
  return place !== undefined && 'constraint' in place ? place.constraint : Constraint.Register;
}

function fixedRegisterOf({ place }: PlannedOperand): RegisterId {
  return place?.kind === 'register' && place.constraint === Constraint.Fixed ? place.detail : NONE;
}

function parameterFor({ place }: ChosenOperand, isOutput: boolean): Parameter {
  if (place === undefined || place.kind === 'address') return GIVEN;
  if (!isOutput) return reads(WHOLE);
  return place.kind === 'memory' ? updates(WHOLE) : writes(WHOLE);
}
