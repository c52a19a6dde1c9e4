import type { Passed, Signature } from '../signature.js';
import { type MemoryType, offsetsOf, sizeOf, type StructType } from '../structs.js';
import { bitsOf, bytesOf, integerType, isFloat, isVector, laneCountOf, laneTypeOf, type Type } from '../types.js';
import type { DebugType, DebugTypeId } from './debug-types.js';

/** Adds descriptions of the IR's own types to a table, for code whose source gives none. */
export class OwnTypes {
  private readonly ids = new Map<MemoryType, DebugTypeId>();

  constructor(private readonly table: DebugType[]) {}

  of(type: MemoryType): DebugTypeId {
    let id = this.ids.get(type);
    if (id !== undefined) return id;
    if (typeof type === 'string') id = this.add(this.describeValue(type));
    else id = type.kind === 'array' ? this.arrayOf(this.of(type.element), type.count) : this.ofStruct(type);
    this.ids.set(type, id);
    return id;
  }

  ofPassed({ type, passing }: Passed): DebugTypeId {
    return this.of(passing.kind === 'byValue' ? passing.struct : type);
  }

  ofSignature({ parameters, results, variadic }: Signature): DebugTypeId {
    const type = results.length === 1 ? this.ofPassed(results[0]) : undefined;
    return this.add({
      kind: 'function',
      type,
      parameters: parameters.map((passed) => this.ofPassed(passed)),
      variadic,
    });
  }

  arrayOf(type: DebugTypeId, count: number): DebugTypeId {
    return this.add({ kind: 'array', type, dimensions: [{ lowerBound: 0, count }] });
  }

  private ofStruct(struct: StructType): DebugTypeId {
    const offsets = offsetsOf(struct);
    const members = struct.fields.map(({ name, type }, index) => ({
      name,
      type: this.of(type),
      bitOffset: offsets[index] * 8,
    }));
    return this.add({ kind: 'struct', name: '', bytes: sizeOf(struct), members });
  }

  private describeValue(name: Type): DebugType {
    if (name === 'ptr') return { kind: 'pointer' };
    const [bits, bytes] = [bitsOf(name), bytesOf(name)];
    if (isVector(name)) {
      const lane = laneTypeOf(name);
      // A debugger can't find lanes that lie closer than an array's elements do.
      if (bitsOf(lane) !== 8 * sizeOf(lane)) return this.describeValue(integerType(bits));
      return { kind: 'vector', type: this.of(lane), dimensions: [{ lowerBound: 0, count: laneCountOf(name) }] };
    }
    // A debugger tells the two formats of 16 bytes apart by this name.
    if (isFloat(name))
      return { kind: 'base', name: name === 'f128' ? '_Float128' : name, bytes: sizeOf(name), encoding: 'float' };
    if (bits === 1) return { kind: 'base', name, bytes, encoding: 'boolean' };
    if (bits === 8 * bytes) return { kind: 'base', name, bytes, encoding: 'signed' };
    // The bits above an odd width hold anything, and only a bit-field leaves them out.
    const members = [];
    for (let bitOffset = 0; bitOffset < bits; bitOffset += 64) {
      const field = bits < 64 ? 'value' : `word${bitOffset / 64}`;
      members.push({ name: field, type: this.of('i64'), bitOffset, bits: Math.min(64, bits - bitOffset) });
    }
    return { kind: 'struct', name, bytes, members };
  }

  private add(type: DebugType): DebugTypeId {
    return this.table.push(type) - 1;
  }
}
