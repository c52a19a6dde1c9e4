/** Writes debugging information entries in order. Entries of one shape share an abbreviation. */
import type { Writer } from '@placement/elf';
import { unsignedLeb128 } from '@placement/elf/internal';
import { ADDRESS_BYTES, Attribute, COMPILE_UNIT, Form, type Tag } from './constants.js';
import type { Expression } from './expression.js';
import { closeVersioned, openSection, openVersioned, startOf, StringPool } from './sections.js';

/** A label, a number, an expression, or the two ends of a length. */
type Value = string | number | bigint | Expression | [from: string, to: string];

const UNIT_START = startOf('info');

export class EntryWriter {
  private readonly strings = new StringPool();
  private readonly abbreviations = new Map<string, number>();
  private count = 0;
  /** The last entry is kept open until it is known whether it has children. */
  private tag: Tag | undefined;
  private awaitsChildren = false;
  private shape = '';
  private readonly forms: Form[] = [];
  private readonly values: Value[] = [];

  constructor(private readonly out: Writer) {
    openVersioned(out, 'info');
    out.bytes([COMPILE_UNIT, ADDRESS_BYTES]);
    out.address(4, startOf('abbrev'));
  }

  /** Starts an entry. Its attributes follow, and then perhaps its children. */
  entry(tag: Tag, label?: string): this {
    this.close();
    if (label !== undefined) this.out.label(label);
    this.tag = tag;
    this.count++;
    return this;
  }

  children(write: () => void): void {
    const before = this.count;
    this.awaitsChildren = true;
    write();
    this.awaitsChildren = false;
    this.close();
    if (this.count > before) this.out.integer(1, 0);
  }

  string(attribute: Attribute, text: string): this {
    return text === '' ? this : this.add(attribute, Form.StringOffset, this.strings.labelOf(text));
  }

  number(attribute: Attribute, value: number | bigint | undefined): this {
    return value === undefined ? this : this.add(attribute, value < 0 ? Form.Signed : Form.Unsigned, value);
  }

  flag(attribute: Attribute, isSet = true): this {
    if (isSet) this.shape += `,${attribute},${Form.FlagPresent}`;
    return this;
  }

  reference(attribute: Attribute, label: string | undefined): this {
    return label === undefined ? this : this.add(attribute, Form.Reference4, label);
  }

  sectionOffset(attribute: Attribute, label: string): this {
    return this.add(attribute, Form.SectionOffset, label);
  }

  address(attribute: Attribute, label: string | 0): this {
    return this.add(attribute, Form.Address, label);
  }

  expression(attribute: Attribute, expression: Expression): this {
    return this.add(attribute, Form.Expression, expression);
  }

  extent(from: string, to: string): this {
    return this.address(Attribute.LowPc, from).add(Attribute.HighPc, Form.Data4, [from, to]);
  }

  declared({ name, file, line }: { name: string; file: number; line: number }): this {
    this.string(Attribute.Name, name);
    if (line === 0) return this;
    return this.number(Attribute.DeclarationFile, file).number(Attribute.DeclarationLine, line);
  }

  /** Ends the unit, and writes its abbreviations and strings. */
  finish(): void {
    const { out } = this;
    this.close();
    closeVersioned(out, 'info');
    openSection(out, 'abbrev');
    for (const [shape, code] of this.abbreviations) {
      out.bytes([code, ...shape.split(',').map(Number), 0, 0].flatMap(unsignedLeb128));
    }
    out.integer(1, 0);
    this.strings.write(out);
  }

  private add(attribute: Attribute, form: Form, value: Value): this {
    this.shape += `,${attribute},${form}`;
    this.forms.push(form);
    this.values.push(value);
    return this;
  }

  private close(): void {
    if (this.tag === undefined) return;
    const { forms, values } = this;
    const shape = `${this.tag},${Number(this.awaitsChildren)}${this.shape}`;
    let code = this.abbreviations.get(shape);
    if (code === undefined) this.abbreviations.set(shape, (code = this.abbreviations.size + 1));
    this.out.unsigned(code);
    for (let index = 0; index < forms.length; index++) writeValue(this.out, forms[index], values[index]);
    this.tag = undefined;
    this.awaitsChildren = false;
    this.shape = '';
    forms.length = values.length = 0;
  }
}

function writeValue(out: Writer, form: Form, value: Value): void {
  if (typeof value === 'string') {
    if (form === Form.Reference4) out.distance(4, value, UNIT_START);
    else out.address(form === Form.Address ? 8 : 4, value);
  } else if (Array.isArray(value)) out.distance(4, value[1], value[0]);
  else if (typeof value === 'object') value.write(out);
  else if (form === Form.Address) out.integer(8, value);
  else if (form === Form.Signed) out.signed(value);
  else out.unsigned(value);
}
