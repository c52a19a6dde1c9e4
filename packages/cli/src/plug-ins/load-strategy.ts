import { createColouring } from '@placement/colouring';
import { ALLOCATORS, SPLIT_METHODS } from '@placement/compiler';
import type { Allocator, SplitMethod, Weigher } from '@placement/contracts';
import { createContrarian } from '@placement/contrarian';
import { createGreedy } from '@placement/greedy';
import { GREEDY_DEFAULTS } from '@placement/greedy/internal';
import type { Strategy } from '@placement/lab';
import { frequencyWeights } from '@placement/loop-weights';
import { createSsaColouring } from '@placement/ssa-colouring';
import { SSA_COLOURING_DEFAULTS } from '@placement/ssa-colouring/internal';
import * as z from 'zod';
import { builtIn, isForeign, type PhaseNames, USUAL_ALLOCATOR } from '../build/phases.js';
import { wrongUsage } from '../failure.js';
import { ALLOCATORS_OF_LLVM } from '../llvm/names.js';
import { EXEC_PREFIX, execAllocator } from './exec-allocator.js';
import { loadOptimal, namesOptimal, OPTIMAL } from './load-optimal.js';
import { importPlugIn, parametersOfPlugIn, type PlugInKind } from './import-plug-in.js';
import { readSpecifier, type Tunable, tuned } from './parameters.js';

export const WEIGHERS: Readonly<Record<string, Weigher>> = { frequencies: frequencyWeights };

const name = z.string().min(1);
const method = z.custom((field) => typeof field === 'function', 'expected a function');

const ALLOCATOR: PlugInKind<Allocator> = {
  noun: 'allocator',
  builtIns: [...Object.keys(ALLOCATORS), OPTIMAL],
  shape: 'an object { name, place(input) }',
  schema: z.looseObject({
    name,
    place: method,
    leavesScratch: z.boolean().optional(),
    wantsSsa: z.boolean().optional(),
  }),
};
const WEIGHER: PlugInKind<Weigher> = {
  noun: 'weigher',
  builtIns: Object.keys(WEIGHERS),
  shape: 'a function that returns Weights',
  schema: method,
};
const SPLIT_METHOD: PlugInKind<SplitMethod> = {
  noun: 'split method',
  builtIns: Object.keys(SPLIT_METHODS),
  shape: 'an object { name, cut(input) }',
  schema: z.looseObject({ name, cut: method }),
};

/** Finds each phase among the built-in ones, or else loads it. The result is not yet guarded. */
export async function loadStrategy({ allocator, weights, split }: PhaseNames, seed = 1): Promise<Strategy> {
  return {
    allocator: await loadAllocator(allocator ?? USUAL_ALLOCATOR, seed),
    weights: weights === undefined ? undefined : await loadWeigher(weights),
    split: split === undefined ? undefined : await loadPhase(SPLIT_METHOD, SPLIT_METHODS, split),
  };
}

/** The parameters that a phase has and that its specifier leaves unset. The phase has been loaded before. */
export async function openParametersOf(phase: keyof PhaseNames, specifier: string): Promise<string[]> {
  const { base, parameters } = readSpecifier(specifier);
  const table = { allocator: ALLOCATORS, weights: WEIGHERS, split: SPLIT_METHODS }[phase];
  const isPlugIn = isForeign(table, base) && !base.startsWith(EXEC_PREFIX) && !namesOptimal(base);
  const all = isPlugIn ? await parametersOfPlugIn(base) : builtIn(tunableAllocators(1), base)?.parameters;
  return Object.keys(all ?? {}).filter((parameter) => !Object.hasOwn(parameters, parameter));
}

/** `undefined` leaves the default to the allocator. */
function tunableAllocators(seed: number): Record<string, Tunable<Allocator>> {
  return {
    greedy: { parameters: GREEDY_DEFAULTS, create: createGreedy },
    'ssa-colouring': { parameters: SSA_COLOURING_DEFAULTS, create: createSsaColouring },
    colouring: { parameters: { coalescing: true, edgeLimit: undefined }, create: createColouring },
    contrarian: { parameters: { seed, stackShare: undefined }, create: createContrarian },
  };
}

async function loadAllocator(specifier: string, seed: number): Promise<Allocator> {
  const { base, parameters } = readSpecifier(specifier);
  if (ALLOCATORS_OF_LLVM.has(base))
    throw wrongUsage(`${base} is LLVM's own allocator, which only \`compare\` and \`view\` take, with --via llvm`);
  if (base.startsWith(EXEC_PREFIX)) return execAllocator(base);
  if (namesOptimal(base)) return base === specifier ? loadOptimal(base) : tuned<Allocator>(base, undefined, parameters);
  const tunable = builtIn(tunableAllocators(seed), base);
  if (tunable !== undefined && (base !== specifier || base === 'contrarian')) return tuned(base, tunable, parameters);
  return loadPhase(ALLOCATOR, ALLOCATORS, specifier);
}

/** Messages call a weigher by its function's name, and that of a default export says nothing. */
async function loadWeigher(specifier: string): Promise<Weigher> {
  const weigh = await loadPhase(WEIGHER, WEIGHERS, specifier);
  const named: Weigher = (input) => weigh(input);
  return Object.defineProperty(named, 'name', { value: specifier });
}

async function loadPhase<Phase>(
  kind: PlugInKind<Phase>,
  builtIns: Readonly<Record<string, Phase>>,
  specifier: string,
): Promise<Phase> {
  const { base, parameters } = readSpecifier(specifier);
  if (isForeign(builtIns, base)) return importPlugIn(kind, base, parameters);
  return builtIn(builtIns, specifier) ?? tuned<Phase>(base, undefined, parameters);
}
