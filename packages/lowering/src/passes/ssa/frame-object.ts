import { bitsOf, bytesOf, integerType, isVector, type LocalId, type Type } from '@placement/ir';

const WORD = 8;

/** A `reserve`, and what its accesses show of its fields: each start and each end of an access is a cut. */
export class FrameObject {
  promotable = true;
  /** The mutable local that stands for the field at each offset. */
  readonly variables = new Map<number, LocalId>();
  /** For each cut, the furthest end of an access that starts there. */
  private readonly reaches = new Map<number, number>();
  /** The type of the narrowest load or store at each offset. */
  private readonly types = new Map<number, Type>();
  /** Where each access to a vector starts and ends. */
  private readonly vectors: [number, number][] = [];

  constructor(
    readonly address: LocalId,
    private readonly size: number,
  ) {}

  noteBytes(offset: number, size: number): void {
    if (offset < 0 || offset + size > this.size) this.promotable = false;
    this.cut(offset, offset + size);
    this.cut(offset + size, offset + size);
  }

  noteScalar(offset: number, type: Type): void {
    // The collector sees a reference in a local and not in the frame, so promotion would change the meaning.
    if (type === 'ref') this.promotable = false;
    if (isVector(type)) this.vectors.push([offset, offset + bytesOf(type)]);
    this.noteBytes(offset, bytesOf(type));
    this.suggestType(offset, type);
  }

  /** Takes over the fields of bytes that are copied to or from here, so that the copy needs no shift or bitcast. */
  imitate(offset: number, other: FrameObject, otherOffset: number, size: number): void {
    for (let byte = 0; byte < size; byte++) {
      if (!other.reaches.has(otherOffset + byte)) continue;
      this.cut(offset + byte, offset + byte);
      const type = other.types.get(otherOffset + byte);
      if (type !== undefined) this.suggestType(offset + byte, type);
    }
  }

  /** To join a vector from fields, or to split it, costs more than the access to memory does. */
  cutsVector(): boolean {
    for (const [start, end] of this.vectors) {
      for (let offset = start + 1; offset < end; offset++) if (this.reaches.has(offset)) return true;
    }
    return false;
  }

  /** The type of the field at each offset. Fields lie apart, and each access covers whole ones. */
  fields(): Map<number, Type> {
    const fields = new Map<number, Type>();
    const cuts = [...this.reaches].sort(([left], [right]) => left - right);
    let accessedUntil = 0;
    cuts.forEach(([start, reach], index) => {
      accessedUntil = Math.max(accessedUntil, reach);
      if (accessedUntil === start) return;
      const [end] = cuts[index + 1];
      const type = this.types.get(start);
      if (type !== undefined && bitsOf(type) === 8 * (end - start)) fields.set(start, type);
      else addIntegers(fields, start, end);
    });
    return fields;
  }

  private cut(offset: number, reach: number): void {
    this.reaches.set(offset, Math.max(this.reaches.get(offset) ?? reach, reach));
  }

  private suggestType(offset: number, type: Type): void {
    const known = this.types.get(offset);
    if (known === undefined || bitsOf(type) < bitsOf(known)) this.types.set(offset, type);
  }
}

/** Fills bytes that have no type of their own with the fewest aligned integers. */
function addIntegers(fields: Map<number, Type>, start: number, end: number): void {
  for (let offset = start; offset < end;) {
    let size = WORD;
    while (offset % size !== 0 || offset + size > end) size /= 2;
    fields.set(offset, integerType(8 * size));
    offset += size;
  }
}
