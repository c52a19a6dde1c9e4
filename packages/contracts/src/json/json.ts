import * as z from 'zod/mini';
import { Allocation, allocationCheck } from '../allocation.js';
import { ContractError } from '../errors.js';
import { Hints, hintsCheck } from '../hints.js';
import { Liveness, livenessCheck } from '../liveness.js';
import { machineShape } from '../machine-description.js';
import { Machine } from '../machine.js';
import { Placement, placementCheck } from '../placement.js';
import { problemCheck } from '../problem-columns.js';
import { Problem } from '../problem.js';
import { parseContract } from '../schema-check.js';
import { VariableLocations, variableLocationsCheck } from '../variable-locations.js';
import { Weights, weightsCheck } from '../weights.js';
import { fromPlainColumns, toPlainColumns } from './json-columns.js';

export const JSON_VERSION = 1;

/** The contracts that have a JSON form, by name. */
export interface Contracts {
  Machine: Machine;
  Problem: Problem;
  Liveness: Liveness;
  Weights: Weights;
  Hints: Hints;
  Placement: Placement;
  Allocation: Allocation;
  VariableLocations: VariableLocations;
}

/** Plain data, for `JSON.stringify`. */
export interface ContractJson {
  readonly contract: keyof Contracts;
  readonly version: number;
  readonly data: Record<string, unknown>;
}

interface Form<Contract> {
  readonly schema: z.ZodMiniObject;
  holds(contract: unknown): boolean;
  read(name: string, data: unknown): Contract;
}

function formOf<Schema extends z.ZodMiniObject, Contract>(
  schema: Schema,
  type: new (data: z.output<Schema>) => Contract,
): Form<Contract> {
  return {
    schema,
    holds: (contract) => contract instanceof type,
    read: (name, data) => new type(parseContract(name, fromPlainColumns(schema), data)),
  };
}

export const FORMS: { [Name in keyof Contracts]: Form<Contracts[Name]> } = {
  Machine: formOf(machineShape, Machine),
  Problem: formOf(problemCheck.schema, Problem),
  Liveness: formOf(livenessCheck.schema, Liveness),
  Weights: formOf(weightsCheck.schema, Weights),
  Hints: formOf(hintsCheck.schema, Hints),
  Placement: formOf(placementCheck.schema, Placement),
  Allocation: formOf(allocationCheck.schema, Allocation),
  VariableLocations: formOf(variableLocationsCheck.schema, VariableLocations),
};

/** `$schema` is for editors, and changes nothing. */
const envelopeSchema = z.strictObject({
  $schema: z.optional(z.string()),
  contract: z.string(),
  version: z.int(),
  data: z.unknown(),
});

/** Checks the contract against its schema first, so that what is written can be read. */
export function toJson(contract: Contracts[keyof Contracts]): ContractJson {
  const name = (Object.keys(FORMS) as (keyof Contracts)[]).find((candidate) => FORMS[candidate].holds(contract));
  if (name === undefined) throw new ContractError(`only these have a JSON form: ${Object.keys(FORMS).join(', ')}`);
  const data = parseContract(name, FORMS[name].schema, contract instanceof Machine ? contract.data : contract.columns);
  return { contract: name, version: JSON_VERSION, data: toPlainColumns(data) };
}

/** Reads what `JSON.parse` gives. Whether it fits a given Machine and Problem is for the `validate…` functions. */
export function fromJson<Name extends keyof Contracts>(name: Name, json: unknown): Contracts[Name] {
  // Another version may have other keys, so its number is looked at first.
  const version = (json as Partial<ContractJson> | null | undefined)?.version;
  if (typeof version === 'number' && version !== JSON_VERSION) {
    throw new ContractError(
      `this ${name} is of version ${version}, but this release reads only version ${JSON_VERSION}`,
    );
  }
  const { contract, data } = parseContract(name, envelopeSchema, json);
  if (contract !== name) throw new ContractError(`expected the JSON of \`${name}\`, but found that of \`${contract}\``);
  return FORMS[name].read(name, data);
}
