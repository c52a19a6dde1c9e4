import { Constraint, InstructionTrait, NONE, Role, ValueTrait } from '@placement/contracts';
import type { EdgeId, InstructionId, Machine, OperandId, Problem, ValueId } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { bytesOf, strideOf } from './bytes.js';
import { ANYTHING, definedContent, randomPath, relocated, type Trace, traceOf, Violation } from './trace.js';

/**
 * Runs the Problem along a seeded path, with a variable for each value. This is what an Allocation must match. The
 * Machine is needed only to tell the sizes of parts.
 */
export function executeProblem(problem: Problem, seed: number, machine?: Machine): Trace {
  return traceOf((trace) => {
    const run = new ProblemRun(machine, problem, trace);
    for (const { block, edge } of randomPath(problem, seed)) {
      for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) run.execute(at, edge);
      if (edge !== NONE) run.follow(edge, problem.terminatorOf(block));
    }
  });
}

/** A value's contents, a stride at a time. */
type Contents = readonly number[];

class ProblemRun {
  private readonly contents: (Contents | undefined)[];
  private readonly references: ValueId[];
  private readonly stride: number;
  private step = 0;

  constructor(
    private readonly machine: Machine | undefined,
    private readonly problem: Problem,
    private readonly trace: Trace,
  ) {
    this.stride = strideOf(problem);
    this.contents = between(0, problem.valueCount).map(() => undefined);
    this.references = between(0, problem.valueCount).filter((value) => problem.valueIs(value, ValueTrait.Reference));
  }

  execute(at: InstructionId, leaving: EdgeId): void {
    const { problem, contents } = this;
    const defs: OperandId[] = [];
    for (let def = problem.firstOperand(at); def < problem.endOperand(at); def++)
      if (problem.isDef(def)) defs.push(def);
    this.step++;
    this.observe(at, Role.Use);
    if (problem.instructionIs(at, InstructionTrait.Copy)) {
      const sources = defs.map((def) => this.read(at, problem.valueOf(def + 1)));
      return defs.forEach((def, index) => (contents[problem.valueOf(def)] = sources[index]));
    }
    this.observe(at, Role.LateUse);
    if (problem.instructionIs(at, InstructionTrait.Safepoint)) {
      for (const value of this.references) contents[value] = contents[value]?.map((old) => relocated(old, this.step));
    }
    const results = defs.map((def) =>
      problem.edgeOf(def) === NONE || problem.edgeOf(def) === leaving ? this.result(at, def) : undefined,
    );
    defs.forEach((def, index) => (contents[problem.valueOf(def)] = results[index]));
  }

  follow(edge: EdgeId, terminator: InstructionId): void {
    const { problem } = this;
    const target = problem.targetOf(edge);
    const given = between(0, problem.parameterCount(target)).map((index) =>
      this.read(terminator, problem.argumentOf(edge, index)),
    );
    given.forEach((contents, index) => (this.contents[problem.parameterOf(target, index)] = contents));
  }

  private result(at: InstructionId, def: OperandId): Contents {
    const { problem, stride } = this;
    const value = problem.valueOf(def);
    const [from, to] = bytesOf(this.machine, problem, def);
    const isUndefined = problem.instructionIs(at, InstructionTrait.Undefined);
    const written = isUndefined ? ANYTHING : definedContent(problem, value, this.step);
    const keepsRest = problem.hasPart(def) && problem.constraintOf(def) === Constraint.Tied;
    const rest = keepsRest ? this.read(at, problem.valueOf(problem.governorOf(at, def))) : undefined;
    const contents: number[] = [];
    for (let byte = 0; byte < problem.sizeOf(value); byte += stride) {
      contents.push(byte >= from && byte < to ? written : (rest?.[byte] ?? ANYTHING));
    }
    return contents;
  }

  private observe(at: InstructionId, role: Role): void {
    const { problem, trace, stride } = this;
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (problem.roleOf(operand) !== role) continue;
      const contents = this.read(at, problem.valueOf(operand));
      if (problem.valueIs(problem.valueOf(operand), ValueTrait.Pinned)) continue;
      const [from, to] = bytesOf(this.machine, problem, operand);
      for (let byte = from; byte < to; byte += stride) {
        trace.contents.push(contents[byte / stride]);
        trace.operands.push(operand);
      }
    }
  }

  private read(at: InstructionId, value: ValueId): Contents {
    const { problem } = this;
    const contents = this.contents[value];
    if (contents !== undefined) return contents;
    throw new Violation(
      `${problem.describeInstruction(at)} reads ${problem.describeValue(value)} before it is defined`,
    );
  }
}
