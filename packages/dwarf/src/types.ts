import type { DebugDimension, DebugFunctionType, DebugMember, DebugType, DebugTypeId } from '@placement/ir';
import type { DebugMethod } from '@placement/ir';
import { ADDRESS_BYTES, Attribute, CallingConvention, ENCODING_CODES, Tag } from './constants.js';
import type { EntryWriter } from './entries.js';

const TAGS: Readonly<Record<DebugType['kind'], Tag>> = {
  base: Tag.BaseType,
  pointer: Tag.PointerType,
  reference: Tag.ReferenceType,
  rvalue_reference: Tag.RvalueReferenceType,
  const: Tag.ConstType,
  volatile: Tag.VolatileType,
  restrict: Tag.RestrictType,
  atomic: Tag.AtomicType,
  typedef: Tag.Typedef,
  array: Tag.ArrayType,
  vector: Tag.ArrayType,
  struct: Tag.StructureType,
  union: Tag.UnionType,
  enum: Tag.EnumerationType,
  function: Tag.SubroutineType,
};

/** The entries of the variables, which the bounds of arrays may refer to. */
interface VariableLabels {
  labelOf(variable: number): string | undefined;
}

/** Writes each type that has a name or is referred to, after all else. */
export class TypeWriter {
  private readonly wanted = new Set<DebugTypeId>();
  /** Each is made once, since a writer finds a string that it has met before sooner. */
  private readonly labels: (string | undefined)[];

  constructor(
    private readonly types: readonly DebugType[],
    private readonly writer: EntryWriter,
  ) {
    this.labels = types.map(() => undefined);
  }

  /** Gives the open entry its type. */
  refer(type: DebugTypeId | undefined): EntryWriter {
    if (type === undefined) return this.writer;
    this.wanted.add(type);
    return this.writer.reference(Attribute.Type, this.labelOf(type));
  }

  /** Gives the open entry the attributes of a function's type. */
  referToResult({ type, parameters, variadic }: DebugFunctionType, prototyped?: boolean): EntryWriter {
    // C's `int f()` is variadic with no parameters.
    return this.refer(type).flag(Attribute.Prototyped, prototyped ?? (parameters.length > 0 || !variadic));
  }

  /** One that has no name and no place. */
  writeParameter(type: DebugTypeId): EntryWriter {
    this.writer.entry(Tag.FormalParameter);
    return this.refer(type);
  }

  writeAll(variables: VariableLabels): void {
    this.types.forEach((type, id) => {
      if (type.kind === 'enum' || ('name' in type && type.name !== '')) this.wanted.add(id);
    });
    for (const id of this.wanted) {
      const type = this.types[id];
      this.writer.entry(TAGS[type.kind], this.labelOf(id)).string(Attribute.Name, 'name' in type ? type.name : '');
      this.writeBody(type, variables);
    }
  }

  private labelOf(type: DebugTypeId): string {
    return (this.labels[type] ??= `.Ldebug_type${type}`);
  }

  private writeBody(type: DebugType, variables: VariableLabels): void {
    const { writer } = this;
    switch (type.kind) {
      case 'base':
        writer.number(Attribute.Encoding, ENCODING_CODES[type.encoding]).number(Attribute.ByteSize, type.bytes);
        break;
      case 'pointer':
      case 'reference':
      case 'rvalue_reference':
        this.refer(type.type).number(Attribute.ByteSize, ADDRESS_BYTES);
        break;
      case 'array':
      case 'vector':
        this.refer(type.type).flag(Attribute.GnuVector, type.kind === 'vector');
        writer.children(() => type.dimensions.forEach((dimension) => this.writeDimension(dimension, variables)));
        break;
      case 'struct':
      case 'union':
        writer.number(Attribute.ByteSize, type.bytes).flag(Attribute.Declaration, type.bytes === undefined);
        if (type.byReference) writer.number(Attribute.CallingConvention, CallingConvention.PassByReference);
        writer.children(() => {
          for (const member of type.members) this.writeMember(member);
          for (const method of type.methods ?? []) this.writeMethod(method);
        });
        break;
      case 'enum':
        this.refer(type.type).number(Attribute.ByteSize, type.bytes);
        writer.flag(Attribute.Declaration, type.bytes === undefined).children(() => {
          for (const { name, value } of type.enumerators) {
            writer.entry(Tag.Enumerator).string(Attribute.Name, name).number(Attribute.ConstantValue, value);
          }
        });
        break;
      case 'function':
        this.referToResult(type).children(() => {
          for (const parameter of type.parameters) this.writeParameter(parameter);
          if (type.variadic) writer.entry(Tag.UnspecifiedParameters);
        });
        break;
      default:
        this.refer(type.type);
    }
  }

  private writeDimension(dimension: DebugDimension, variables: VariableLabels): void {
    const { lowerBound, count, countVariable } = dimension;
    // The default lower bound depends on the language, so it is always given.
    this.writer.entry(Tag.SubrangeType).number(Attribute.LowerBound, lowerBound);
    if (countVariable === undefined) this.writer.number(Attribute.Count, count);
    else this.writer.reference(Attribute.Count, variables.labelOf(countVariable));
  }

  private writeMethod({ name, type: id }: DebugMethod): void {
    const type = this.types[id];
    if (type.kind !== 'function') return;
    this.writer.entry(Tag.Subprogram).string(Attribute.Name, name).flag(Attribute.Declaration).flag(Attribute.External);
    this.referToResult(type).children(() => {
      type.parameters.forEach((parameter, index) =>
        this.writeParameter(parameter).flag(Attribute.Artificial, index === 0),
      );
    });
  }

  private writeMember({ name, type, bitOffset, bits }: DebugMember): void {
    this.writer.entry(Tag.Member).string(Attribute.Name, name);
    if (bits === undefined && bitOffset % 8 === 0) this.refer(type).number(Attribute.DataMemberLocation, bitOffset / 8);
    else this.refer(type).number(Attribute.BitSize, bits).number(Attribute.DataBitOffset, bitOffset);
  }
}
