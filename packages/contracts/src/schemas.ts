/** The contracts' schemas with the methods of the full zod. No phase imports this, so a bundle holds it only on demand. */
import { allocationCheck } from './allocation.js';
import { allocatorShape } from './allocator.js';
import { inFull } from './full-schema.js';
import { hintsCheck } from './hints.js';
import { livenessCheck } from './liveness.js';
import { machineShape } from './machine-description.js';
import { placementCheck } from './placement.js';
import { problemCheck } from './problem-columns.js';
import { variableLocationsCheck } from './variable-locations.js';
import { weightsCheck } from './weights.js';

/** The zod schema of a `MachineDescription`. */
export const machineSchema = inFull(machineShape);
/** The zod schema of a Problem's columns. */
export const problemSchema = inFull(problemCheck.schema);
/** The zod schema of a Liveness's columns. */
export const livenessSchema = inFull(livenessCheck.schema);
/** The zod schema of the columns of Weights. */
export const weightsSchema = inFull(weightsCheck.schema);
/** The zod schema of the columns of Hints. */
export const hintsSchema = inFull(hintsCheck.schema);
/** The zod schema of a Placement's columns. */
export const placementSchema = inFull(placementCheck.schema);
/** The zod schema of an Allocation's columns. */
export const allocationSchema = inFull(allocationCheck.schema);
/** The zod schema of the columns of VariableLocations. */
export const variableLocationsSchema = inFull(variableLocationsCheck.schema);
/** The zod schema of an Allocator. */
export const allocatorSchema = inFull(allocatorShape);
