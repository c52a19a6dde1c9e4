import type { DebugInfo, DebugType, DebugTypeId } from '@placement/ir';
import { bytesOfDebugType, typesWithin, underlyingType } from '@placement/ir/internal';

/** The sizes of vector that travel as the C ABI says. */
const C_VECTOR_BYTES = [8, 16];
/** A larger aggregate is in memory, whatever it holds. */
const LARGEST_IN_REGISTERS = 64;

/**
 * LLVM's front ends cut aggregates up as the C ABI does, so the signature can't show whether a debugger may call such a
 * function. It may, unless a vector gives the function a private convention.
 */
export function markAggregateCalls({ scopes, types }: DebugInfo): void {
  for (const scope of scopes) {
    if (scope.kind !== 'subprogram' || scope.callable !== undefined || scope.type === undefined) continue;
    const type = types[scope.type];
    if (type.kind !== 'function') continue;
    const passed = type.type === undefined ? type.parameters : [type.type, ...type.parameters];
    const aggregates = passed.filter((id) => isAggregate(underlyingType(types, id)));
    if (aggregates.length > 0) scope.callable = !aggregates.some((id) => travelsPrivately(types, id));
  }
}

function isAggregate(type: DebugType | undefined): boolean {
  if (type?.kind === 'base') return type.encoding === 'complex_float' || type.bytes > 8;
  return type !== undefined && ('members' in type || 'dimensions' in type);
}

function travelsPrivately(types: readonly DebugType[], id: DebugTypeId): boolean {
  if ((bytesOfDebugType(types, id) ?? 0) > LARGEST_IN_REGISTERS) return false;
  return typesWithin(types, id).some((part) => {
    if (part.kind !== 'vector') return false;
    const lanes = part.dimensions.at(0)?.count ?? 0;
    return !C_VECTOR_BYTES.includes(lanes * (bytesOfDebugType(types, part.type) ?? 0));
  });
}
