/** Writes debugging information entries in order. Entries of one shape share an abbreviation. */
import { ADDRESS_BYTES, Attribute, COMPILE_UNIT, Form, type Tag } from './constants.js';
import { unsignedLeb128 } from './expression.js';
import { LongText } from './long-text.js';
import { plainSection, startOf, StringPool, versionedSection } from './sections.js';

export class EntryWriter {
  private readonly strings = new StringPool();
  private readonly abbreviations = new Map<string, number>();
  private readonly written = new LongText();
  /** The last entry is kept open until it is known whether it has children. */
  private tag: Tag | undefined;
  private awaitsChildren = false;
  private shape = '';
  private values = '';

  /** Starts an entry. Its attributes follow, and then perhaps its children. */
  entry(tag: Tag, label?: string): this {
    this.close();
    if (label !== undefined) this.written.add(`${label}:\n`);
    this.tag = tag;
    return this;
  }

  children(write: () => void): void {
    const before = this.written.count;
    this.awaitsChildren = true;
    write();
    const isChildless = this.written.count === before;
    this.awaitsChildren = false;
    this.close();
    if (!isChildless) this.written.add('\t.byte 0\n');
  }

  string(attribute: Attribute, text: string): this {
    return text === '' ? this : this.add(attribute, Form.StringOffset, `\t.long ${this.strings.labelOf(text)}\n`);
  }

  number(attribute: Attribute, value: number | bigint | undefined): this {
    if (value === undefined) return this;
    if (value < 0) return this.add(attribute, Form.Signed, `\t.sleb128 ${value}\n`);
    return this.add(attribute, Form.Unsigned, `\t.uleb128 ${value}\n`);
  }

  flag(attribute: Attribute, isSet = true): this {
    return isSet ? this.add(attribute, Form.FlagPresent, '') : this;
  }

  reference(attribute: Attribute, label: string | undefined): this {
    return label === undefined ? this : this.add(attribute, Form.Reference4, `\t.long ${label}-${startOf('info')}\n`);
  }

  sectionOffset(attribute: Attribute, label: string): this {
    return this.add(attribute, Form.SectionOffset, `\t.long ${label}\n`);
  }

  address(attribute: Attribute, label: string): this {
    return this.add(attribute, Form.Address, `\t.quad ${label}\n`);
  }

  expression(attribute: Attribute, counted: string): this {
    return this.add(attribute, Form.Expression, counted);
  }

  extent(from: string, to: string): this {
    return this.address(Attribute.LowPc, from).add(Attribute.HighPc, Form.Data4, `\t.long ${to}-${from}\n`);
  }

  declared({ name, file, line }: { name: string; file: number; line: number }): this {
    this.string(Attribute.Name, name);
    if (line === 0) return this;
    return this.number(Attribute.DeclarationFile, file).number(Attribute.DeclarationLine, line);
  }

  sections(): string {
    this.close();
    let abbreviations = '';
    for (const [shape, code] of this.abbreviations) {
      // For RISC-V the assembler takes one number in a `.uleb128`.
      const numbers = [code, ...shape.split(',').map(Number), 0, 0];
      abbreviations += `\t.byte ${numbers.flatMap(unsignedLeb128).join(',')}\n`;
    }
    const header = `\t.byte ${COMPILE_UNIT},${ADDRESS_BYTES}\n\t.long ${startOf('abbrev')}\n`;
    return (
      versionedSection('info', header + this.written.whole()) +
      plainSection('abbrev', `${abbreviations}\t.byte 0\n`) +
      this.strings.section()
    );
  }

  private add(attribute: Attribute, form: Form, directives: string): this {
    this.shape += `,${attribute},${form}`;
    this.values += directives;
    return this;
  }

  private close(): void {
    if (this.tag === undefined) return;
    const shape = `${this.tag},${Number(this.awaitsChildren)}${this.shape}`;
    let code = this.abbreviations.get(shape);
    if (code === undefined) this.abbreviations.set(shape, (code = this.abbreviations.size + 1));
    this.written.add(`\t.uleb128 ${code}\n${this.values}`);
    this.tag = undefined;
    this.awaitsChildren = false;
    this.shape = this.values = '';
  }
}
