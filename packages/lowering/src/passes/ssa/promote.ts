/**
 * Replaces each frame object whose address doesn't escape with one mutable local for each field. A load or a store of
 * several fields joins or splits their bits, as both targets are little-endian, and a copy or a fill goes field by
 * field. The addresses are left for dead-code removal.
 */
import { NONE } from '@placement/contracts';
import { bitsOf, bytesOf, integerType, type LocalId, Op, type SsaOperand, type StepId, type Type } from '@placement/ir';
import { Builder } from '../builder.js';
import type { Draft } from '../draft.js';
import { bulkSizeOf, Escapes, isPlainAccess, type Pointer } from './escapes.js';

interface Field {
  readonly variable: LocalId;
  readonly type: Type;
  /** From the start of the access. It is negative for a field that begins before that. */
  readonly offset: number;
}

export function promoteFrameObjects(draft: Draft): void {
  const { ssa } = draft;
  // After a second return, memory holds the latest values, while registers would hold older ones.
  if (ssa.countMade(Op.Reserve) === 0 || draft.contents.returnsTwice) return;
  const { order } = draft.flow;
  const escapes = new Escapes(ssa, order);
  const promoted = escapes.objects.filter((object) => object.promotable);
  if (promoted.length === 0) return;
  for (const object of promoted) {
    for (const [offset, type] of object.fields()) {
      object.variables.set(offset, ssa.addLocal(type, draft.nameLike(ssa.nameOf(object.address)), true));
    }
  }
  draft.tracker?.notePromotions(draft.ssa, new Map(promoted.map(({ address, variables }) => [address, variables])));
  const promoter = new Promoter(draft, escapes);
  for (let rank = 0; rank < order.length; rank++) {
    for (let step = ssa.firstStep(order[rank]); step !== NONE; step = ssa.next(step)) promoter.replace(step);
  }
}

class Promoter extends Builder {
  constructor(
    draft: Draft,
    private readonly escapes: Escapes,
  ) {
    super(draft);
  }

  replace(step: StepId): void {
    if (isPlainAccess(this.ssa, step)) return this.replaceAccess(step);
    if (this.ssa.isLifetimeMarker(step) && this.escapes.pointerOf(this.ssa.operand(step, 0)))
      return this.ssa.remove(step);
    const size = bulkSizeOf(this.ssa, step);
    if (size !== NONE) this.replaceBulkAccess(step, size);
  }

  private replaceAccess(access: StepId): void {
    const { ssa } = this;
    const pointer = this.escapes.pointerOf(ssa.addressOf(access));
    if (pointer === undefined) return;
    this.writer.replacing(access);
    const result = ssa.result(access);
    if (result !== NONE) return this.copy(result, this.read(pointer, this.typeOf(result)));
    const value = ssa.storedOf(access);
    for (const { variable, type, offset } of this.fieldsAt(pointer, bytesOf(this.typeOf(value)))) {
      this.copy(variable, this.reinterpret(value, type, -offset));
    }
  }

  private replaceBulkAccess(step: StepId, size: number): void {
    const [destination, source] = this.ssa.argumentsOf(step);
    const [to, from] = [this.escapes.pointerOf(destination), this.escapes.pointerOf(source)];
    if (to !== undefined) {
      this.writer.replacing(step);
      const byte = this.ssa.intrinsicOf(step) === 'memset' ? this.ssa.unsignedOf(source) : undefined;
      const fields = this.fieldsAt(to, size);
      // The two ranges may overlap, so all is read before anything is written.
      const values = fields.map((field) => this.snapshot(this.contentsFor(field, source, byte)));
      fields.forEach(({ variable }, index) => this.copy(variable, values[index]));
    } else if (from !== undefined) {
      this.writer.replacing(step);
      for (const { variable, offset } of this.fieldsAt(from, size)) {
        this.store(this.offset(destination, offset), variable, 'plain');
      }
    }
  }

  private contentsFor({ type, offset }: Field, source: SsaOperand, byte: bigint | undefined): SsaOperand {
    if (byte !== undefined) {
      const bits = this.constant(integerType(bitsOf(type)), (byte * ((1n << BigInt(bitsOf(type))) - 1n)) / 0xffn);
      return this.convert(Op.Bitcast, bits, type);
    }
    const from = this.escapes.pointerOf(source);
    if (from === undefined) return this.load(type, this.offset(source, offset), 'plain');
    return this.read({ object: from.object, offset: from.offset + offset }, type);
  }

  private snapshot(value: SsaOperand): LocalId {
    const local = this.ssa.addLocal(this.typeOf(value));
    this.copy(local, value);
    return local;
  }

  private read(pointer: Pointer, type: Type): SsaOperand {
    const fields = this.fieldsAt(pointer, bytesOf(type));
    if (fields.length === 1) return this.reinterpret(fields[0].variable, type, fields[0].offset);
    const parts = fields.map(({ variable, offset }) => this.reinterpret(variable, integerType(bitsOf(type)), offset));
    const joined = parts.reduce((all, part) => this.binary(Op.Or, all, part));
    return this.convert(Op.Bitcast, joined, type);
  }

  /** A value of the type whose bytes are zero but for the operand's, which start at `offset`. */
  private reinterpret(value: SsaOperand, type: Type, offset: number): SsaOperand {
    if (offset === 0 && this.bitsOf(value) === bitsOf(type)) return this.convert(Op.Bitcast, value, type);
    const bits = this.convert(Op.Bitcast, value, integerType(this.bitsOf(value)));
    const resized = this.resize(this.shift(Op.Lshr, bits, 8 * Math.max(-offset, 0)), integerType(bitsOf(type)));
    return this.convert(Op.Bitcast, this.shift(Op.Shl, resized, 8 * Math.max(offset, 0)), type);
  }

  /** The fields that hold any of these bytes, all of which some access covers. */
  private fieldsAt({ object, offset }: Pointer, size: number): Field[] {
    const fields: Field[] = [];
    for (let start = offset; size > 0 && start < offset + size;) {
      const variable = object.variables.get(start);
      if (variable === undefined) start--;
      else {
        const type = this.typeOf(variable);
        fields.push({ variable, type, offset: start - offset });
        start += bytesOf(type);
      }
    }
    return fields;
  }
}
