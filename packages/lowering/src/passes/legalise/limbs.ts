import { bitsOf, integerType, isAtomicAccess, type Access, Op, type SsaOperand, type Type } from '@placement/ir';
import { Builder } from '../builder.js';
import { limbTypesOf } from './legal-types.js';

/**
 * An integer as legal values, lowest first: one of the next legal width, or several `i64`s. The bits of the last one
 * above the integer's width are unspecified. A value of a legal type is its own one limb.
 */
export type Limbs = readonly SsaOperand[];

/** Changes the width of limbs, and moves them to and from memory. */
export class LimbBuilder extends Builder {
  /** For a limb that only repeats another's sign bit, that other. */
  private readonly signs = new Map<SsaOperand, SsaOperand>();

  /** Fills the unspecified bits with zeros or with the sign. */
  normalise(limbs: Limbs, type: Type, signed: boolean): Limbs {
    const top = limbs[limbs.length - 1];
    const spare = limbs.length * this.bitsOf(top) - bitsOf(type);
    const filled = signed
      ? this.shift(Op.Ashr, this.shift(Op.Shl, top, spare), spare)
      : this.binary(Op.And, top, (1n << BigInt(this.bitsOf(top) - spare)) - 1n);
    return limbs.with(-1, filled);
  }

  resizeLimbs(limbs: Limbs, from: Type, to: Type, signed: boolean): Limbs {
    const types = limbTypesOf(to);
    const source = bitsOf(to) > bitsOf(from) ? this.normalise(limbs, from, signed) : limbs;
    const kept = source.slice(0, types.length).map((limb) => this.resize(limb, types[0], signed));
    if (kept.length === types.length) return kept;
    const fill = this.extensionOf(kept, signed);
    return types.map((_, index) => kept[index] ?? fill);
  }

  /** The limb that would come above these. */
  extensionOf(limbs: Limbs, signed: boolean): SsaOperand {
    if (!signed) return this.constant('i64', 0n);
    const top = limbs[limbs.length - 1];
    const sign = this.signOf(top);
    this.signs.set(sign, top);
    return sign;
  }

  isZero(limb: SsaOperand): boolean {
    return this.ssa.numberOf(limb) === 0;
  }

  isSignExtended([low, high]: Limbs): boolean {
    const known = this.ssa.integerOf(low);
    return this.signs.get(high) === low || (known !== undefined && this.ssa.integerOf(high) === known >> 63n);
  }

  loadLimbs(type: Type, address: SsaOperand, access: Access): Limbs {
    const types = limbTypesOf(type);
    const limbs = types.map((limbType) => this.constant(limbType, 0n));
    for (const { offset, size } of this.piecesOf(type, access)) {
      if (size === 16) {
        const halves = this.writer.intrinsic('load_pair', [this.offset(address, offset)], ['i64', 'i64']);
        limbs.splice(offset >> 3, 2, ...halves);
        continue;
      }
      const piece = this.resize(this.load(integerType(8 * size), this.offset(address, offset), access), types[0]);
      limbs[offset >> 3] = this.binary(Op.Or, limbs[offset >> 3], this.shift(Op.Shl, piece, 8 * (offset & 7)));
    }
    return limbs;
  }

  storeLimbs(type: Type, address: SsaOperand, limbs: Limbs, access: Access): void {
    const source = bitsOf(type) % 8 === 0 ? limbs : this.normalise(limbs, type, false);
    for (const { offset, size } of this.piecesOf(type, access)) {
      if (size === 16) {
        const halves = source.slice(offset >> 3, (offset >> 3) + 2);
        this.writer.intrinsic('store_pair', [this.offset(address, offset), ...halves]);
        continue;
      }
      const piece = this.resize(this.shift(Op.Lshr, source[offset >> 3], 8 * (offset & 7)), integerType(8 * size));
      this.store(this.offset(address, offset), piece, access);
    }
  }

  /** Accesses that touch exactly the type's bytes. A volatile one is split no further than the target needs. */
  private piecesOf(type: Type, access: Access): { offset: number; size: number }[] {
    const pieces = [];
    const bytes = Math.ceil(bitsOf(type) / 8);
    for (let offset = 0, size = access === 'volatile' ? 16 : 8; offset < bytes; offset += size) {
      while (offset + size > bytes) size /= 2;
      pieces.push({ offset, size });
    }
    if (pieces.length > 1 && isAtomicAccess(access)) this.refuse(`an atomic access to ${type}`);
    return pieces;
  }
}
