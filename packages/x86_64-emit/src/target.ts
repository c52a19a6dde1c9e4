import type { Allocation, Machine, VariableLocations } from '@placement/contracts';
import {
  defineTarget,
  FrameLayout,
  type ModuleAssembly,
  printBody,
  selectFunction,
  Selection,
  Trace,
  withDebugNotes,
} from '@placement/lowering';
import type { LoweredDefinition, PrintedTable, SelectedCode, SelectedFunction, Target } from '@placement/lowering';
import type { Code } from './code.js';
import { machineFor, shapeOf } from './machine.js';
import { Frame } from './print/frame.js';
import { Printer } from './print/printer.js';
import { LOWERING_OPTIONS, X86Selector } from './select/selector.js';

/** Position-independent x86-64 with SSE2, under the System V ABI, as GNU assembly for ELF. */
export const x86_64: Target = defineTarget('x86_64', { ...LOWERING_OPTIONS, fixedDistances: true }, select, '@dtpoff');

function select(assembly: ModuleAssembly, lowered: LoweredDefinition): SelectedFunction {
  const selection = new Selection<Code>(assembly, lowered, shapeOf);
  const selected = selectFunction(selection, new X86Selector(selection));
  const { frame, definition } = selected;
  if (definition.framePointer === 'always' || (definition.framePointer === 'calls' && frame.makesCalls)) {
    frame.needsFramePointer = true;
  }
  return {
    machine: machineOf(selected),
    problem: selected.problem,
    print: (allocation, locations) => print(assembly, selected, allocation, locations),
  };
}

/** A function that stays out of the chain of frames must not break it either. */
function machineOf({ frame, definition }: SelectedCode<Code>): Machine {
  return machineFor(frame.needsFramePointer || definition.framePointer !== undefined);
}

function print(
  assembly: ModuleAssembly,
  selected: SelectedCode<Code>,
  allocation: Allocation,
  locations?: VariableLocations,
): string {
  const frame = new Frame(selected, allocation, new FrameLayout(selected, allocation, assembly.module.source));
  const printer = new Printer(selected, allocation, frame);
  const trace = selected.variables && new Trace(printer);
  const tables = printBody(assembly, selected, allocation, printer, trace);
  const machine = machineOf(selected);
  const printed = { machine, allocation, locations, frame, lines: printer.lines, trace };
  const lines = withDebugNotes(assembly, selected, printed);
  const { definition } = selected;
  const printedTables = tables.map((table) => assembly.enterTableSection(definition, true) + printTable(table));
  return assembly.wrapFunction(definition, lines) + printedTables.join('');
}

/** Whole addresses, which the loader relocates: then a switch is one jump through memory. */
function printTable({ label, targets }: PrintedTable): string {
  return `\t.balign 8\n${label}:\n\t.quad ${targets.join(',')}\n`;
}
