import { type FloatType, type MemoryType, offsetOf, type Signature, sizeOf, type Type } from '@placement/ir';

/** How a target's C ABI carries a struct. */
export type StructPassing =
  /** In registers, or together on the stack. The parts lie end to end, and the last may reach beyond the struct. */
  | { readonly kind: 'parts'; readonly types: readonly ('i64' | FloatType)[] }
  /** As bytes among the stack arguments, or as the address of the caller's copy. A result goes through an address. */
  | { readonly kind: 'onStack' | 'byAddress' };

/** An integer, a float, a pointer or a vector within a type, and its offset in bytes. */
export interface Scalar {
  readonly type: Type;
  readonly offset: number;
}

/** All the scalars in a type, in order. Ask only of small ones. */
export function scalarsOf(type: MemoryType, offset = 0): Scalar[] {
  if (typeof type === 'string') return [{ type, offset }];
  if (type.kind === 'struct') {
    return type.fields.flatMap((field) => scalarsOf(field.type, offset + offsetOf(type, field.name)));
  }
  const stride = sizeOf(type.element);
  return Array.from({ length: type.count }, (_, index) => scalarsOf(type.element, offset + index * stride)).flat();
}

export function passesStructs({ parameters, results }: Signature): boolean {
  for (let index = 0; index < parameters.length; index++) if (parameters[index].passing.kind === 'byValue') return true;
  return results.length === 1 && results[0].passing.kind === 'byValue';
}
