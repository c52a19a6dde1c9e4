import { type ModuleAssembly, printFunction } from '@placement/assembly';
import { type BoundVariables, describeFunction, type PrintedFunction } from '@placement/debug-info';
import type { DataDefinition, FunctionHeader } from '@placement/ir';
import type { TargetDescription } from './description.js';
import { placed } from './needs-assembler.js';

/** A finished function. It has no hold on the selected one, whose memory can then serve for the text. */
export class FunctionPrinter {
  constructor(
    private readonly target: TargetDescription,
    private readonly assembly: ModuleAssembly,
    private readonly header: FunctionHeader,
    private readonly messages: readonly DataDefinition[],
    private readonly bound: BoundVariables | undefined,
    private readonly code: PrintedFunction,
  ) {}

  write(): void {
    const { target, assembly, bound, code } = this;
    const notes = bound && describeFunction(assembly, bound, code);
    try {
      printFunction(assembly, this.header, code.finished, target.instructionSet, target.tableForm, notes);
    } catch (error) {
      throw placed(error, assembly.module.source, this.header.position);
    }
    for (const message of this.messages) assembly.writeData(message);
  }
}
