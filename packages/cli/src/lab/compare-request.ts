import type { PhaseNames } from '../build/phases.js';
import type { SourceOptions } from '../commands/options.js';
import type { Selection } from './select-functions.js';

export interface CompareRequest extends Omit<PhaseNames, 'allocator'>, SourceOptions, Selection {
  readonly allocators: readonly string[];
  readonly registers?: number;
  readonly repeat: number;
  readonly seed: number;
  readonly execute?: boolean;
  readonly json?: string;
  readonly csv?: string;
}
