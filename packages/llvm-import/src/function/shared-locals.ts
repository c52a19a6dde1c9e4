import type { Local, Type } from '@placement/ir';
import { localName } from '../module/symbol-table.js';
import { NameTable } from '../syntax/name-table.js';
import type { Name } from '../syntax/scanner.js';

/** Most functions have a `%7`, and a local is immutable, so all functions share one for each name and type. */
export class SharedLocals {
  private readonly byType = new Map<Type, NameTable<Local>>();

  of(name: Name, type: Type): Local {
    let byName = this.byType.get(type);
    if (byName === undefined) this.byType.set(type, (byName = new NameTable()));
    let local = byName.get(name);
    if (local === undefined) byName.set(name, (local = { name: localName(name), type, mutable: false }));
    return local;
  }
}
