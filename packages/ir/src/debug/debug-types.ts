/** The source language's types, as a debugger shows them. They refer to one another by id, so they may form cycles. */

/** An index into `DebugInfo.types`. Where one is optional, `undefined` is `void`. */
export type DebugTypeId = number & { readonly idOf?: 'debug type' };
/** An index into `DebugInfo.variables`. */
export type DebugVariableId = number & { readonly idOf?: 'debug variable' };

/** The ways in which a debugger can read the bits of a base type, named as in DWARF. */
export const ENCODINGS = [
  ...(['signed', 'unsigned', 'signed_char', 'unsigned_char'] as const),
  ...(['boolean', 'float', 'complex_float', 'utf', 'address'] as const),
] as const;
/** The kinds of derived type that hold an address. C++'s `T&&` is an `rvalue_reference`. */
export const POINTERS = ['pointer', 'reference', 'rvalue_reference'] as const;
/** The kinds of derived type that have the bits of the type under them. */
export const QUALIFIERS = ['const', 'volatile', 'restrict', 'atomic'] as const;

/** A type of the source that is made of no other, as `int` is. */
export interface DebugBaseType {
  kind: 'base';
  name: string;
  bytes: number;
  encoding: (typeof ENCODINGS)[number];
}

/** A pointer to another type, or that type with a qualifier. */
export interface DebugDerivedType {
  kind: (typeof POINTERS | typeof QUALIFIERS)[number];
  type?: DebugTypeId;
}

/** Another name for a type. */
export interface DebugTypedef {
  kind: 'typedef';
  name: string;
  type?: DebugTypeId;
}

/** One index of an array. With neither `count` nor `countVariable`, its length is unknown. */
export interface DebugDimension {
  lowerBound: number;
  count?: number;
  /** Holds the count when the program runs. */
  countVariable?: DebugVariableId;
}

/** An array or a vector of the source, whose elements have `type`. */
export interface DebugArrayType {
  kind: 'array' | 'vector';
  type: DebugTypeId;
  /** Outermost first. */
  dimensions: DebugDimension[];
}

/** A field of a struct or a union of the source. */
export interface DebugMember {
  name: string;
  type: DebugTypeId;
  bitOffset: number;
  /** Set for a bit-field alone. */
  bits?: number;
}

/**
 * A member function, as C++ names it. A debugger runs a copy constructor and a destructor on each argument that it
 * copies.
 */
export interface DebugMethod {
  name: string;
  /** A function type, whose first parameter is `this`. */
  type: DebugTypeId;
}

/** A struct, a class or a union of the source. */
export interface DebugRecordType {
  kind: 'struct' | 'union';
  name: string;
  /** Left out of a type that is only declared. */
  bytes?: number;
  members: DebugMember[];
  /** A call passes and returns it by its address whatever its size, as C++ does a class that has a destructor. */
  byReference?: boolean;
  methods?: DebugMethod[];
}

/** An integer type whose values a debugger shows by their names. */
export interface DebugEnumType {
  kind: 'enum';
  name: string;
  /** Left out of a type that is only declared. */
  bytes?: number;
  type?: DebugTypeId;
  enumerators: { name: string; value: bigint }[];
}

/** The parameters and the result of a function, as the source declares them. */
export interface DebugFunctionType {
  kind: 'function';
  /** Of the result. */
  type?: DebugTypeId;
  parameters: DebugTypeId[];
  variadic: boolean;
}

/** A type as the source has it, for a debugger. An empty name is no name. */
export type DebugType =
  | DebugBaseType
  | DebugDerivedType
  | DebugTypedef
  | DebugArrayType
  | DebugRecordType
  | DebugEnumType
  | DebugFunctionType;

function isPointer({ kind }: DebugType): boolean {
  return POINTERS.some((pointer) => pointer === kind);
}

/** What is left of a type without its typedefs and qualifiers. */
export function underlyingType(types: readonly DebugType[], id: DebugTypeId | undefined): DebugType | undefined {
  // Only a malformed table has a longer chain: one that is a cycle.
  for (let next = id, steps = 0; next !== undefined && steps < types.length; steps++) {
    const type: DebugType | undefined = types[next];
    if (type?.kind !== 'typedef' && !QUALIFIERS.some((qualifier) => qualifier === type?.kind)) return type;
    next = 'type' in type ? type.type : undefined;
  }
  return undefined;
}

/** The type, and each whose bytes lie within its own, however deep. */
export function typesWithin(types: readonly DebugType[], id: DebugTypeId): DebugType[] {
  const reached = new Set([id]);
  for (const next of reached) for (const part of partsOf(types[next])) reached.add(part);
  return [...reached].map((each) => types[each]);
}

/** The types whose bytes lie directly within this one's. */
export function partsOf(type: DebugType): DebugTypeId[] {
  if ('members' in type) return type.members.map((member) => member.type);
  if (isPointer(type) || type.kind === 'function') return [];
  return 'type' in type && type.type !== undefined ? [type.type] : [];
}

/** The size of a type, or `undefined` where it is not fixed. */
export function bytesOfDebugType(types: readonly DebugType[], id: DebugTypeId | undefined): number | undefined {
  let count = 1;
  // Only a malformed table has a longer chain: one that is a cycle.
  for (let next = id, steps = 0; next !== undefined && steps < types.length; steps++) {
    const type = types[next];
    if (isPointer(type)) return count * 8;
    if (type.kind === 'function') return undefined;
    if (type.kind === 'base' || type.kind === 'struct' || type.kind === 'union' || type.kind === 'enum') {
      return type.bytes === undefined ? undefined : count * type.bytes;
    }
    for (const dimension of 'dimensions' in type ? type.dimensions : []) {
      if (dimension.count === undefined) return undefined;
      count *= dimension.count;
    }
    next = 'type' in type ? type.type : undefined;
  }
  return undefined;
}
