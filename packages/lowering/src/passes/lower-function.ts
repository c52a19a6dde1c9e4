import { newIntegers, newReals, NONE } from '@placement/contracts';
import {
  type BlockId,
  type FunctionDefinition,
  type Module,
  Op,
  type SsaFunction,
  toDefinition,
  toSsa,
} from '@placement/ir';
import { validateShape } from '@placement/ir/internal';
import { addChecks } from '../debug/checks.js';
import { keepVariablesInMemory } from '../debug/keep-in-memory.js';
import { VariableTracker } from '../debug/variable-tracker.js';
import { checkLoweringOptions } from './check-options.js';
import { dropIdleBranches, mergeChains, returnAfterTailCalls, threadEmptyBlocks } from './clean/blocks.js';
import { removeDeadCode } from './clean/dead-code.js';
import { propagate } from './clean/propagate.js';
import { expandStructs } from './convention/structs.js';
import { Draft } from './draft.js';
import { splitConditions } from './flow/conditions.js';
import { returnEarly } from './flow/early-returns.js';
import { expandResumes, numberCaughtTypes } from './flow/exceptions.js';
import { addLandings } from './flow/landings.js';
import { Loops } from './flow/loops.js';
import { assignOnNormalEdges, giveEdgesOwnBlocks } from './flow/own-edges.js';
import { lowerSwitches } from './flow/switches.js';
import { pruneLifetimes } from './frame/lifetimes.js';
import { protectStack } from './frame/protector.js';
import { keepAcrossSecondReturns } from './frame/second-returns.js';
import { joinAccesses } from './join/join-accesses.js';
import { gatherNeighbours } from './join/neighbours.js';
import { FallThroughs } from './layout/fall-throughs.js';
import { estimateFrequencies } from './layout/frequencies.js';
import { type Layout, orderBlocks, sourceOrder } from './layout/order.js';
import { Prediction } from './layout/probabilities.js';
import { sinkInstructions } from './layout/sink.js';
import { expandAtomics } from './legalise/atomics.js';
import { expandInlineMemory } from './legalise/inline-memory.js';
import { expandOperations } from './legalise/operations.js';
import { legaliseTypes } from './legalise/types.js';
import { expandWideFloats } from './legalise/wide-floats.js';
import type { LoweredDefinition, LoweredFunction, LoweringOptions } from './lowered-function.js';
import { isolateReferences } from './references.js';
import { constructSsa } from './ssa/construct.js';
import { promoteFrameObjects } from './ssa/promote.js';
import { legaliseVectors } from './vectors/legalise-vectors.js';
import { boundShiftCounts } from './vectors/shift-counts.js';

/** `lower`, for a function as plain objects. It checks the options, and never changes its input. */
export function lowerFunction(
  module: Module,
  definition: FunctionDefinition,
  options: LoweringOptions,
): LoweredDefinition {
  checkLoweringOptions(options);
  // The rest of the module is not read, and to check it for each function would take quadratic time.
  validateShape({ ...module, symbols: [definition], debug: undefined });
  const lowered = lower(module, toSsa(definition), options);
  return { ...lowered, definition: toDefinition(lowered.ssa) };
}

