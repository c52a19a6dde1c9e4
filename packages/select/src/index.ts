export { type ArgumentPlace, type ArgumentPlan, type Convention, planArguments, reserveOutgoing } from './arguments.js';
export type {
  AssemblyClobber,
  AssemblyContext,
  AssemblyPlace,
  AssemblyRules,
  ChosenOperand,
  Surroundings,
} from './assembly/rules.js';
export { type Chunk, chunksOf } from './chunks.js';
export type { CodeWriter, Input } from './code-writer.js';
export { type Fetch, Incoming } from './incoming.js';
export { selectFunction, type Selector } from './select-function.js';
export { Selection, type SelectionTarget } from './selection.js';
export { PROBE_INTERVAL } from './stack-probes.js';
export type { Uses } from './uses.js';
export { shapeOf, type ValueShape, VECTOR } from './value-table.js';
export type { LateCopy, SelectedCode } from './write-problem.js';
