import { NONE, ProblemBuilder, ValueTrait } from '@placement/contracts';
import { Refusal } from '../errors.js';
import type { FunctionText } from '../mir/function-text.js';
import type { Definition, ModuleText } from '../mir/module-text.js';
import type { RegisterFile } from '../targets/register-file.js';
import { Bindings } from './bindings.js';
import { blockFrequencies } from './frequencies.js';
import { type FunctionMachine, machineFor } from './function-machine.js';
import { addStep } from './operands.js';
import { newAccess, newStep, type Plan, type Step, type StepKind } from './plan.js';
import { keepAcrossSecondReturns } from './returns-twice.js';
import { StepClassifier } from './step-classifier.js';
import { StepReader } from './step-reader.js';
import { isIndirect, retargetable, type Stretch, stretchesOf } from './stretches.js';
import { refuseLostState, reservationsOf, traitsOf } from './traits.js';
import { undefinedValues } from './undefined-values.js';

type Built = Pick<Plan, 'problem' | 'bindings'>;

const UNWRITTEN_OPCODES: Partial<Record<StepKind, string>> = { terminator: 'fall_through', copy: 'COPY' };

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
  let steps = stretches.map((stretch) => reader.read(stretch));
  const lacking = undefinedValues(stretches, steps, reader.values.length);
  for (const value of lacking) reader.values[value].defCount++;
  const classifier = new StepClassifier(registers, reader, text);
  for (const step of steps.flat()) classifier.classify(step);
  const blanks = lacking.map((value) => newAccess(NONE, value));
  if (blanks.length > 0) steps[0].splice(1, 0, newStep('undefined', blanks));

  const build = (): Built => buildProblem(module, text.name, registers, reader, stretches, steps);
  if (text.field('exposesReturnsTwice') === 'true') {
    steps = keepAcrossSecondReturns(build().problem, steps, reader.values, module.calleesReturningTwice(definition));
  }
  return { text, traits, registers, stretches, steps: steps.flat(), values: reader.values, ...build() };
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

function buildProblem(
  module: ModuleText,
  name: string,
  registers: FunctionMachine,
  { values, virtualValues }: StepReader,
  stretches: readonly Stretch[],
  steps: readonly Step[][],
): Built {
  const opcodeNames: string[] = [];
  const opcodes = new Map<string, number>();
  const builder = new ProblemBuilder(name, opcodeNames);
  const bindings = new Bindings(builder, module, virtualValues);
  for (const { bank, size, maker, isMemoryBound, name: valueName } of values) {
    const traits = isMemoryBound ? ValueTrait.MemoryBound : maker ? ValueTrait.Rematerialisable : ValueTrait.None;
    builder.addValue(registers.classOf(bank), size, traits, valueName);
  }
  const canRetarget = retargetable(stretches);
  const probabilities: number[] = [];
  stretches.forEach(({ block, startsBlock, exits }, index) => {
    builder.startBlock(undefined, `bb.${block.number}${startsBlock ? '' : '_rest'}`);
    for (const step of steps[index]) {
      for (const instruction of step.debug) bindings.add(instruction);
      const opcode = step.instructions.at(0)?.opcode ?? UNWRITTEN_OPCODES[step.kind] ?? 'IMPLICIT_DEF';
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
