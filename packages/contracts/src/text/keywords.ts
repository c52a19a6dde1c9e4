import { CODELESS, Constraint, InstructionTrait, Role, ValueTrait } from '../problem-columns.js';

export const TEXT_VERSION = 1;

export const ROLES: ReadonlyMap<string, Role> = new Map([
  ['late', Role.LateUse],
  ['def', Role.Def],
  ['early', Role.EarlyDef],
]);

/** Those that need no detail. */
export const PLAIN_CONSTRAINTS: ReadonlyMap<string, Constraint> = new Map([
  ['reg', Constraint.Register],
  ['any', Constraint.Any],
  ['stack', Constraint.Stack],
  ['state', Constraint.State],
]);

export const VALUE_TRAITS: ReadonlyMap<string, ValueTrait> = new Map([
  ['reference', ValueTrait.Reference],
  ['remat', ValueTrait.Rematerialisable],
  ['memory', ValueTrait.MemoryBound],
]);

export const INSTRUCTION_TRAITS: ReadonlyMap<string, InstructionTrait> = new Map([
  ['copy', InstructionTrait.Copy],
  ['call', InstructionTrait.Call],
  ['arguments', InstructionTrait.ArgumentPoint],
  ['safepoint', InstructionTrait.Safepoint],
  ['undefined', InstructionTrait.Undefined],
  ['commutes', InstructionTrait.Commutes],
  ['maps-registers', InstructionTrait.MapsRegisters],
]);

/** Opcodes that bring the trait of their name. */
export const TRAIT_OPCODES = ['copy', 'call', 'safepoint', 'undefined'];

export const STATEMENTS = ['values', 'frame', 'opcodes', 'variables', 'constants', 'bind', 'function', 'machine'];

/** What may follow a value's colon, beside the Machine's names. */
export const SUFFIXES = [
  ...[ROLES, PLAIN_CONSTRAINTS, VALUE_TRAITS].flatMap((keywords) => [...keywords.keys()]),
  ...['fixed', 'tied', 'class', 'in'],
];

export function defaultConstraint(traits: InstructionTrait): Constraint {
  return traits & CODELESS ? Constraint.Any : Constraint.Register;
}

export function impliedTrait(bareOpcode: string): InstructionTrait {
  return (TRAIT_OPCODES.includes(bareOpcode) ? INSTRUCTION_TRAITS.get(bareOpcode) : undefined) ?? InstructionTrait.None;
}
