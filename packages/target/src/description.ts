import type { ObjectProperty, TableForm } from '@placement/assembly';
import type { Machine } from '@placement/contracts';
import type { ObjectFormat } from '@placement/elf';
import type { Finisher } from '@placement/finalise';
import type { FunctionHeader, SsaModule } from '@placement/ir';
import { checkFields, type Fields, optional } from '@placement/ir/internal';
import type { LoweringOptions } from '@placement/lowering';
import { checkLoweringOptions } from '@placement/lowering/internal';
import type { InstructionSet } from '@placement/machine-ir';
import type { SelectedCode, Selection, SelectionTarget, Selector } from '@placement/select';
import type { AllocatedFunction } from './allocated-function.js';

/** The fields of a function's header that only a target's own code can act on. */
export type TargetField = 'reservedRegisters' | 'realignStack' | 'signReturn';
const TARGET_FIELDS: readonly TargetField[] = ['reservedRegisters', 'realignStack', 'signReturn'];

/** All that an instruction set brings of its own, in the order in which a function meets it. */
export interface TargetDescription extends SelectionTarget {
  /** What its selector can do by itself. Lowering expands the rest. */
  readonly lowering: LoweringOptions;
  /** A function that has any other of those fields is refused. */
  readonly honours?: readonly TargetField[];
  /** Is called once for each function, when it has been lowered. */
  selectorFor(selection: Selection): Selector;
  /** Its callee-saved registers are those that the function must keep. It may still ask for a frame pointer. */
  machineFor(selected: SelectedCode, header: FunctionHeader): Machine;
  /** Is called once for each function, when it has been allocated. */
  finisherFor(allocated: AllocatedFunction): Finisher;
  readonly instructionSet: InstructionSet;
  /** With this and the instruction set's `encoder`, objects need no assembler. */
  readonly objectFormat?: ObjectFormat;
  /** What the entries of its jump tables are. */
  readonly tableForm: TableForm;
  /** The target's linker never shortens code, so the debug information can be smaller. */
  readonly fixedDistances?: boolean;
  /** Makes a thread-local symbol's offset, where the target's assembler has a way to. */
  readonly threadOffsetSuffix?: string;
  /** For the note that tells the linker which protections all of the object's code has. */
  propertiesOf?(module: SsaModule): readonly ObjectProperty[];
}

const DESCRIPTION: Fields<TargetDescription> = {
  name: ['string'],
  lowering: ['object'],
  shapeOf: ['function'],
  selectorFor: ['function'],
  machineFor: ['function'],
  finisherFor: ['function'],
  instructionSet: ['object'],
  objectFormat: optional('object'),
  tableForm: ['string'],
  fixedDistances: optional('boolean'),
  threadOffsetSuffix: optional('string'),
  honours: optional('array'),
  propertiesOf: optional('function'),
  inlineAssembly: optional('object'),
  exceptionRegisters: optional('array'),
  calleeMachineFor: optional('function'),
};

const INSTRUCTION_SET: Fields<InstructionSet> = {
  stackPointer: ['integer'],
  link: ['integer'],
  alsoPreserved: ['array'],
  zero: ['integer'],
  redZone: ['integer'],
  functionAlign: optional('integer'),
  guardSize: optional('integer'),
  landingMark: optional('object'),
  plainIndexMode: optional('integer'),
  immediatePrefix: ['string'],
  encoder: optional('object'),
  spellSymbol: ['function'],
  spellMemory: ['function'],
};

const OBJECT_FORMAT: Fields<ObjectFormat> = {
  machine: ['integer'],
  encoder: ['object'],
  instructionAlign: ['integer'],
  mappingSymbols: optional('object'),
  address: ['object'],
  distance: ['object'],
  threadOffset: optional('integer'),
  referenceOf: ['function'],
  toLocal: ['function'],
  settle: ['function'],
  dwarfNumberOf: ['function'],
  returnAddressColumn: ['integer'],
  entryRules: ['array'],
};

const TABLE_FORMS: readonly TableForm[] = ['addresses', 'offsets'];

/** A field that is missing would else give wrong code, or blunt the last check. */
export function checkDescription(target: TargetDescription): void {
  checkFields("the target's description", target, DESCRIPTION);
  checkFields("the target's instruction set", target.instructionSet, INSTRUCTION_SET);
  checkLoweringOptions(target.lowering);
  if (target.objectFormat !== undefined) checkFields("the target's object format", target.objectFormat, OBJECT_FORMAT);
  if (TABLE_FORMS.includes(target.tableForm)) return;
  throw new RangeError(`\`tableForm\` must be ${TABLE_FORMS.join(' or ')}, but is ${target.tableForm}`);
}

/** What the function, or its module, asks for and the target would pass over. */
export function findUnhonoured(
  target: TargetDescription,
  module: Partial<SsaModule>,
  header: FunctionHeader,
): string | undefined {
  for (let index = 0; index < TARGET_FIELDS.length; index++) {
    const field = TARGET_FIELDS[index];
    if (header[field] !== undefined && target.honours?.includes(field) !== true) return field;
  }
  const marksTargets = header.markBranchTargets === true || module.markBranchTargets === true;
  if (marksTargets && target.instructionSet.landingMark === undefined) return 'markBranchTargets';
  if (target.propertiesOf !== undefined) return undefined;
  return module.shadowStack ? 'shadowStack' : module.signedReturns ? 'signedReturns' : undefined;
}
