import { ModuleError } from '../errors.js';
import type { Position } from '../instructions.js';
import type { FunctionDefinition, Module, ModuleSymbol } from '../module.js';
import type { Constant } from '../operands.js';
import { spellName } from '../text/lexicon.js';
import { bitsOf } from '../types.js';

/** A module's symbols by name, and the rules for constants, which may mention them. */
export class SymbolTable {
  private readonly symbols = new Map<string, ModuleSymbol>();
  private readonly blockNames = new Map<FunctionDefinition, Set<string>>();
  private readonly soundOperands = new Set<Constant>();
  private readonly aliasTargets = new Map<ModuleSymbol, ModuleSymbol>();

  constructor(private readonly module: Module) {
    for (const symbol of module.symbols) {
      if (this.symbols.has(symbol.name)) this.fail(symbol.position, `@${spellName(symbol.name)} is defined twice`);
      this.symbols.set(symbol.name, symbol);
    }
  }

  /** The symbol of that name, or what it stands for if it is an alias. */
  resolve(name: string, position: Position): ModuleSymbol {
    const symbol = this.find(name, position);
    return symbol.kind === 'alias' ? this.followAliases(symbol) : symbol;
  }

  isThreadLocal(name: string, position: Position): boolean {
    const symbol = this.resolve(name, position);
    return (symbol.kind === 'data' || symbol.kind === 'declaration') && symbol.threadLocal;
  }

  /** Instructions share constants, and each is checked once. */
  checkOperand(constant: Constant, position: Position): void {
    if (this.soundOperands.has(constant)) return;
    this.checkConstant(constant, position);
    this.soundOperands.add(constant);
  }

  checkConstant(constant: Constant, position: Position): void {
    switch (constant.kind) {
      case 'integer':
        if (constant.type === 'ref' && constant.value !== 0n) this.fail(position, 'the only constant ref is null');
        if (BigInt.asIntN(bitsOf(constant.type), constant.value) === constant.value) return;
        return this.fail(position, `${constant.value} is not a signed ${constant.type}; \`integer\` wraps a value`);
      case 'float':
        if (BigInt.asUintN(bitsOf(constant.type), constant.bits) === constant.bits) return;
        return this.fail(position, `${constant.bits} is not the unsigned bits of an ${constant.type}`);
      case 'symbol':
        if (!this.isThreadLocal(constant.symbol, position)) return;
        return this.fail(
          position,
          `@${spellName(constant.symbol)} is thread-local; reach it by \`thread_local_address\``,
        );
      case 'blockAddress':
        if (this.hasBlock(this.find(constant.function, position), constant.block)) return;
        return this.fail(position, `@${spellName(constant.function)} has no block named ${spellName(constant.block)}`);
      case 'undefined':
        return;
    }
  }

  fail(position: Position, reason: string): never {
    throw new ModuleError(this.module.source, position, reason);
  }

  private find(name: string, position: Position): ModuleSymbol {
    return this.symbols.get(name) ?? this.fail(position, `@${spellName(name)} is neither defined nor declared`);
  }

  private followAliases(start: ModuleSymbol): ModuleSymbol {
    const chain = new Set<ModuleSymbol>();
    let symbol = start;
    while (symbol.kind === 'alias') {
      if (chain.has(symbol)) this.fail(symbol.position, `the alias @${spellName(symbol.name)} leads back to itself`);
      chain.add(symbol);
      symbol = this.aliasTargets.get(symbol) ?? this.find(symbol.target.symbol, symbol.position);
    }
    for (const alias of chain) this.aliasTargets.set(alias, symbol);
    return symbol;
  }

  private hasBlock(symbol: ModuleSymbol, name: string): boolean {
    if (symbol.kind !== 'function' || name === '') return false;
    const names = this.blockNames.get(symbol) ?? new Set(symbol.blocks.map((block) => block.name));
    this.blockNames.set(symbol, names);
    return names.has(name);
  }
}
