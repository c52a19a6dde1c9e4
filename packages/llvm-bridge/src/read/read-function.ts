import { InstructionTrait, NONE, ProblemBuilder, ValueTrait, type ValueId } from '@placement/contracts';
import { Refusal } from '../errors.js';
import type { FunctionText } from '../mir/function-text.js';
import type { Definition, ModuleText } from '../mir/module-text.js';
import type { RegisterFile } from '../targets/register-file.js';
import { Bindings } from './bindings.js';
import { blockFrequencies } from './frequencies.js';
import { type FunctionMachine, machineFor } from './function-machine.js';
import { addStep } from './operands.js';
import type { Plan, Step } from './plan.js';
import { bindAcrossSecondReturns } from './returns-twice.js';
import { StepClassifier } from './step-classifier.js';
import { StepReader } from './step-reader.js';
import { isIndirect, retargetable, type Stretch, stretchesOf } from './stretches.js';
import { refuseLostState, reservationsOf, traitsOf } from './traits.js';
import { undefinedValues } from './undefined-values.js';

/** Throws a `Refusal` for whatever the bridge does not understand. */
export function readFunction(file: RegisterFile, module: ModuleText, text: FunctionText, definition: Definition): Plan {
  const { facts } = file;
  const blocks = text.blocks();
  const traits = traitsOf(text, definition, blocks);
  refuseLostState(facts, text, definition, traits);
  refuseUnknownHeader(module, text);
  const classes = [...traits.classes].map((name) => file.virtualClass(name));
  const registers = machineFor(file, reservationsOf(facts, text, traits), classes);
  const stretches = stretchesOf(facts, blocks);

  const reader = new StepReader(registers, text.virtualClasses(), stretches);
  const steps = stretches.map((stretch) => reader.read(stretch));
  const lacking = undefinedValues(stretches, steps, reader.values.length);
  for (const value of lacking) reader.values[value].defCount++;
  const classifier = new StepClassifier(registers, reader, text);
  for (const step of steps.flat()) classifier.classify(step);
  if (lacking.length > 0) steps[0].splice(1, 0, undefinedStep(lacking));

  const built = buildProblem(module, text.name, registers, reader, stretches, steps);
  const flat = steps.flat();
  const returnsTwice = text.field('exposesReturnsTwice') === 'true';
  const problem = returnsTwice ? bindAcrossSecondReturns(built.problem, flat, module.returningTwice) : built.problem;
  return { text, traits, registers, stretches, steps: flat, values: reader.values, bindings: built.bindings, problem };
}

function refuseUnknownHeader(module: ModuleText, text: FunctionText): void {
  if (text.field('noPhis') !== 'true' || text.field('tracksRegLiveness') !== 'true') {
    throw new Refusal('llc did not stop just before allocation');
  }
  if (text.field('debugInstrRef') === 'true' || text.field('callSites') !== '[]') {
    throw new Refusal('its debug information refers to instructions');
  }
  if (module.setsStackAlignment) throw new Refusal("its module sets the stack's alignment");
}

function undefinedStep(values: readonly ValueId[]): Step {
  const blank = {
    virtual: undefined,
    physical: undefined,
    read: NONE,
    isEarly: false,
    fold: undefined,
    use: NONE,
    def: NONE,
  };
  const accesses = values.map((written) => ({ ...blank, operands: [], written }));
  return {
    kind: 'undefined',
    instructions: [],
    debug: [],
    accesses,
    clobbers: [],
    traits: InstructionTrait.None,
    mask: '',
  };
}

function buildProblem(
  module: ModuleText,
  name: string,
  registers: FunctionMachine,
  { values, virtualValues }: StepReader,
  stretches: readonly Stretch[],
  steps: readonly Step[][],
): Pick<Plan, 'problem' | 'bindings'> {
  const opcodeNames: string[] = [];
  const opcodes = new Map<string, number>();
  const builder = new ProblemBuilder(name, opcodeNames);
  const bindings = new Bindings(builder, module, virtualValues);
  for (const { bank, size, maker, name: valueName } of values) {
    builder.addValue(registers.classOf(bank), size, maker ? ValueTrait.Rematerialisable : ValueTrait.None, valueName);
  }
  const canRetarget = retargetable(stretches);
  const probabilities: number[] = [];
  stretches.forEach(({ block, startsBlock, exits }, index) => {
    builder.startBlock(undefined, `bb.${block.number}${startsBlock ? '' : '_rest'}`);
    for (const step of steps[index]) {
      for (const instruction of step.debug) bindings.add(instruction);
      const opcode = step.instructions.at(0)?.opcode ?? (step.kind === 'terminator' ? 'fall_through' : 'IMPLICIT_DEF');
      if (!opcodes.has(opcode)) opcodes.set(opcode, opcodeNames.push(opcode) - 1);
      addStep(builder, registers, values, step, opcodes.get(opcode) ?? 0);
    }
    const total = exits.reduce((sum, { probability }) => sum + probability, 0);
    for (const exit of exits) {
      const edge = builder.addEdge(exit.target);
      if (isIndirect(exit) && !canRetarget[exit.target]) builder.forbidSplitting(edge);
      probabilities.push(total === 0 ? 1 / exits.length : exit.probability / total);
    }
  });
  const problem = builder.build();
  return {
    problem: problem.with({ blockFrequency: blockFrequencies(problem, probabilities) }),
    bindings: bindings.instructions,
  };
}
