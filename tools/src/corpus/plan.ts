/** Turns a selection into jobs: one for each case and target, which shares its IR among its configurations. */
import { type AnyTarget, TARGETS } from '../system/toolchain.js';
import {
  type Choice,
  type Configuration,
  configurationsFor,
  flagsOf,
  splitConfigurationsFor,
} from './configurations.js';
import type { Case, Suite } from './suite.js';
import { abi } from './suites/abi.js';
import { csmith } from './suites/csmith.js';
import { llvm } from './suites/llvm.js';
import { make } from './suites/make.js';
import { clangs, hardCases, programs } from './suites/own.js';
import { real } from './suites/real.js';
import { torture } from './suites/torture.js';
import { unwinding } from './suites/unwinding.js';

/** Those with long jobs come first, so that a parallel run ends evenly. */
export const SUITES: readonly Suite<AnyTarget>[] = [
  real,
  llvm,
  make,
  unwinding,
  hardCases,
  programs,
  abi,
  clangs,
  csmith,
  torture,
];

export interface Selection extends Choice {
  /** A name may end in `*`. None means all. */
  readonly programs?: readonly string[];
  readonly suite?: readonly string[];
  readonly variant?: string;
  readonly target?: AnyTarget;
  /** Whether to check each object. The sample checks a few anyway. */
  readonly objects?: boolean;
}

export interface Job {
  readonly suite: string;
  readonly program: string;
  readonly variant: string;
  readonly target: AnyTarget;
  readonly configurations: readonly Configuration[];
}

function matches(pattern: string, program: string): boolean {
  return pattern.endsWith('*') ? program.startsWith(pattern.slice(0, -1)) : program === pattern;
}

function isSelected({ program, variant, sampled }: Case<AnyTarget>, selection: Selection): boolean {
  const { programs: patterns = [], variant: chosenVariant = variant, sample = false } = selection;
  const named = patterns.length === 0 || patterns.some((pattern) => matches(pattern, program));
  return named && variant === chosenVariant && (sampled || !sample);
}

const OBJECTS_OF_A_SAMPLED_SUITE = 6;
const IN_EACH_PROFILE = [programs.name, hardCases.name];

function jobsOf(suite: Suite<AnyTarget>, each: Case<AnyTarget>, turn: number, selection: Selection): Job[] {
  const { program, variant, contrarian, slow, onlyTarget } = each;
  const kept = slow && selection.sample ? 1 : Infinity;
  const isThorough = IN_EACH_PROFILE.includes(suite.name);
  const configurations =
    suite.configurations?.(selection, turn) ??
    [
      ...configurationsFor(selection, contrarian, isThorough ? undefined : turn),
      ...(isThorough || !selection.sample ? splitConfigurationsFor(selection, turn) : []),
    ].slice(0, kept);
  if (configurations.length === 0) return [];
  return (suite.targets ?? TARGETS)
    .filter((target) => target === (selection.target ?? target) && target === (onlyTarget ?? target))
    .slice(0, kept)
    .map((target) => ({ suite: suite.name, program, variant, target, configurations }));
}

export function planJobs(selection: Selection): Job[] {
  return SUITES.filter(({ name }) => selection.suite?.includes(name) ?? true).flatMap((suite) =>
    suite
      .cases()
      .filter((each) => isSelected(each, selection))
      .flatMap((each, turn) => jobsOf(suite, each, turn, selection)),
  );
}

/** Odd, so that the targets take turns. */
function strideFor(jobCount: number): number {
  return Math.floor(jobCount / OBJECTS_OF_A_SAMPLED_SUITE) | 1;
}

/** By job and configuration. The sample leaves out the real programs, whose objects `make` builds and runs. */
export function objectChecksOf(jobs: readonly Job[], { objects = false, sample }: Selection): boolean[][] {
  return jobs.map((job, position) => {
    if (objects || !sample || job.suite === real.name) return job.configurations.map(() => objects);
    const first = jobs.findIndex(({ suite }) => suite === job.suite);
    const turn = (position - first) / strideFor(jobs.findLastIndex(({ suite }) => suite === job.suite) + 1 - first);
    return job.configurations.map((_, index) => index === turn % job.configurations.length);
  });
}

export function unknownPrograms({ programs: patterns = [] }: Selection, jobs: readonly Job[]): string[] {
  return patterns.filter((pattern) => !jobs.some(({ program }) => matches(pattern, program)));
}

export function commandToRepeat(
  { suite, program, variant, target }: Job,
  configuration: Configuration,
  checksObject = false,
): string {
  const flags = `--suite ${suite} --variant ${variant} --target ${target} ${flagsOf(configuration).join(' ')}`;
  return `npm run corpus -- ${program} ${flags}${checksObject ? ' --objects' : ''}`;
}
