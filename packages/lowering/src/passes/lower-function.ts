import { newBytes, newReals } from '@placement/contracts';
import { type Block, type BlockId, type FunctionDefinition, type Module, validateShape } from '@placement/ir';
import { VariableTracker } from '../debug/variable-tracker.js';
import { checkLoweringOptions } from './check-options.js';
import { dropIdleBranches, mergeChains, returnAfterTailCalls, threadEmptyBlocks } from './clean/blocks.js';
import { removeDeadCode } from './clean/dead-code.js';
import { propagate } from './clean/propagate.js';
import { expandStructs } from './convention/structs.js';
import { Draft } from './draft.js';
import { splitConditions } from './flow/conditions.js';
import { ControlFlow, filled, identity } from './flow/control-flow.js';
import { addLandings } from './flow/landings.js';
import { Loops } from './flow/loops.js';
import { findPreheaders } from './flow/preheaders.js';
import { lowerSwitches } from './flow/switches.js';
import { FallThroughs } from './layout/fall-throughs.js';
import { estimateFrequencies } from './layout/frequencies.js';
import { orderBlocks, type Layout } from './layout/order.js';
import { predictBranches } from './layout/probabilities.js';
import { sinkInstructions } from './layout/sink.js';
import { expandAtomics } from './legalise/atomics.js';
import { expandInlineMemory } from './legalise/inline-memory.js';
import { expandOperations } from './legalise/operations.js';
import { hasIllegalTypes, legaliseTypes } from './legalise/types.js';
import type { LoweredFunction, LoweringOptions } from './lowered-function.js';
import { isolateReferences } from './references.js';
import { constructSsa } from './ssa/construct.js';
import { promoteFrameObjects } from './ssa/promote.js';
import { renumberBlocks, retarget, withPlainTerminators } from './terminators.js';

/** Brings a valid function into the legal form that docs/lowering.md defines. It never changes its input. */
export function lowerFunction(
  module: Module,
  definition: FunctionDefinition,
  options: LoweringOptions,
): LoweredFunction {
  checkLoweringOptions(options);
  // The rest of the module is not read, and to check it for each function would take quadratic time.
  validateShape({ ...module, symbols: [definition], debug: undefined });
  const lowered = runPasses(module, definition, options);
  return { ...lowered, definition: { ...lowered.definition, blocks: withPlainTerminators(lowered.definition.blocks) } };
}

/** The same, for a caller that has checked the module and the options. */
export function runPasses(module: Module, definition: FunctionDefinition, options: LoweringOptions): LoweredFunction {
  const { optimise } = options;
  const draft = new Draft(module.source, definition);
  if (options.debugInfo && definition.debug)
    draft.tracker = new VariableTracker(definition, definition.debug, draft.blocks);
  expandStructs(draft, options.classifyStruct);
  let flow = new ControlFlow(draft);

  const landings = addLandings(draft, flow);
  flow = refreshed(draft, flow, landings.size > 0);
  if (optimise) promoteFrameObjects(draft, flow);
  constructSsa(draft, flow);
  draft.tracker?.noteDefinitions(draft.parameters, draft.blocks);
  isolateReferences(draft, flow);
  // Even unoptimised, code under `if (0)` must go: it may name a symbol that nothing defines.
  flow = optimise ? propagate(draft, flow) : refreshed(draft, flow, dropIdleBranches(draft, flow));

  flow = legalise(draft, flow, withFeatures(draft, definition, options));
  if (optimise) flow = tidy(draft, flow);
  flow = refreshed(draft, flow, dropIdleBranches(draft, flow));

  const loops = new Loops(flow);
  predictBranches(draft, flow, loops);
  const frequencies = estimateFrequencies(draft, flow, loops);
  if (!optimise) {
    const inOrder = { order: flow.order.toSorted((a, b) => a - b), loopTops: [] };
    const lowered = renumber(definition, draft, inOrder, frequencies, landings, identity(draft.blocks.length));
    return { ...lowered, isOptimised: false };
  }
  sinkInstructions(draft, flow, loops, frequencies);
  const layout = orderBlocks(flow, loops, new FallThroughs(draft, flow, frequencies));
  return renumber(definition, draft, layout, frequencies, landings, findPreheaders(flow, loops));
}

function withFeatures(
  draft: Draft,
  { features, position }: FunctionDefinition,
  options: LoweringOptions,
): LoweringOptions {
  if (features === undefined) return options;
  const nativeIntrinsics = { ...options.nativeIntrinsics };
  for (const name of features) {
    Object.assign(
      nativeIntrinsics,
      options.featureIntrinsics?.get(name) ?? draft.refuse(position, `on this target, the feature \`${name}\``),
    );
  }
  return { ...options, nativeIntrinsics };
}

function legalise(draft: Draft, initial: ControlFlow, options: LoweringOptions): ControlFlow {
  let flow = refreshed(draft, initial, lowerSwitches(draft, initial));
  const atomics = expandAtomics(draft, flow, options);
  flow = refreshed(draft, flow, atomics);
  flow = refreshed(draft, flow, expandInlineMemory(draft, flow, options));
  const copies = expandOperations(draft, flow, options);
  const illegalTypes = hasIllegalTypes(draft);
  if (illegalTypes) legaliseTypes(draft, flow);
  return options.optimise && (atomics || copies || illegalTypes) ? propagate(draft, flow) : flow;
}

function tidy(draft: Draft, initial: ControlFlow): ControlFlow {
  const useCounts = removeDeadCode(draft, initial);
  let flow = refreshed(draft, initial, threadEmptyBlocks(draft, initial));
  flow = refreshed(draft, flow, mergeChains(draft, flow));
  const returned = returnAfterTailCalls(draft, flow);
  return refreshed(draft, flow, splitConditions(draft, flow, useCounts) || returned);
}

function refreshed(draft: Draft, flow: ControlFlow, edgesChanged: boolean): ControlFlow {
  return edgesChanged ? new ControlFlow(draft) : flow;
}

function renumberLandings(old: ReadonlyMap<string, BlockId>, newId: readonly BlockId[]): Map<string, BlockId> {
  const landings = new Map<string, BlockId>();
  for (const [name, block] of old) if (newId[block] >= 0) landings.set(name, newId[block]);
  return landings;
}

function renumber(
  definition: FunctionDefinition,
  draft: Draft,
  { order, loopTops }: Layout,
  oldFrequencies: Float64Array,
  oldLandings: ReadonlyMap<string, BlockId>,
  oldPreheaders: readonly BlockId[],
): LoweredFunction {
  const newId = filled(draft.blocks.length, -1);
  for (let id = 0; id < order.length; id++) newId[order[id]] = id;
  const blocks = new Array<Block>(order.length);
  const frequencies = newReals(order.length);
  const preheaders = new Array<BlockId>(order.length);
  for (let id = 0; id < order.length; id++) {
    const { phis, terminator } = (blocks[id] = draft.blocks[order[id]]);
    frequencies[id] = oldFrequencies[order[id]];
    preheaders[id] = newId[oldPreheaders[order[id]]];
    retarget(terminator, newId);
    for (let index = 0; index < phis.length; index++) renumberBlocks(phis[index].blocks, newId);
  }
  const loopHeads = newBytes(order.length);
  for (let index = 0; index < loopTops.length; index++) loopHeads[newId[loopTops[index]]] = 1;
  const { signature, parameters, locals } = draft;
  return {
    definition: { ...definition, signature, parameters, locals, blocks },
    isOptimised: true,
    tracker: draft.tracker,
    frequencies,
    loopHeads,
    preheaders,
    landings: renumberLandings(oldLandings, newId),
    references: draft.references,
  };
}
