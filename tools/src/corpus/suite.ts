import type { DebianPackage } from '../system/debian.js';
import type { AnyTarget, Target } from '../system/toolchain.js';
import type { Choice, Configuration } from './configurations.js';

/** A program that is ready for the back end, and what it must do. */
export interface Subject {
  /** A .ll or .pir file. */
  readonly input: string;
  /** Linker flags, and files whose names stand for their contents, as those in the cache do. */
  readonly linkWith?: readonly string[];
  /** Without it, status 0 is all that is asked. */
  readonly expected?: string;
  readonly cpuSeconds?: number;
}

export type Verdict =
  | { readonly kind: 'passed'; readonly remembered: boolean }
  | { readonly kind: 'failed'; readonly message: string }
  /** LLVM itself does not pass the program on this target. */
  | { readonly kind: 'outside' };

export interface TrialOptions {
  /** Link and run even assembly that has passed before. */
  readonly fresh: boolean;
  /** Make the object too, hold it beside the assembler's, and run that. */
  readonly checksObject: boolean;
}

export type Trial = (configuration: Configuration, options: TrialOptions) => Verdict;

/** One way to feed one program to the back end. */
export interface Case<For extends AnyTarget = Target> {
  readonly program: string;
  /** Tells a program's cases apart: a level of optimisation, a version of clang, the peer that builds the other half. */
  readonly variant: string;
  /** Whether `npm test` runs it. */
  readonly sampled: boolean;
  /** Whether an ordinary run takes it through the contrarian allocator too. */
  readonly contrarian: boolean;
  /** Whether `npm test` can afford it only once: on x86_64, in its first configuration. */
  readonly slow?: boolean;
  /** Where it is not for both. */
  readonly onlyTarget?: Target;
  /** Does, through the cache, all the work that needs no back end. */
  prepare(target: For): Trial;
}

export interface Suite<For extends AnyTarget = Target> {
  readonly name: string;
  readonly packages: readonly DebianPackage[];
  /** By default, those of our own back end. */
  readonly targets?: readonly For[];
  /** In place of the usual ones, for the case whose turn it is. */
  configurations?(choice: Choice, turn: number): Configuration[];
  /** Downloads what the cases share, before the workers start. */
  fetch?(): void;
  cases(): Case<For>[];
}
