import type { ValueId } from '@placement/contracts';
import type { BlockId } from '@placement/ir';
import type { LoweredFunction } from '@placement/lowering';
import type { CodeBuffer } from './code-buffer.js';

type Key = string | number;
type Define = (value: ValueId) => void;

/** A loop's constants move out of it only if it runs this many times as often as the block before it. */
const LEAST_GAIN = 2;

/**
 * Gives the uses of a constant one def: before their loop, or else before the first of them in a stretch of a block
 * that has no call. The value can be rematerialised, so its longer life need not cost a register.
 */
export class SharedConstants {
  private readonly hoisted = new Map<BlockId, Map<Key, { readonly value: ValueId; readonly define: Define }>>();
  /** Those of the stretch in hand, each with its def in the buffer. */
  private readonly nearby = new Map<Key, { readonly value: ValueId; definition: number }>();

  constructor(
    private readonly lowered: LoweredFunction,
    private readonly buffer: CodeBuffer,
  ) {}

  valueIn(block: BlockId, key: Key, create: () => ValueId, define: Define): ValueId {
    const { frequencies, preheaders } = this.lowered;
    const preheader = preheaders[block];
    if (frequencies[block] < frequencies[preheader] * LEAST_GAIN) return this.nearbyValue(key, create, define);
    const constants = this.hoisted.get(preheader) ?? new Map<Key, { value: ValueId; define: Define }>();
    const constant = constants.get(key) ?? { value: create(), define };
    this.hoisted.set(preheader, constants.set(key, constant));
    return constant.value;
  }

  /** Selection goes upwards, so each further use takes the def away from the one below it. */
  private nearbyValue(key: Key, create: () => ValueId, define: Define): ValueId {
    const known = this.nearby.get(key);
    if (known !== undefined && !this.buffer.isChained(known.definition)) return known.value;
    if (known !== undefined) this.buffer.cancel(known.definition);
    const value = known?.value ?? create();
    define(value);
    this.nearby.set(key, { value, definition: this.buffer.latest });
    return value;
  }

  endStretch(): void {
    if (this.nearby.size > 0) this.nearby.clear();
  }

  /** Emits the defs for the loops that the block leads to. They stand at its end, so it can't use them itself. */
  defineHoisted(block: BlockId): void {
    if (this.hoisted.size > 0) this.hoisted.get(block)?.forEach(({ value, define }) => define(value));
  }
}
