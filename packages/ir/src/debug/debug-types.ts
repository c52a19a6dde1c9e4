/** The source language's types, as a debugger shows them. They refer to one another by id, so they may form cycles. */

/** An index into `DebugInfo.types`. Where one is optional, `undefined` is `void`. */
export type DebugTypeId = number & { readonly idOf?: 'debug type' };
/** An index into `DebugInfo.variables`. */
export type DebugVariableId = number & { readonly idOf?: 'debug variable' };

export const ENCODINGS = [
  ...(['signed', 'unsigned', 'signed_char', 'unsigned_char'] as const),
  ...(['boolean', 'float', 'complex_float', 'utf', 'address'] as const),
] as const;
/** C++'s `T&&` is an `rvalue_reference`. */
export const POINTERS = ['pointer', 'reference', 'rvalue_reference'] as const;
export const QUALIFIERS = ['const', 'volatile', 'restrict', 'atomic'] as const;

export interface DebugBaseType {
  kind: 'base';
  name: string;
  bytes: number;
  encoding: (typeof ENCODINGS)[number];
}

export interface DebugDerivedType {
  kind: (typeof POINTERS | typeof QUALIFIERS)[number];
  type?: DebugTypeId;
}

export interface DebugTypedef {
  kind: 'typedef';
  name: string;
  type?: DebugTypeId;
}

/** With neither `count` nor `countVariable`, its length is unknown. */
export interface DebugDimension {
  lowerBound: number;
  count?: number;
  /** Holds the count when the program runs. */
  countVariable?: DebugVariableId;
}

export interface DebugArrayType {
  kind: 'array' | 'vector';
  type: DebugTypeId;
  /** Outermost first. */
  dimensions: DebugDimension[];
}

export interface DebugMember {
  name: string;
  type: DebugTypeId;
  bitOffset: number;
  /** Set for a bit-field alone. */
  bits?: number;
}

/** As C++ names it. A debugger runs a copy constructor and a destructor on each argument that it copies. */
export interface DebugMethod {
  name: string;
  /** A function type, whose first parameter is `this`. */
  type: DebugTypeId;
}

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

export interface DebugEnumType {
  kind: 'enum';
  name: string;
  /** Left out of a type that is only declared. */
  bytes?: number;
  type?: DebugTypeId;
  enumerators: { name: string; value: bigint }[];
}

export interface DebugFunctionType {
  kind: 'function';
  /** Of the result. */
  type?: DebugTypeId;
  parameters: DebugTypeId[];
  variadic: boolean;
}

/** An empty name is no name. */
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
