export type { LoweredDefinition, LoweredFunction, LoweringOptions } from './passes/lowered-function.js';

// For the emitters: see docs/targets.md.
export { FrameLayout } from './assembly/frame-layout.js';
export { ModuleAssembly } from './assembly/module-assembly.js';
export { type CodePrinter, printBody, type PrintedTable } from './assembly/print-body.js';
export { withOffset } from './assembly/quoting.js';
export { type SectionChoices, withSections } from './assembly/separate-sections.js';
export { stackMapEntry } from './assembly/stack-maps.js';
export { scalarsOf, type StructPassing } from './passes/convention/struct-passing.js';
export { alignUp, type ArgumentPlan, type Convention, planArguments } from './selection/arguments.js';
export { type Chunk, chunksOf } from './selection/chunks.js';
export type { CodeWriter, MachineInstruction } from './selection/code-buffer.js';
export { integerOf } from './selection/constants.js';
export { Incoming } from './selection/incoming.js';
export { selectFunction, type Selector } from './selection/select-function.js';
export type { SelectedCode } from './selection/selected-code.js';
export { Selection, type ValueShape } from './selection/selection.js';
export { defineTarget, type ModuleEmitter, type SelectedFunction, type Target } from './selection/target.js';
export { checkLoweringOptions } from './passes/check-options.js';
export { lower, lowerFunction } from './passes/lower-function.js';
export { withDebugNotes } from './debug/function-notes.js';
export { frameAddressesOf } from './debug/frame-addresses.js';
export { operandOf } from './debug/places.js';
export type { Anchor, VariableTracker } from './debug/variable-tracker.js';
export { Trace } from './debug/trace.js';
export { PROBE_INTERVAL } from './selection/stack-probes.js';
