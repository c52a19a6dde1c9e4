/**
 * A debugger calls a function as C would call one of the described type. So each subprogram that has code gets a type,
 * and one whose code takes its arguments in another way is marked as not callable: a refusal is better than a crash.
 */
import type { FunctionDefinition } from '../module.js';
import type { Passed, Signature } from '../signature.js';
import { sizeOf } from '../structs.js';
import { bytesOf, isFloat, isVector, isWideFloat } from '../types.js';
import type { DebugHome, DebugInfo, DebugScopeId, FunctionDebugInfo } from './debug-info.js';
import { bytesOfDebugType, type DebugFunctionType, type DebugType, type DebugTypeId } from './debug-types.js';
import { typesWithin, underlyingType } from './debug-types.js';
import { OwnTypes } from './own-types.js';

const WORD = 8;
const C_INT = 4;
/** The fewest registers that a target has for the arguments of one class. */
const ARGUMENT_REGISTERS = 6;

/** What decides whether a debugger can call a function, as plain data. `callTargetOf` makes it. */
export interface CallTarget {
  readonly subprogram: DebugScopeId;
  readonly signature: Signature;
  readonly hasParameterBehindPointer: boolean;
}

type Entry = Pick<FunctionDefinition, 'signature' | 'parameters'>;

/** Gives what a DWARF unit's `addCallTarget` needs. Takes a valid function, before lowering changes its signature. */
export function callTargetOf(
  info: DebugInfo,
  entry: Pick<FunctionDefinition, 'signature' | 'parameters'>,
  { subprogram, homes }: FunctionDebugInfo,
): CallTarget {
  const behindPointer = homes.some((home) => isParameterBehindPointer(info, entry, home));
  return { subprogram, signature: entry.signature, hasParameterBehindPointer: behindPointer };
}

/** Gives the debug information with those additions. It never changes its input. */
export function describeCalls(given: DebugInfo, targets: readonly CallTarget[]): DebugInfo {
  const [types, scopes] = [[...given.types], [...given.scopes]];
  const ownTypes = new OwnTypes(types);
  const declared = declaredParameters(given);
  for (const { subprogram: id, signature, hasParameterBehindPointer } of targets) {
    const scope = scopes[id];
    if (scope.kind !== 'subprogram') continue;
    const type = scope.type ?? ownTypes.ofSignature(signature);
    scopes[id] = { ...scope, type };
    const described = types[type];
    if (scope.callable !== undefined || described.kind !== 'function') continue;
    const parameters = withDeclared(described.parameters, declared.get(id));
    const isCallable =
      takesAsDescribed(types, signature, { ...described, parameters }, scope.prototyped === false) &&
      !hasParameterBehindPointer;
    if (!isCallable) scopes[id] = { ...scope, type, callable: false };
  }
  return { ...given, types, scopes };
}

/** By scope, and then by place in the list. */
function declaredParameters({ variables }: DebugInfo): Map<DebugScopeId, Map<number, DebugTypeId>> {
  const byScope = new Map<DebugScopeId, Map<number, DebugTypeId>>();
  for (const { scope, parameter, type } of variables) {
    if (parameter !== undefined) byScope.set(scope, (byScope.get(scope) ?? new Map()).set(parameter, type));
  }
  return byScope;
}

/** A debugger goes by the parameters' own entries, where they have some. */
function withDeclared(listed: readonly DebugTypeId[], declared = new Map<number, DebugTypeId>()): DebugTypeId[] {
  const beyond = [...declared].filter(([place]) => place > listed.length).sort(([one], [other]) => one - other);
  return [...listed.map((type, index) => declared.get(index + 1) ?? type), ...beyond.map(([, type]) => type)];
}

function takesAsDescribed(
  types: readonly DebugType[],
  { parameters, results, convention }: Signature,
  described: DebugFunctionType,
  promotesFloats: boolean,
): boolean {
  if (convention !== undefined || parameters.length !== described.parameters.length) return false;
  const takes = (passed: Passed, index: number): boolean => {
    const { passing, type } = passed;
    const id = described.parameters[index];
    if (passing.kind === 'stackCopy' || passing.kind === 'resultAddress') return false;
    // In registers, the parts of a group lie where as many scalars would.
    if (passing.kind === 'group' && (passing.align > WORD || parameters.length > ARGUMENT_REGISTERS)) return false;
    if (promotesFloats && !isWideFloat(type) && isFloatType(underlyingType(types, id))) return type === 'f64';
    const bytesSent = Math.max(bytesOfDebugType(types, id) ?? 0, C_INT);
    return travelsAs(types, passed, id) && (passing.kind === 'byValue' || bytesSent >= bytesOf(type));
  };
  if (!parameters.every(takes)) return false;
  // A result may be left unread, unless the caller has to make room for it.
  if (described.type === undefined) return results.every(({ passing }) => passing.kind !== 'byValue');
  return results.length === 1 && travelsAs(types, results[0], described.type);
}

/** Whether C would put a value of the described type in the same kind of place. */
function travelsAs(types: readonly DebugType[], { type, passing }: Passed, id: DebugTypeId): boolean {
  const described = underlyingType(types, id);
  const bytes = bytesOfDebugType(types, id);
  if (described === undefined || bytes === undefined) return false;
  if ('members' in described && described.byReference) return false;
  if (passing.kind === 'byValue') return 'members' in described && bytes === sizeOf(passing.struct);
  // On x86_64, gdb would cut a larger one in two.
  if (isVector(type)) return described.kind === 'vector' && bytes === WORD && bytesOf(type) === WORD;
  if (isFloat(type)) return isFloatType(described) && bytes === sizeOf(type);
  // C passes an array by its address.
  if (bytes > WORD || bytesOf(type) > WORD || 'dimensions' in described) return false;
  return 'members' in described ? !typesWithin(types, id).some(isFloatType) : !isFloatType(described);
}

function isFloatType(type: DebugType | undefined): boolean {
  return type?.kind === 'base' && (type.encoding === 'float' || type.encoding === 'complex_float');
}

/** As Pascal's `var` parameter is: the debugger would pass the value, where the code expects its address. */
function isParameterBehindPointer(info: DebugInfo, { signature, parameters }: Entry, home: DebugHome): boolean {
  const { variable, inlinedAt, place } = home;
  const index = (info.variables[variable].parameter ?? 0) - 1;
  if (signature.parameters[index] === undefined || inlinedAt !== undefined || place.kind !== 'memory') return false;
  const { type, passing } = signature.parameters[index];
  const isIndirect = place.address === parameters[index] || place.offsets.length > 1;
  return isIndirect && type === 'ptr' && passing.kind !== 'byValue';
}
