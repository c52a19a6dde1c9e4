/**
 * Replaces each frame object whose address doesn't escape with one mutable local for each field. A load or a store of
 * several fields joins or splits their bits, as both targets are little-endian, and a copy or a fill goes field by
 * field. The addresses are left for dead-code removal.
 */
import { bitsOf, bytesOf, integerType } from '@placement/ir';
import type { Instruction, Load, LocalId, Operand, Store, Type } from '@placement/ir';
import { Builder } from '../builder.js';
import type { Draft } from '../draft.js';
import type { ControlFlow } from '../flow/control-flow.js';
import { bulkAccessOf, Escapes, isPlainAccess, type BulkAccess, type Pointer } from './escapes.js';

interface Field {
  readonly variable: LocalId;
  readonly type: Type;
  /** From the start of the access. It is negative for a field that begins before that. */
  readonly offset: number;
}

export function promoteFrameObjects(draft: Draft, flow: ControlFlow): void {
  // After a second return, memory holds the latest values, while registers would hold older ones.
  if (draft.contents.reserves === 0 || draft.contents.returnsTwice) return;
  const escapes = new Escapes(draft, flow);
  const promoted = escapes.objects.filter((object) => object.promotable);
  if (promoted.length === 0) return;
  for (const object of promoted) {
    const { address, variables } = object;
    const { name } = draft.locals[address];
    for (const [offset, type] of object.fields())
      variables.set(offset, draft.addLocal(type, draft.nameLike(name), true));
    draft.tracker?.notePromotion(address, variables, draft.locals);
  }
  const promoter = new Promoter(draft, escapes);
  for (const id of flow.order) {
    const block = draft.blocks[id];
    promoter.output = [];
    for (const instruction of block.instructions) if (!promoter.replace(instruction)) promoter.output.push(instruction);
    block.instructions = promoter.output;
  }
}

class Promoter extends Builder {
  constructor(
    draft: Draft,
    private readonly escapes: Escapes,
  ) {
    super(draft);
  }

  replace(instruction: Instruction): boolean {
    this.position = instruction.position;
    if (isPlainAccess(instruction)) return this.replaceAccess(instruction);
    const bulk = bulkAccessOf(instruction);
    return bulk !== undefined && this.replaceBulkAccess(bulk);
  }

  private replaceAccess(access: Load | Store): boolean {
    const pointer = this.escapes.pointerOf(access.address);
    if (pointer === undefined) return false;
    if (access.kind === 'load') {
      this.copy(access.result, this.read(pointer, this.typeOf(access.result)));
      return true;
    }
    for (const { variable, type, offset } of this.fieldsAt(pointer, bytesOf(this.typeOf(access.value)))) {
      this.copy(variable, this.reinterpret(access.value, type, -offset));
    }
    return true;
  }

  private replaceBulkAccess({ destination, source, size }: BulkAccess): boolean {
    const [to, from] = [this.escapes.pointerOf(destination), this.escapes.pointerOf(source)];
    if (to !== undefined) {
      const fields = this.fieldsAt(to, size);
      // The two ranges may overlap, so all is read before anything is written.
      const values = fields.map((field) => this.snapshot(this.contentsFor(field, source)));
      fields.forEach(({ variable }, index) => this.copy(variable, values[index]));
    } else if (from !== undefined) {
      for (const { variable, offset } of this.fieldsAt(from, size)) {
        this.store(this.offset(destination, offset), variable, 'plain');
      }
    }
    return to !== undefined || from !== undefined;
  }

  private contentsFor({ type, offset }: Field, source: BulkAccess['source']): Operand {
    if (typeof source === 'bigint') return this.constant(type, (source * ((1n << BigInt(bitsOf(type))) - 1n)) / 0xffn);
    const from = this.escapes.pointerOf(source);
    if (from === undefined) return this.load(type, this.offset(source, offset), 'plain');
    return this.read({ object: from.object, offset: from.offset + offset }, type);
  }

  private snapshot(value: Operand): LocalId {
    const local = this.draft.addLocal(this.typeOf(value));
    this.copy(local, value);
    return local;
  }

  private read(pointer: Pointer, type: Type): Operand {
    const fields = this.fieldsAt(pointer, bytesOf(type));
    if (fields.length === 1) return this.reinterpret(fields[0].variable, type, fields[0].offset);
    const parts = fields.map(({ variable, offset }) => this.reinterpret(variable, integerType(bitsOf(type)), offset));
    const joined = parts.reduce((all, part) => this.binary('or', all, part));
    return this.convert('bitcast', joined, type);
  }

  /** A value of the type whose bytes are zero but for the operand's, which start at `offset`. */
  private reinterpret(value: Operand, type: Type, offset: number): Operand {
    if (offset === 0 && this.bitsOf(value) === bitsOf(type)) return this.convert('bitcast', value, type);
    const bits = this.convert('bitcast', value, integerType(this.bitsOf(value)));
    const resized = this.resize(this.shift('lshr', bits, 8 * Math.max(-offset, 0)), integerType(bitsOf(type)));
    return this.convert('bitcast', this.shift('shl', resized, 8 * Math.max(offset, 0)), type);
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
