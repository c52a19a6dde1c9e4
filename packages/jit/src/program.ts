/// <reference lib="esnext.disposable" preserve="true" />
import koffi from 'koffi';
import { afterActiveCall, callCompiled, runCompiled } from './calls/active-call.js';
import { Callback } from './calls/callback.js';
import { prototypeOf, sent } from './calls/crossings.js';
import { matchSignature } from './calls/match-signature.js';
import type { Argument, CallSignature, Compiled, Result, ValueType } from './calls/types.js';
import { Image } from './image.js';
import { Libraries } from './libraries.js';
import { readBytes, writeBytes } from './memory.js';
import { shareStreams } from './streams.js';
import type { Unit } from './unit.js';

/** For each symbol's name, a `callback` or an address. */
export type Imports = Readonly<Record<string, Callback | bigint>>;

/** A module in this process's memory, where it stays until `free`. */
export class Program {
  private readonly libraries = new Libraries();
  private readonly callbacks: bigint[] = [];
  private image: Image | undefined;
  /** Whether a call that has yet to return is in its code. */
  private isHeld = false;
  private isFreed = false;

  /** @internal */
  constructor(
    private readonly unit: Unit,
    imports: Imports,
    libraries: readonly string[],
  ) {
    try {
      for (const name of libraries) this.libraries.open(name);
      const addresses = new Map(Object.entries(imports).map(([name, given]) => [name, this.import(name, given)]));
      const image = (this.image = new Image([unit], (name) => addresses.get(name) ?? this.libraries.find(name)));
      if (this.libraries.areUsed) shareStreams([1, 2]);
      runCompiled(() => (this.hold(), image.construct()));
    } catch (error) {
      this.free();
      throw error;
    }
  }

  /** The signature gives the result its type, and must agree with the module's. */
  function<const Signature extends CallSignature>(name: string, signature: Signature): Compiled<Signature>;
  function(name: string): (...given: Argument<ValueType>[]) => Result<ValueType | undefined>;
  function(name: string, signature?: CallSignature): unknown {
    const { address } = this.find(name);
    const header = this.symbolBehind(name);
    if (header?.kind !== 'function')
      throw new RangeError(`\`${name}\` is no function, but of the kind ${header?.kind}`);
    const { parameters, result } = matchSignature(header, signature);
    const { type } = prototypeOf(parameters, result);
    return (...given: unknown[]) => {
      if (given.length !== parameters.length)
        throw new TypeError(`\`${name}\` takes ${parameters.length} arguments, but is given ${given.length}`);
      this.loaded();
      const lent: bigint[] = [];
      try {
        const carried = parameters.map((crossing, index) => {
          const value = given[index];
          if (!(value instanceof Callback && crossing.irType === 'ptr'))
            return sent(crossing, value, () => `argument ${index + 1} of \`${name}\``);
          return lent[lent.push(value.register()) - 1];
        });
        // A string result is read before a callback's `free` takes effect.
        return callCompiled(
          () => (this.hold(), koffi.call(address, type, ...carried)),
          (returned) => result?.receive(returned),
        );
      } finally {
        for (const pointer of lent) koffi.unregister(pointer);
      }
    };
  }

  /** Of a function, of data, or of an alias. */
  address(name: string): bigint {
    return this.find(name).address;
  }

  /** A copy of the data's bytes. */
  read(name: string): Uint8Array {
    const { address, symbol } = this.find(name);
    return readBytes(address, symbol.size);
  }

  /** Overwrites the data's bytes, from `offset` on. */
  write(name: string, bytes: ArrayBufferView, offset = 0): void {
    const { address, symbol } = this.find(name);
    if (!this.loaded().isWritable(address)) throw new RangeError(`\`${name}\` is read-only`);
    if (!(Number.isInteger(offset) && offset >= 0) || offset + bytes.byteLength > symbol.size)
      throw new RangeError(`\`${name}\` has ${symbol.size} bytes, so ${bytes.byteLength} don't fit at ${offset}`);
    writeBytes(address + BigInt(offset), bytes);
  }

  /** Runs its exit handlers and destructors, and gives back its memory. Within a callback, that waits for the call's end. */
  free(): void {
    this.isFreed = true;
    const { image } = this;
    if (this.isHeld) return;
    this.image = undefined;
    this.isHeld = true;
    try {
      runCompiled(() => image?.destruct());
    } finally {
      image?.release();
      for (const pointer of this.callbacks.splice(0)) koffi.unregister(pointer);
      this.libraries.close();
    }
  }

  [Symbol.dispose](): void {
    this.free();
  }

  private import(name: string, given: Callback | bigint): bigint {
    if (this.unit.module.symbols.some((symbol) => symbol.name === name && symbol.kind !== 'declaration'))
      throw new RangeError(`\`${name}\` is imported, but the module defines it`);
    if (typeof given === 'bigint' && BigInt.asUintN(64, given) === given) return given;
    if (!(given instanceof Callback))
      throw new TypeError(`the import \`${name}\` must be an address, or what \`callback\` gives`);
    return this.callbacks[this.callbacks.push(given.register(() => this.hold())) - 1];
  }

  /** Puts off `free` until the active call returns. That call may be another program's, which has called this one. */
  private hold(): void {
    this.isHeld ||= afterActiveCall(() => {
      this.isHeld = false;
      if (this.isFreed) this.free();
    });
  }

  private symbolBehind(name: string): Unit['module']['symbols'][number] | undefined {
    const symbol = this.unit.module.symbols.find((each) => each.name === name);
    return symbol?.kind === 'alias' && symbol.target.offset === 0 ? this.symbolBehind(symbol.target.symbol) : symbol;
  }

  private loaded(): Image {
    if (this.isFreed || this.image === undefined) throw new Error('this program has been freed');
    return this.image;
  }

  private find(name: string) {
    const found = this.loaded().find(name);
    if (found === undefined) throw new RangeError(`the program has no symbol \`${name}\`, or has it as a private one`);
    return found;
  }
}
