import type { TableForm } from '@placement/assembly';
import type { Allocation, Machine } from '@placement/contracts';
import type { Finisher, FrameLayout } from '@placement/finalise';
import { checkFields, type Fields, type FunctionHeader, optional, type Type } from '@placement/ir';
import { checkLoweringOptions, type LoweringOptions } from '@placement/lowering';
import type { InstructionSet, MachineFunction } from '@placement/machine-ir';
import type { Selection, Selector, ValueShape } from '@placement/select';

/** All that an instruction set brings of its own, in the order in which a function meets it. */
export interface TargetDescription {
  readonly name: string;
  readonly lowering: LoweringOptions;
  shapeOf(type: Type): ValueShape;
  selectorFor(selection: Selection): Selector;
  /** Runs once the function is selected, and may still ask for a frame pointer. */
  machineFor(selected: MachineFunction, header: FunctionHeader): Machine;
  finisherFor(allocated: AllocatedFunction): Finisher;
  readonly instructionSet: InstructionSet;
  readonly tableForm: TableForm;
  /** The target's linker never shortens code, so the debug information can be smaller. */
  readonly fixedDistances?: boolean;
  /** Makes a thread-local symbol's offset, where the target's assembler has a way to. */
  readonly threadOffsetSuffix?: string;
}

export interface AllocatedFunction {
  readonly header: FunctionHeader;
  readonly selected: MachineFunction;
  readonly allocation: Allocation;
  readonly layout: FrameLayout;
}

const DESCRIPTION: Fields<TargetDescription> = {
  name: ['string'],
  lowering: ['object'],
  shapeOf: ['function'],
  selectorFor: ['function'],
  machineFor: ['function'],
  finisherFor: ['function'],
  instructionSet: ['object'],
  tableForm: ['string'],
  fixedDistances: optional('boolean'),
  threadOffsetSuffix: optional('string'),
};

const INSTRUCTION_SET: Fields<InstructionSet> = {
  stackPointer: ['integer'],
  link: ['integer'],
  alsoPreserved: ['array'],
  zero: ['integer'],
  redZone: ['integer'],
  plainIndexMode: optional('integer'),
  immediatePrefix: ['string'],
  spellSymbol: ['function'],
  spellMemory: ['function'],
};

const TABLE_FORMS: readonly TableForm[] = ['addresses', 'offsets'];

/** A field that is missing would else give wrong code, or blunt the last check. */
export function checkDescription(target: TargetDescription): void {
  checkFields("the target's description", target, DESCRIPTION);
  checkFields("the target's instruction set", target.instructionSet, INSTRUCTION_SET);
  checkLoweringOptions(target.lowering);
  if (TABLE_FORMS.includes(target.tableForm)) return;
  throw new RangeError(`\`tableForm\` must be ${TABLE_FORMS.join(' or ')}, but is ${target.tableForm}`);
}
