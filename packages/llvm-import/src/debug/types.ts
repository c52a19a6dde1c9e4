/** Turns LLVM's type nodes into the portable IR's table. */
import type { DebugDimension, DebugMember, DebugType, DebugTypeId, DebugVariableId } from '@placement/ir';
import { copyingMethodsOf } from './copying-methods.js';
import { numberOf, textOf, type Field, type Metadata, type MetadataNode } from './metadata.js';

/** DWARF's names for these are `DW_ATE_<name>` and `DW_TAG_<name>_type`. */
const ENCODINGS = [
  'signed',
  'signed_char',
  'unsigned_char',
  'boolean',
  'float',
  'complex_float',
  'utf',
  'address',
] as const;
const DERIVED = ['pointer', 'reference', 'rvalue_reference', 'const', 'volatile', 'restrict', 'atomic'] as const;

const OFFSET: MetadataNode = {
  kind: 'DIBasicType',
  position: -1,
  fields: { name: 'long', size: 64, encoding: 'DW_ATE_signed' },
  elements: [],
};

export class TypeTable {
  readonly types: DebugType[] = [];
  private readonly ids = new Map<MetadataNode, DebugTypeId>();
  /** Types that have an id and await their contents. A chain of them may be longer than the stack is deep. */
  private readonly unread: MetadataNode[] = [];
  private isReading = false;

  constructor(
    private readonly metadata: Metadata,
    private readonly variableOf: (node: MetadataNode) => DebugVariableId | undefined,
  ) {}

  idOf(field: Field | undefined): DebugTypeId | undefined {
    const node = this.metadata.node(field);
    if (node === undefined) return undefined;
    const known = this.ids.get(node);
    if (known !== undefined) return known;
    const id = this.ids.size;
    this.ids.set(node, id);
    this.unread.push(node);
    if (!this.isReading) this.readAll();
    return id;
  }

  private readAll(): void {
    this.isReading = true;
    for (const node of this.unread) this.types.push(this.read(node));
    this.unread.length = 0;
    this.isReading = false;
  }

  private read(node: MetadataNode): DebugType {
    const { fields } = node;
    const [name, tag] = [textOf(fields.name), textOf(fields.tag)];
    const bytes = Math.ceil(numberOf(fields.size) / 8);
    if (node.kind === 'DISubroutineType') return this.readFunction(node);
    if (node.kind === 'DIBasicType' && bytes > 0) {
      const encoding = ENCODINGS.find((each) => textOf(fields.encoding).toLowerCase() === `dw_ate_${each}`);
      return { kind: 'base', name, bytes, encoding: encoding ?? 'unsigned' };
    }
    // As a struct with no members, each of these would be given no register in a call.
    if (tag === 'DW_TAG_unspecified_type') return { kind: 'pointer' };
    if (tag === 'DW_TAG_ptr_to_member_type') return this.readMemberPointer(node);
    const type = this.idOf(fields.baseType);
    const derived = DERIVED.find((kind) => tag === `DW_TAG_${kind}_type`);
    if (derived !== undefined) return { kind: derived, type };
    if (tag === 'DW_TAG_typedef') return { kind: 'typedef', name, type };

    const flags = textOf(fields.flags);
    const elements = this.metadata.list(fields.elements);
    if (tag === 'DW_TAG_array_type' && type !== undefined) {
      const dimensions = elements.map((element) => this.readDimension(element));
      return { kind: flags.includes('DIFlagVector') ? 'vector' : 'array', type, dimensions };
    }
    const size = flags.includes('DIFlagFwdDecl') ? undefined : bytes;
    if (tag === 'DW_TAG_enumeration_type') {
      const enumerators = elements.map(({ fields: { name, value } }) => ({
        name: textOf(name),
        value: typeof value === 'bigint' ? value : BigInt(numberOf(value)),
      }));
      return { kind: 'enum', name, bytes: size, type, enumerators };
    }
    // Any other type is shown as a struct of its size, whose contents are not known.
    const members = elements.flatMap((element) => this.readMember(element) ?? []);
    const record = { kind: tag === 'DW_TAG_union_type' ? 'union' : 'struct', name, bytes: size, members } as const;
    if (!flags.includes('DIFlagTypePassByReference')) return record;
    const methods = copyingMethodsOf(this.metadata, node).flatMap((method) => {
      const type = this.idOf(method.fields.type);
      return type === undefined ? [] : { name: textOf(method.fields.name), type };
    });
    return { ...record, byReference: true, methods };
  }

  /** Under the Itanium ABI it is an offset, or for a method an address and an adjustment of `this`. */
  private readMemberPointer({ fields }: MetadataNode): DebugType {
    if (this.metadata.node(fields.baseType)?.kind !== 'DISubroutineType') return this.read(OFFSET);
    const type = this.idOf(OFFSET) ?? 0;
    const members = ['address', 'adjustment'].map((name, index) => ({ name, type, bitOffset: 64 * index }));
    return { kind: 'struct', name: '', bytes: 16, members };
  }

  /** The result comes first, and a `null` at the end is an ellipsis. */
  private readFunction({ fields }: MetadataNode): DebugType {
    const [type, ...rest] = (this.metadata.node(fields.types)?.elements ?? []).map((element) => this.idOf(element));
    const parameters = rest.filter((parameter) => parameter !== undefined);
    return { kind: 'function', type, parameters, variadic: parameters.length < rest.length };
  }

  private readDimension({ fields: { count, lowerBound, upperBound } }: MetadataNode): DebugDimension {
    const first = numberOf(lowerBound);
    const fixed = typeof upperBound === 'number' ? upperBound - first + 1 : count;
    if (typeof fixed === 'number' && fixed >= 0) return { lowerBound: first, count: fixed };
    const holder = this.metadata.node(count);
    const countVariable = holder?.kind === 'DILocalVariable' ? this.variableOf(holder) : undefined;
    return { lowerBound: first, countVariable };
  }

  private readMember({ fields }: MetadataNode): DebugMember | undefined {
    const flags = textOf(fields.flags);
    if (fields.tag !== 'DW_TAG_member' && fields.tag !== 'DW_TAG_inheritance') return undefined;
    if (flags.includes('DIFlagStaticMember') || flags.includes('DIFlagVirtual')) return undefined;
    const type = this.idOf(fields.baseType);
    const bits = flags.includes('DIFlagBitField') ? numberOf(fields.size) : undefined;
    if (type === undefined || bits === 0) return undefined;
    return { name: textOf(fields.name), type, bitOffset: numberOf(fields.offset), bits };
  }
}
