/** The lists that LLVM keeps in globals of its own: constructors, destructors, and symbols that must stay. */
import type { Hook, Position } from '@placement/ir';
import { acceptMembers } from '../syntax/constants.js';
import type { LlvmType } from '../syntax/types.js';
import { readInitialiser } from './initialisers.js';
import { type ConstantReader, readLinkTimeValue, type LinkTimeValue } from './link-time-values.js';

export class SpecialGlobals {
  private readonly hooks = { constructors: new Array<KeyedHook>(), destructors: new Array<KeyedHook>() };
  private readonly used: string[] = [];

  constructor(private readonly reader: ConstantReader) {}

  /** Reads from the type to the end of the initialiser. */
  read(name: string, position: Position): void {
    const { reader } = this;
    switch (name) {
      case 'llvm.global_ctors':
        return this.readHooks(this.hooks.constructors);
      case 'llvm.global_dtors':
        return this.readHooks(this.hooks.destructors);
      case 'llvm.used':
        for (const item of readInitialiser(reader, reader.types.read())) {
          if (item.kind === 'symbol') this.used.push(item.symbol);
        }
        return;
      // No symbol is ever removed, and annotations are for tools that read the IR.
      case 'llvm.compiler.used':
      case 'llvm.global.annotations':
        return reader.scanner.skipLine();
      default:
        throw reader.scanner.error(`the linkage \`appending\` is not supported for @${name}`, position);
    }
  }

  finish(): { constructors: Hook[]; destructors: Hook[] } {
    for (const name of this.used) {
      const symbol = this.reader.symbols.resolve(name);
      if (symbol?.kind === 'function' || symbol?.kind === 'data') symbol.retained = true;
    }
    const { constructors, destructors } = this.hooks;
    return { constructors: this.placeHooks(constructors), destructors: this.placeHooks(destructors) };
  }

  /** A hook that has a key initialises it, so it runs only from the object whose copy of the key is kept. */
  private placeHooks(hooks: readonly KeyedHook[]): Hook[] {
    return hooks.flatMap(({ key, ...hook }) => {
      const symbol = key === undefined ? undefined : this.reader.symbols.resolve(key);
      if (symbol?.kind === 'declaration') return [];
      return symbol?.group === undefined ? hook : { ...hook, group: symbol.group };
    });
  }

  /** The list's entries are `{ i32 priority, ptr function, ptr key }`. */
  private readHooks(hooks: KeyedHook[]): void {
    const { reader } = this;
    const { scanner, types } = reader;
    const readEntry = (entry: LlvmType): void => {
      const start = scanner.start;
      const fields: LinkTimeValue[] = [];
      acceptMembers(reader, entry, (field) => fields.push(readLinkTimeValue(reader, field)));
      const [priority, hook, key] = [fields.at(0), fields.at(1), fields.at(2)];
      if (priority?.kind !== 'integer' || hook?.kind !== 'symbol') {
        throw scanner.error('expected a priority and a function', start);
      }
      const keyName = key?.kind === 'symbol' ? key.symbol : undefined;
      hooks.push({ function: hook.symbol, priority: Number(priority.value), key: keyName });
    };
    if (!acceptMembers(reader, types.read(), readEntry)) scanner.expectWord('zeroinitializer');
  }
}

interface KeyedHook extends Hook {
  key: string | undefined;
}
