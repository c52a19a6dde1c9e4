import { type ModuleAssembly, printFunction } from '@placement/assembly';
import type { Allocation, VariableLocations } from '@placement/contracts';
import { bindVariables, describeFunction } from '@placement/debug-info';
import { finalise, FrameLayout } from '@placement/finalise';
import { ModuleError } from '@placement/ir';
import type { LoweredFunction } from '@placement/lowering';
import { dumpMachineFunction } from '@placement/machine-ir';
import { selectFunction, Selection } from '@placement/select';
import type { TargetDescription } from './description.js';
import type { SelectedFunction } from './target.js';

/** Leaves room below 2 GB for saved registers and for offsets into an object. */
const LARGEST_FRAME = 2 ** 31 - 2 ** 25;

export function selectLowered(
  target: TargetDescription,
  assembly: ModuleAssembly,
  lowered: LoweredFunction,
): SelectedFunction {
  const { header } = lowered.ssa;
  const { messages } = lowered;
  for (const message of messages) assembly.adopt(message);
  const selection = new Selection(assembly, lowered, target.shapeOf);
  const selected = selectFunction(selection, target.selectorFor(selection));
  const bound = bindVariables(selection, selected);
  const machine = target.machineFor(selected, header);

  function* printInSteps(allocation: Allocation, locations?: VariableLocations) {
    const { instructionSet, tableForm } = target;
    const layout = new FrameLayout(selected, allocation);
    if (layout.span > LARGEST_FRAME) {
      const reason = `the frame of \`${header.name}\` takes ${layout.span} bytes, and the limit is ${LARGEST_FRAME}`;
      throw new ModuleError(assembly.module.source, header.position, `${reason}: put its large objects on the heap`);
    }
    const finisher = target.finisherFor({ header, selected, allocation, layout });
    const finished = finalise(selected, allocation, instructionSet, finisher, bound !== undefined);
    yield 'finalise' as const;
    // The last check goes here.
    yield 'last-check' as const;
    const { isOptimised } = selected;
    const notes = bound && describeFunction(assembly, bound, { machine, isOptimised, allocation, locations, finished });
    const chunks = printFunction(assembly, header, finished, instructionSet, tableForm, notes);
    for (const message of messages) chunks.push(assembly.printData(message));
    return chunks;
  }

  function print(allocation: Allocation, locations?: VariableLocations): string {
    const steps = printInSteps(allocation, locations);
    let step = steps.next();
    while (!step.done) step = steps.next();
    return step.value.join('');
  }

  const dump = () =>
    dumpMachineFunction(
      selected,
      machine.registers.map(({ name }) => name),
    );
  return { machine, problem: bound?.problem ?? selected.problem, print, printInSteps, dump };
}
