import { ALLOCATORS, SPLIT_METHODS } from '@placement/compiler';
import type { Allocator, SplitMethod, Weigher } from '@placement/contracts';
import { createContrarian } from '@placement/contrarian';
import type { Strategy } from '@placement/lab';
import * as z from 'zod';
import { builtIn, type PhaseNames, USUAL_ALLOCATOR } from '../build/phases.js';
import { wrongUsage } from '../failure.js';
import { ALLOCATORS_OF_LLVM } from '../llvm/names.js';
import { EXEC_PREFIX, execAllocator } from './exec-allocator.js';
import { loadOptimal, namesOptimal, OPTIMAL } from './load-optimal.js';
import { importPlugIn, type PlugInKind } from './import-plug-in.js';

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
  builtIns: [],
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
export async function loadStrategy({ allocator, weights, split }: PhaseNames, seed?: number): Promise<Strategy> {
  return {
    allocator: await loadAllocator(allocator ?? USUAL_ALLOCATOR, seed),
    weights: weights === undefined ? undefined : await loadWeigher(weights),
    split:
      split === undefined ? undefined : (builtIn(SPLIT_METHODS, split) ?? (await importPlugIn(SPLIT_METHOD, split))),
  };
}

async function loadAllocator(specifier: string, seed: number | undefined): Promise<Allocator> {
  if (ALLOCATORS_OF_LLVM.has(specifier))
    throw wrongUsage(`${specifier} is LLVM's own allocator, which only \`compare\` and \`view\` take, with --via llvm`);
  if (specifier.startsWith(EXEC_PREFIX)) return execAllocator(specifier);
  if (namesOptimal(specifier)) return loadOptimal(specifier);
  if (specifier === 'contrarian') return createContrarian({ seed });
  return builtIn(ALLOCATORS, specifier) ?? importPlugIn(ALLOCATOR, specifier);
}

/** Messages call a weigher by its function's name, and that of a default export says nothing. */
async function loadWeigher(specifier: string): Promise<Weigher> {
  const weigh = await importPlugIn(WEIGHER, specifier);
  const named: Weigher = (input) => weigh(input);
  return Object.defineProperty(named, 'name', { value: specifier });
}
