import type { Position } from '../instructions.js';
import type { DataItem, Hook, Module, ModuleSymbol } from '../module.js';
import { isZeroItem } from '../symbols.js';
import { spellName } from '../text/lexicon.js';
import { checkDebugInfo } from './check-debug.js';
import { checkFunction } from './check-function.js';
import { validateShape } from './check-shape.js';
import { SymbolTable } from './symbol-table.js';

/** Throws a `ModuleError` at the first thing that is malformed or has no meaning. It changes nothing. */
export function validateModule(module: Module): void {
  validateShape(module);
  const symbols = new SymbolTable(module);
  for (const symbol of module.symbols) {
    checkLinkage(symbol, symbols);
    if (symbol.kind === 'function') {
      checkFunction(symbol, symbols);
      checkItems([...(symbol.prefix ?? []), ...(symbol.prologue ?? [])], symbol.position, symbols);
    } else if (symbol.kind === 'data') checkItems(symbol.items, symbol.position, symbols);
  }
  for (const hook of [...module.constructors, ...module.destructors]) checkHook(hook, symbols);
  checkGroups(module, symbols);
  checkDebugInfo(module, symbols);
}

function checkLinkage(symbol: ModuleSymbol, symbols: SymbolTable): void {
  const fail = (reason: string) => symbols.fail(symbol.position, `@${spellName(symbol.name)} ${reason}`);
  if (symbol.kind === 'declaration' && symbol.linkage !== 'external' && symbol.linkage !== 'weak') {
    fail(`is defined elsewhere, so it cannot be ${symbol.linkage}`);
  }
  if (symbol.linkage === 'common' && !isZeroData(symbol)) fail('is common, so it must be writable data of zeros');
  if (symbol.kind === 'data' && symbol.zeroFilled && !isZeroData(symbol)) {
    fail('is zero-filled, so it must be writable data of zeros');
  }
  if ('initialExec' in symbol && symbol.initialExec && !symbol.threadLocal) {
    fail('is not thread-local, so it cannot be initial-exec');
  }
  if ('associated' in symbol && symbol.associated !== undefined) {
    const { kind, linkage } = symbols.resolve(symbol.associated, symbol.position);
    if (kind === 'declaration' || linkage === 'common') {
      fail(`cannot be associated with @${spellName(symbol.associated)}, which has no section in this module`);
    }
  }
  if (symbol.kind === 'alias' && symbols.resolve(symbol.name, symbol.position).kind === 'declaration') {
    fail('is an alias of something that this module does not define');
  }
}

function isZeroData(symbol: ModuleSymbol): boolean {
  return symbol.kind === 'data' && !symbol.readOnly && symbol.items.every(isZeroItem);
}

function checkItems(items: readonly DataItem[], position: Position, symbols: SymbolTable): void {
  for (const item of items) {
    if (item.kind === 'distance') {
      symbols.checkConstant(item.to, position);
      symbols.checkConstant(item.from, position);
    } else if (item.kind !== 'bytes' && item.kind !== 'zeros') {
      symbols.checkConstant(item, position);
    }
  }
}

function checkGroups({ symbols: all, constructors, destructors }: Module, symbols: SymbolTable): void {
  const kinds = new Map<string, boolean>();
  for (const member of [...all, ...constructors, ...destructors]) {
    if (!('group' in member) || member.group === undefined) continue;
    const { name, comdat } = member.group;
    if (kinds.get(name) === !comdat) {
      const { position } = 'position' in member ? member : symbols.resolve(member.function, -1);
      symbols.fail(position, `the group ${JSON.stringify(name)} is a comdat in one place and not in another`);
    }
    kinds.set(name, comdat);
  }
}

function checkHook(hook: Hook, symbols: SymbolTable): void {
  const symbol = symbols.resolve(hook.function, -1);
  if (symbol.kind !== 'data') return;
  symbols.fail(symbol.position, `@${spellName(hook.function)} is data, so it cannot run before or after main`);
}
