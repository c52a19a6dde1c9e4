/** Reads the values of the options that each command shares. */
import { PROFILES, type ProfileName, TARGETS } from '@placement/compiler';
import type { TargetName } from '@placement/ir';
import type { LlvmTarget } from '@placement/llvm-bridge';
import { wrongUsage } from '../failure.js';
import { TARGETS_VIA_LLVM } from '../llvm/names.js';

export function chooseProfile(name: string): ProfileName {
  return choose('profile', PROFILES, name);
}

export function isForDebugging(profile: ProfileName = 'release'): boolean {
  return PROFILES[profile].allocator === undefined;
}

export function chooseTarget(name: string): TargetName {
  const architecture = architectureOf(name);
  if (!Object.hasOwn(TARGETS, architecture) && Object.hasOwn(TARGETS_VIA_LLVM, architecture))
    throw wrongUsage(
      `${architecture} is a target of \`placement llvm\` and --via llvm alone; else choose ${namesOf(TARGETS)}`,
    );
  return choose('target', TARGETS, architecture);
}

export function chooseTargetViaLlvm(name: string): LlvmTarget {
  return choose('target', TARGETS_VIA_LLVM, architectureOf(name));
}

/** A target may be named by a Linux triple. */
function architectureOf(name: string): string {
  return name.replace(/(?:-\w+)?-linux(?:-gnu)?$/, '');
}

export function namesOf(table: object): string {
  return Object.keys(table)
    .join(', ')
    .replace(/, (?=[^,]*$)/, ' or ');
}

function choose<Name extends string>(
  noun: string,
  table: Readonly<Partial<Record<Name, unknown>>>,
  name: string,
): Name {
  const isKnown = (candidate: string): candidate is Name => Object.hasOwn(table, candidate);
  if (isKnown(name)) return name;
  throw wrongUsage(`there is no ${noun} \`${name}\`; choose ${namesOf(table)}`);
}
