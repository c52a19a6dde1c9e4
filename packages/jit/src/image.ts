/** Units in this process's memory. It is written first and made executable after, so it is never both at once. */
import { type ObjectSymbol, SectionType } from '@placement/elf';
import koffi from 'koffi';
import { finish, finishBeforeExit } from './exit-handlers.js';
import { Area, UNWIND_TABLE } from './link/layout.js';
import { hooksOf } from './link/hooks.js';
import { Linker, type Outside } from './link/linker.js';
import { native } from './native.js';
import { withSupport } from './support.js';
import type { Unit } from './unit.js';

const [READ, WRITE, EXECUTE] = [1, 2, 4];
const PRIVATE_AND_ANONYMOUS = 0x22;

export class Image {
  private readonly linker: Linker;
  private readonly mapping: bigint;
  private readonly mappedBytes: number;
  private readonly base: bigint;
  private readonly bytes: Uint8Array;
  private readonly unwindTables: bigint[] = [];

  constructor(units: readonly Unit[], outside: Outside) {
    const { pageSize, map, unmap, addUnwindTable } = native();
    const { layout } = (this.linker = new Linker(withSupport(units), pageSize));
    const align = BigInt(layout.align);
    this.mappedBytes = Math.max(layout.ends[Area.Zeros], 1) + layout.align - pageSize;
    this.mapping = BigInt(map(0, this.mappedBytes, READ | WRITE, PRIVATE_AND_ANONYMOUS, -1, 0));
    if (this.mapping === -1n) throw new RangeError(`the system has no room for a program of ${this.mappedBytes} bytes`);
    this.base = ((this.mapping + align - 1n) / align) * align;
    try {
      this.bytes = this.linker.link(this.base, outside);
      this.install();
    } catch (error) {
      unmap(this.mapping, this.mappedBytes);
      throw error;
    }
    for (const [placed, offset] of layout.offsets) {
      if (placed.name === UNWIND_TABLE && placed.size > 0) this.unwindTables.push(this.base + BigInt(offset));
    }
    for (const table of this.unwindTables) addUnwindTable(table);
  }

  /** A name that the units export, or one that is internal to the first. */
  find(name: string): { readonly symbol: ObjectSymbol; readonly address: bigint } | undefined {
    const { linker } = this;
    const symbol = linker.definitions.get(name) ?? linker.units[0].object.symbols.find((each) => each.name === name);
    const offset = symbol && name !== '' ? linker.offsetOf(symbol) : undefined;
    return symbol && offset !== undefined ? { symbol, address: this.base + BigInt(offset) } : undefined;
  }

  isWritable(address: bigint): boolean {
    return address - this.base >= this.linker.layout.ends[Area.Constants];
  }

  constructors(): bigint[] {
    const types = [SectionType.EarlyConstructors, SectionType.Constructors];
    return types.flatMap((type) => hooksOf(this.linker, this.bytes, type));
  }

  /** They wait among the exit handlers, as the first of those. */
  registerDestructors(): void {
    for (const hook of hooksOf(this.linker, this.bytes, SectionType.Destructors))
      native().atFinish(hook, 0n, this.base);
  }

  construct(): void {
    this.registerDestructors();
    finishBeforeExit(this.base);
    for (const hook of this.constructors()) koffi.call(hook, native().constructorType, 0, 0n, 0n);
  }

  /** Runs the program's exit handlers and destructors, if they have not run. */
  destruct(): void {
    finish(this.base);
  }

  release(): void {
    const { removeUnwindTable, unmap } = native();
    for (const table of this.unwindTables) removeUnwindTable(table);
    unmap(this.mapping, this.mappedBytes);
  }

  private install(): void {
    const { copyIn, protect, clearCache } = native();
    const { base, bytes } = this;
    const [codeEnd, constantsEnd] = this.linker.layout.ends;
    if (bytes.length > 0) copyIn(base, bytes, bytes.length);
    clearCache(base, base + BigInt(codeEnd));
    if (
      protect(base, codeEnd, READ | EXECUTE) !== 0 ||
      protect(base + BigInt(codeEnd), constantsEnd - codeEnd, READ) !== 0
    )
      throw new RangeError(`the system does not let this process make code (errno ${koffi.errno()})`);
  }
}
