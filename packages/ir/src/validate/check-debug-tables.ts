/** Checks that each id in the tables of debug information names something, and that nothing contains itself. */
import type { DebugInfo } from '../debug/debug-info.js';
import { type DebugType, partsOf } from '../debug/debug-types.js';

export const TABLES = ['file', 'type', 'scope', 'location', 'variable', 'global'] as const;
export type Table = (typeof TABLES)[number];

/** `refuse` is told which entry is at fault. */
export function checkDebugTables(info: DebugInfo, refuse: (table: Table, id: number, reason: string) => never): void {
  let [table, entry]: [Table, number] = ['type', 0];
  const fail = (reason: string): never => refuse(table, entry, `debug ${table} ${entry} ${reason}`);
  const refer = (target: Table, id: number | undefined): void => {
    if (id !== undefined && id >= info[`${target}s`].length) fail(`refers to ${target} ${id}, which is not defined`);
  };
  const referBack = (id: number | undefined): void => {
    if (id !== undefined && id >= entry) fail(`refers to ${table} ${id}, which must come before it`);
  };
  const referAll = ({ file, type, scope }: { file: number; type?: number; scope?: number }): void => {
    refer('file', file);
    refer('type', type);
    refer('scope', scope);
  };
  const each = <Entry>(name: Table, entries: readonly Entry[], check: (entry: Entry) => void): void => {
    for (table = name, entry = 0; entry < entries.length; entry++) check(entries[entry]);
  };

  each('type', info.types, (type) => {
    for (const part of partsOf(type)) refer('type', part);
    if ('type' in type) refer('type', type.type);
    if (type.kind === 'function') for (const parameter of type.parameters) refer('type', parameter);
    for (const method of 'members' in type ? (type.methods ?? []) : []) {
      refer('type', method.type);
      if (info.types[method.type].kind !== 'function') fail(`needs a function type for \`${method.name}\``);
    }
    for (const { count, countVariable } of 'dimensions' in type ? type.dimensions : []) {
      refer('variable', countVariable);
      if (count !== undefined && countVariable !== undefined) fail('has both a `count` and a `countVariable`');
    }
  });
  const cyclic = firstCyclicType(info.types);
  if (cyclic !== undefined)
    refuse('type', cyclic, `debug type ${cyclic} contains itself; only a pointer may lead back`);
  each('scope', info.scopes, (scope) => {
    if (scope.kind === 'block') return referBack(scope.parent);
    referAll(scope);
    if (scope.type !== undefined && info.types[scope.type].kind !== 'function') fail('needs a function type');
  });
  each('location', info.locations, (location) => {
    referAll(location);
    referBack(location.inlinedAt);
  });
  each('variable', info.variables, referAll);
  each('global', info.globals, (global) => {
    referAll(global);
    if (global.symbol !== undefined && global.constant !== undefined) fail('has both a `symbol` and a `constant`');
  });
}

function firstCyclicType(types: readonly DebugType[]): number | undefined {
  const unvisitedParts = new Map<number, number[]>();
  const finished = new Set<number>();
  for (let root = 0; root < types.length; root++) {
    for (const path = [root]; path.length > 0;) {
      const id = path[path.length - 1];
      const parts = unvisitedParts.get(id) ?? partsOf(types[id]);
      unvisitedParts.set(id, parts);
      const part = parts.pop();
      if (part === undefined) {
        finished.add(id);
        path.pop();
      } else if (!unvisitedParts.has(part)) path.push(part);
      else if (!finished.has(part)) return part;
    }
  }
  return undefined;
}
