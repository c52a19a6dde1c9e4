import type { ModuleAssembly } from '@placement/assembly';
import {
  type Allocation,
  type Machine,
  NONE,
  type Problem,
  validateAllocation,
  type VariableLocations,
} from '@placement/contracts';
import { bindVariables } from '@placement/debug-info';
import { TextWriter } from '@placement/elf';
import { compact, finalise } from '@placement/finalise';
import { type FunctionHeader, ModuleError } from '@placement/ir';
import type { LoweredFunction } from '@placement/lowering';
import { FinishedCodeError, type FinishedFunction } from '@placement/machine-ir';
import { checkCompacted, checkFinished, dumpMachineFunction } from '@placement/machine-ir/internal';
import { type SelectedCode, selectFunction, Selection } from '@placement/select';
import { fitToMachine } from '@placement/select/internal';
import { AllocatedFunction } from './allocated-function.js';
import { findUnhonoured, type TargetDescription } from './description.js';
import { FunctionPrinter } from './function-printer.js';
import { NeedsAssemblerError } from './needs-assembler.js';
import type { EmitOptions, SelectedFunction } from './target.js';

/** Leaves room below 2 GB for saved registers and for offsets into an object. */
const LARGEST_FRAME = 2 ** 31 - 2 ** 25;

/** One function, from selection to its text or its bytes. */
export class FunctionEmitter implements SelectedFunction {
  readonly machine: Machine;
  readonly problem: Problem;
  private readonly header: FunctionHeader;
  private readonly messages: LoweredFunction['messages'];
  private readonly selected: SelectedCode;
  private readonly bound: ReturnType<typeof bindVariables>;

  constructor(
    private readonly target: TargetDescription,
    private readonly assembly: ModuleAssembly,
    lowered: LoweredFunction,
    private readonly options: EmitOptions,
  ) {
    this.header = lowered.ssa.header;
    this.messages = lowered.messages;
    for (const message of lowered.messages) assembly.adopt(message);
    const selection = new Selection(assembly, lowered, target);
    const unhonoured = findUnhonoured(target, assembly.module, this.header);
    if (unhonoured !== undefined) throw selection.refusal(`${target.name} does not support \`${unhonoured}\``);
    const draft = selectFunction(selection, target.selectorFor(selection));
    if (selection.firstWithText !== NONE && !(assembly.out instanceof TextWriter)) throw needsAssembler(selection);
    this.machine = target.machineFor(draft, this.header);
    const selected = (this.selected = fitToMachine(selection, draft, this.machine));
    this.bound = bindVariables(selection, selected);
    this.problem = this.bound?.problem ?? selected.problem;
    // Callers take it off the object. V8 would put an arrow function in its old space, and so keep all this for long.
    this.print = this.print.bind(this);
  }

  *finishInSteps(allocation: Allocation, locations?: VariableLocations) {
    const { target, assembly, header, messages, selected, bound, machine } = this;
    const allocated = new AllocatedFunction(
      header,
      selected,
      machine,
      allocation,
      assembly.module.source,
      bound?.tracker,
    );
    const { layout } = allocated;
    if (layout.span > LARGEST_FRAME) {
      const reason = `the frame of \`${header.name}\` takes ${layout.span} bytes, and the limit is ${LARGEST_FRAME}`;
      throw allocated.refusal(`${reason}: put its large objects on the heap`);
    }
    const finisher = target.finisherFor(allocated);
    const { compacts = true, marksCounts } = this.options;
    // Each mark must stand once, and on its own path.
    const laid = marksCounts ? { ...selected, isOptimised: false, marksCounts } : selected;
    const loose = finalise(laid, allocation, target.instructionSet, finisher, bound !== undefined);
    const finished = compacts ? compact(laid, loose, finisher) : loose;
    finisher.reachLabels?.(finished.lines);
    yield 'finalise' as const;
    this.check(laid, allocation, loose, finished);
    yield 'last-check' as const;
    const code = { machine, isOptimised: selected.isOptimised, allocation, locations, finished };
    return new FunctionPrinter(target, assembly, header, messages, bound, code);
  }

  print(allocation: Allocation, locations?: VariableLocations): string {
    const { out } = this.assembly;
    if (!(out instanceof TextWriter)) throw new RangeError('this function is for an object, and has no text');
    validateAllocation(this.machine, this.problem, allocation);
    const steps = this.finishInSteps(allocation, locations);
    let step = steps.next();
    while (!step.done) step = steps.next();
    try {
      step.value.write();
      return out.take().join('');
    } finally {
      // Half of a refused function must not precede the next.
      out.take();
    }
  }

  dump(): string {
    const names = this.machine.registers.map(({ name }) => name);
    return dumpMachineFunction(this.selected, names);
  }

  private check(
    selected: SelectedCode,
    allocation: Allocation,
    finished: FinishedFunction,
    compacted: FinishedFunction,
  ): void {
    const { machine, header } = this;
    const { instructionSet, name } = this.target;
    try {
      const subject = { machine, instructionSet, selected, allocation, finished, mayUseRedZone: !header.noRedZone };
      const stops = checkFinished(subject);
      if (compacted !== finished) checkCompacted(subject, stops, compacted);
    } catch (error) {
      if (!(error instanceof FinishedCodeError)) throw error;
      const reason = `the last check finds a fault of the ${name} back end in ${error.message}`;
      throw new ModuleError(this.assembly.module.source, header.position, reason, { cause: error });
    }
  }
}

/** It quotes the start of the text, which may be the importer's and not the user's. */
function needsAssembler(selection: Selection): NeedsAssemblerError {
  const { ssa, assembly, firstWithText: step } = selection;
  const text = ssa.codeOf(step).pieces.map((piece) => (typeof piece === 'string' ? piece : ' '));
  const word = /[a-z.][\w.]+/i.exec(text.join(''))?.[0];
  const quoted = word === undefined ? '' : ` (\`${word}\`)`;
  const obstacle = `\`${ssa.header.name}\` has inline assembly${quoted}, or an intrinsic that stands for it`;
  return new NeedsAssemblerError(assembly.module.source, selection.sourcePositionOf(ssa.positionOf(step)), obstacle);
}
