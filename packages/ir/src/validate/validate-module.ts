import type { DataDefinition, DataItem, Declaration, FunctionHeader, Hook, Module } from '../module.js';
import type { Position } from '../source.js';
import type { SsaFunction } from '../ssa/ssa-function.js';
import { type SsaModule, type SsaSymbol, toSsaModule } from '../ssa/ssa-module.js';
import { DEFAULT_PRIORITY, isZeroItem } from '../symbols.js';
import { spellName } from '../text/lexicon.js';
import { checkFunctionDebugInfo, checkModuleDebugInfo } from './check-debug.js';
import { checkFunction } from './check-function.js';
import { validateShape } from './check-shape.js';
import { ALIGNMENT_RULE, isAlignment, isLinkerName, LINKER_NAME_RULE } from './ranges.js';
import { SymbolTable } from './symbol-table.js';

/** Throws a `ModuleError` at the first thing that is malformed or has no meaning. It changes nothing. */
export function validateModule(module: Module): void {
  validateShape(module);
  const inColumns = toSsaModule(module);
  const validator = new ModuleValidator(inColumns);
  for (const symbol of module.symbols)
    if (symbol.kind === 'function') validator.checkFunction(inColumns.bodyOf(symbol));
}

/** Checks what a module of a sound shape means, a function at a time. Each step throws a `ModuleError`. */
export class ModuleValidator {
  private readonly symbols: SymbolTable;

  /** Checks all but the functions' bodies. */
  constructor(private readonly module: SsaModule) {
    const symbols = (this.symbols = new SymbolTable(module));
    for (const symbol of module.symbols) {
      checkPlacing(symbol, symbols);
      checkLinkage(symbol, symbols);
      if (symbol.kind === 'data') checkItems(symbol.items, symbol.position, symbols);
      else if (symbol.kind === 'function') checkHeader(symbol, symbols);
    }
    for (const hook of [...module.constructors, ...module.destructors]) checkHook(hook, symbols);
    checkGroups(module, symbols);
    if (module.debug !== undefined) checkModuleDebugInfo(module.debug, symbols);
  }

  /** Takes a body as `bodyOf` gives it. */
  checkFunction(ssa: SsaFunction): void {
    this.symbols.enter(ssa);
    checkFunction(ssa, this.symbols);
    if (ssa.debug !== undefined) checkFunctionDebugInfo(this.module.debug, ssa, ssa.debug, this.symbols);
    this.symbols.leave();
  }
}

function checkPlacing(symbol: SsaSymbol, symbols: SymbolTable): void {
  if (!isLinkerName(symbol.name)) symbols.fail(symbol.position, LINKER_NAME_RULE);
  if (symbol.kind !== 'function' && symbol.kind !== 'data') return;
  const { section, align, position } = symbol;
  if (section !== undefined && !isLinkerName(section)) symbols.fail(position, LINKER_NAME_RULE);
  if (align !== undefined && !isAlignment(align)) symbols.fail(position, ALIGNMENT_RULE);
}

function checkLinkage(symbol: SsaSymbol, symbols: SymbolTable): void {
  const fail = (reason: string) => symbols.fail(symbol.position, `@${spellName(symbol.name)} ${reason}`);
  if (symbol.kind === 'declaration' && symbol.linkage !== 'external' && symbol.linkage !== 'weak') {
    fail(`is defined elsewhere, so it cannot be ${symbol.linkage}`);
  }
  if (symbol.linkage === 'common' && !isZeroData(symbol)) fail('is common, so it must be writable data of zeros');
  if (symbol.kind === 'data' && symbol.zeroFilled && !isZeroData(symbol)) {
    fail('is zero-filled, so it must be writable data of zeros');
  }
  if (symbol.kind === 'data' || symbol.kind === 'declaration') checkThreadModel(symbol, fail);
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

function checkThreadModel(symbol: DataDefinition | Declaration, fail: (reason: string) => never): void {
  const { localDynamic, initialExec, localExec } = symbol;
  if (!localDynamic && !initialExec && !localExec) return;
  const models = [localDynamic && 'local-dynamic', initialExec && 'initial-exec', localExec && 'local-exec'];
  const [first, second] = models.filter((model) => typeof model === 'string');
  if (!symbol.threadLocal) fail(`is not thread-local, so it cannot be ${first}`);
  if (second !== undefined) fail(`cannot be both ${first} and ${second}`);
}

function checkHeader(header: FunctionHeader, symbols: SymbolTable): void {
  const { name, position, prefix, prologue, personality, realignStack } = header;
  if (prefix !== undefined) checkItems(prefix, position, symbols);
  if (prologue !== undefined) checkItems(prologue, position, symbols);
  if (realignStack !== undefined && !isAlignment(realignStack)) symbols.fail(position, ALIGNMENT_RULE);
  if (personality === undefined) return;
  if (symbols.resolve(personality, position).kind === 'data' || symbols.isThreadLocal(personality, position)) {
    symbols.fail(
      position,
      `@${spellName(personality)} is data, so it cannot be the personality of @${spellName(name)}`,
    );
  }
}

function isZeroData(symbol: SsaSymbol): boolean {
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

function checkGroups({ symbols: all, constructors, destructors }: SsaModule, symbols: SymbolTable): void {
  const kinds = new Map<string, boolean>();
  for (const member of [...all, ...constructors, ...destructors]) {
    if (!('group' in member) || member.group === undefined) continue;
    const { name, comdat } = member.group;
    const { position } = 'position' in member ? member : symbols.resolve(member.function, -1);
    if (!isLinkerName(name)) symbols.fail(position, LINKER_NAME_RULE);
    if (kinds.get(name) === !comdat) {
      symbols.fail(position, `the group ${JSON.stringify(name)} is a comdat in one place and not in another`);
    }
    kinds.set(name, comdat);
  }
}

function checkHook(hook: Hook, symbols: SymbolTable): void {
  const symbol = symbols.resolve(hook.function, -1);
  if (hook.priority < 0 || hook.priority > DEFAULT_PRIORITY) {
    symbols.fail(symbol.position, `@${spellName(hook.function)} needs a priority from 0 to ${DEFAULT_PRIORITY}`);
  }
  if (symbol.kind !== 'data') return;
  symbols.fail(symbol.position, `@${spellName(hook.function)} is data, so it cannot run before or after main`);
}
