import { ModuleError } from '../errors.js';
import type { FunctionHeader } from '../module.js';
import type { BlockAddress, Constant } from '../operands.js';
import type { Position } from '../source.js';
import type { SsaFunction } from '../ssa/ssa-function.js';
import type { SsaModule, SsaSymbol } from '../ssa/ssa-module.js';
import { spellName } from '../text/lexicon.js';
import { bitsOf, laneCountOf, laneTypeOf } from '../types.js';

/** A module's symbols by name, and the rules for constants, which may mention them. */
export class SymbolTable {
  private readonly symbols = new Map<string, SsaSymbol>();
  private readonly blockNames = new Map<FunctionHeader, ReadonlySet<string>>();
  /** The addresses of blocks in data, which wait for their function's body so that it is made just once. */
  private readonly waiting = new Map<FunctionHeader, [BlockAddress, Position][]>();
  private current: SsaFunction | undefined = undefined;
  private readonly aliasTargets = new Map<SsaSymbol, SsaSymbol>();

  constructor(private readonly module: SsaModule) {
    for (const symbol of module.symbols) {
      if (this.symbols.has(symbol.name)) this.fail(symbol.position, `@${spellName(symbol.name)} is defined twice`);
      this.symbols.set(symbol.name, symbol);
    }
  }

  /** The symbol of that name, or what it stands for if it is an alias. */
  resolve(name: string, position: Position): SsaSymbol {
    const symbol = this.find(name, position);
    return symbol.kind === 'alias' ? this.followAliases(symbol) : symbol;
  }

  isThreadLocal(name: string, position: Position): boolean {
    const symbol = this.resolve(name, position);
    return (symbol.kind === 'data' || symbol.kind === 'declaration') && symbol.threadLocal;
  }

  /** Starts on a function's body, once all data is checked. */
  enter(ssa: SsaFunction): void {
    this.current = ssa;
    this.waiting.get(ssa.header)?.forEach(([address, position]) => this.checkBlockAddress(address, position));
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
      case 'vector': {
        const [count, bits] = [laneCountOf(constant.type), bitsOf(laneTypeOf(constant.type))];
        if (constant.lanes.length === count && constant.lanes.every((lane) => BigInt.asUintN(bits, lane) === lane))
          return;
        return this.fail(
          position,
          `a ${constant.type} is ${count} unsigned numbers of ${bits} bits; \`vector\` makes one`,
        );
      }
      case 'symbol':
        if (!this.isThreadLocal(constant.symbol, position)) return;
        return this.fail(
          position,
          `@${spellName(constant.symbol)} is thread-local; reach it by \`thread_local_address\``,
        );
      case 'blockAddress':
        return this.checkBlockAddress(constant, position);
      case 'undefined':
        return;
    }
  }

  fail(position: Position, reason: string): never {
    throw new ModuleError(this.module.source, position, reason);
  }

  /** The table outlives the body, and must not keep it. */
  leave(): void {
    this.current = undefined;
  }

  private find(name: string, position: Position): SsaSymbol {
    return this.symbols.get(name) ?? this.fail(position, `@${spellName(name)} is neither defined nor declared`);
  }

  private followAliases(start: SsaSymbol): SsaSymbol {
    const chain = new Set<SsaSymbol>();
    let symbol = start;
    while (symbol.kind === 'alias') {
      if (chain.has(symbol)) this.fail(symbol.position, `the alias @${spellName(symbol.name)} leads back to itself`);
      chain.add(symbol);
      symbol = this.aliasTargets.get(symbol) ?? this.find(symbol.target.symbol, symbol.position);
    }
    for (const alias of chain) this.aliasTargets.set(alias, symbol);
    return symbol;
  }

  private checkBlockAddress(address: BlockAddress, position: Position): void {
    const symbol = this.find(address.function, position);
    if (symbol.kind === 'function' && address.block !== '') {
      if (this.current === undefined) {
        if (this.waiting.get(symbol)?.push([address, position]) === undefined)
          this.waiting.set(symbol, [[address, position]]);
        return;
      }
      const names =
        this.blockNames.get(symbol) ??
        new Set((symbol === this.current.header ? this.current : this.module.bodyOf(symbol)).blockNames);
      this.blockNames.set(symbol, names);
      if (names.has(address.block)) return;
    }
    this.fail(position, `@${spellName(address.function)} has no block named ${spellName(address.block)}`);
  }
}
