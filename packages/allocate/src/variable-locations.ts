import { type Machine, type Problem, validateVariableLocations, type VariableLocations } from '@placement/contracts';
import { computeLiveness } from '@placement/liveness';
import { locateVariables } from '@placement/rewrite';
import { verifyVariableLocations } from '@placement/verifier';
import type { Allocated } from './allocate.js';

/** Where the variables of a Problem's bindings are, once `allocate` has placed it. The answer is verified. */
export function variableLocations(machine: Machine, given: Problem, allocated: Allocated): VariableLocations {
  const { allocation, mergedInto, problem, liveness, weights, placement } = allocated;
  const unmerged = { problem: given, liveness: computeLiveness(given), mergedInto };
  const locations = locateVariables({ machine, problem, liveness, weights, placement, given }, allocation, unmerged);
  validateVariableLocations(machine, given, allocation, locations);
  verifyVariableLocations(machine, given, allocation, locations);
  return locations;
}
