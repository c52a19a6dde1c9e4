/** The defaults that `.pir` text and the builder share. */
import type { DataDefinition, DataItem, Declaration, ModuleSymbol, Visibility } from './module.js';
import type { Position } from './source.js';
import { bytesOf } from './types.js';

export const DEFAULT_PRIORITY = 65535;
export const DEFAULT_STACK_ALIGNMENT = 8;

export function preemptibleByDefault(kind: ModuleSymbol['kind'], visibility: Visibility): boolean {
  return kind === 'declaration' && visibility === 'default';
}

export function defaultAlignment(items: readonly DataItem[]): number {
  return items.every((item) => item.kind === 'bytes') ? 1 : 8;
}

export function declaration(name: string, position: Position): Declaration {
  return {
    kind: 'declaration',
    name,
    linkage: 'external',
    visibility: 'default',
    preemptible: true,
    position,
    threadLocal: false,
  };
}

export function dataDefinition(name: string, items: DataItem[], position: Position): DataDefinition {
  return {
    kind: 'data',
    name,
    linkage: 'external',
    visibility: 'default',
    preemptible: false,
    position,
    items,
    align: defaultAlignment(items),
    readOnly: false,
    threadLocal: false,
    section: undefined,
  };
}

export function zeroTerminated(bytes: Uint8Array): Uint8Array {
  const terminated = new Uint8Array(bytes.length + 1);
  terminated.set(bytes);
  return terminated;
}

/** A private one, which holds the bytes and a zero. */
export function stringConstant(name: string, bytes: Uint8Array, position: Position): DataDefinition {
  const data = dataDefinition(name, [{ kind: 'bytes', bytes: zeroTerminated(bytes) }], position);
  return { ...data, linkage: 'private', readOnly: true };
}

/** Gives each distinct string one private constant. */
export class StringPool {
  private readonly names = new Map<string, string>();
  private nextNumber = 0;

  constructor(private readonly isTaken: (name: string) => boolean) {}

  /** The name of the constant that holds these bytes and a zero. A new one goes to `define`. */
  intern(bytes: Uint8Array, position: Position, define: (data: DataDefinition) => void): string {
    const key = bytes.join();
    let name = this.names.get(key);
    if (name !== undefined) return name;
    do name = `string.${this.nextNumber++}`;
    while (this.isTaken(name));
    this.names.set(key, name);
    define(stringConstant(name, bytes, position));
    return name;
  }
}

/** The C library's functions that return twice, as C compilers know them by name. */
export const RETURNS_TWICE = ['setjmp', '_setjmp', 'sigsetjmp', '__sigsetjmp', 'getcontext', 'vfork'];

function sizeOfItem(item: DataItem): number {
  if (item.kind === 'bytes') return item.bytes.length;
  return item.kind === 'zeros' ? item.size : bytesOf(item.type);
}

export function sizeOfItems(items: readonly DataItem[]): number {
  return items.reduce((sum, item) => sum + sizeOfItem(item), 0);
}

export function isZeroItem(item: DataItem): boolean {
  switch (item.kind) {
    case 'integer':
      return item.value === 0n;
    case 'float':
      return item.bits === 0n;
    case 'bytes':
      return item.bytes.every((byte) => byte === 0);
    default:
      return item.kind === 'zeros';
  }
}