/** Brings a valid function, in place, into the legal form that docs/project/legal-form.md defines. */
export function lower(
  module: Pick<Module, 'source' | 'debug'>,
  ssa: SsaFunction,
  given: LoweringOptions,
): LoweredFunction {
  // What a debugger or a check would add needs a frame.
  const options = ssa.header.naked ? { ...given, optimise: true, variablesInMemory: false, checks: false } : given;
  const { optimise } = options;
  const draft = new Draft(module.source, ssa);
  giveEdgesOwnBlocks(draft);
  numberCaughtTypes(draft);
  keepAcrossSecondReturns(draft);
  if (options.variablesInMemory) keepVariablesInMemory(draft, optimise);
  if (options.checks) addChecks(draft, module.debug);
  if (options.debugInfo && module.debug && ssa.debug) {
    draft.tracker = new VariableTracker(ssa, module.debug, ssa.debug, draft.flow.graph.successors, draft.residents);
  }
  expandStructs(draft, options.classifyStruct);
  const landings = addLandings(draft);
  assignOnNormalEdges(draft);
  if (optimise) promoteFrameObjects(draft);
  constructSsa(draft);
  draft.tracker?.noteDefinitions(ssa);
  isolateReferences(draft);
  // Even unoptimised, code under `if (0)` must go: it may name a symbol that nothing defines.
  if (optimise) propagate(draft);
  else dropIdleBranches(draft);
  pruneLifetimes(draft, optimise && !options.variablesInMemory);
  if (optimise && options.joinsAccesses) joinAccesses(draft);
  legalise(draft, withFeatures(draft, options));
  if (optimise) tidy(draft);
  dropIdleBranches(draft);
  if (ssa.countMade(Op.Vector) > 0) boundShiftCounts(ssa);
  protectStack(draft);
  expandResumes(draft);

  const { flow } = draft;
  const loops = new Loops(flow);
  const prediction = new Prediction(ssa, flow, loops);
  const frequencies = estimateFrequencies(flow, loops, prediction);
  if (!optimise) return renumber(draft, sourceOrder(flow), frequencies, landings, false);
  sinkInstructions(ssa, flow, loops, frequencies);
  if (options.pairsAccesses && !options.variablesInMemory) gatherNeighbours(ssa, flow.order, options.pairsAccesses);
  const layout = orderBlocks(flow, loops, new FallThroughs(ssa, flow, loops, prediction, frequencies));
  return renumber(draft, layout, frequencies, landings, true);
}

function withFeatures(draft: Draft, options: LoweringOptions): LoweringOptions {
  const { features } = draft.ssa.header;
  if (features === undefined) return options;
  const nativeIntrinsics = { ...options.nativeIntrinsics };
  for (const name of features) {
    Object.assign(
      nativeIntrinsics,
      options.featureIntrinsics?.get(name) ?? draft.refuseFunction(`on this target, the feature \`${name}\``),
    );
  }
  return { ...options, nativeIntrinsics };
}

function legalise(draft: Draft, options: LoweringOptions): void {
  const vectors = legaliseVectors(draft, options);
  lowerSwitches(draft);
  const atomics = expandAtomics(draft, options);
  expandInlineMemory(draft, options);
  const copies = expandOperations(draft, options);
  const floats = expandWideFloats(draft, options.longDouble);
  const limbs = legaliseTypes(draft);
  if (options.optimise && (vectors || atomics || copies || floats || limbs)) propagate(draft);
}

function tidy(draft: Draft): void {
  const uses = removeDeadCode(draft);
  threadEmptyBlocks(draft);
  mergeChains(draft);
  const { order } = draft.flow;
  returnAfterTailCalls(draft);
  splitConditions(draft, order, uses);
  returnEarly(draft);
}

function renumber(
  { ssa, flow, tracker, references, residents, messages, caughtTypes }: Draft,
  { order, preheaders: oldPreheaders }: Layout,
  oldFrequencies: Float64Array,
  landings: Map<string, BlockId>,
  isOptimised: boolean,
): LoweredFunction {
  const newIds = ssa.reorderBlocks(order);
  const frequencies = newReals(order.length);
  const reversePostorder = newIntegers(order.length);
  const preheaders = newIntegers(order.length);
  for (let block = 0; block < order.length; block++) {
    frequencies[block] = oldFrequencies[order[block]];
    reversePostorder[flow.rank[order[block]]] = block;
    preheaders[block] = newIds[oldPreheaders[order[block]]];
  }
  landings.forEach((block, name) =>
    newIds[block] === NONE ? landings.delete(name) : landings.set(name, newIds[block]),
  );
  return {
    ssa,
    isOptimised,
    tracker,
    frequencies,
    reversePostorder,
    preheaders,
    landings,
    caughtTypes,
    references,
    residents,
    messages,
  };
}
