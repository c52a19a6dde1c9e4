import { CodeBuffer, type FrameRule } from '@placement/machine-ir';
import { buildObject } from './build-object.js';
import { putByte, putBytes, putInteger, putSigned, putString, putUnsigned } from './bytes.js';
import type { ObjectFormat } from './format.js';
import { Layout } from './layout.js';
import type { SourceFiles } from './line-program.js';
import { type ElfObject, ObjectError } from './object.js';
import { type Attributes, define, type Frame, join, type Label, newLabel, newRecording } from './recording.js';
import { type ObjectPart, SpanKind } from './recording.js';
import { keyOf, type Section, SectionFlag } from './section.js';
import { type Handling, HERE, type Writer } from './writer.js';

/** More zeros than this are only counted. */
const FEW_ZEROS = 64;
const NO_LIMIT = 2 ** 30;

/** Makes an object of what it is told. Instructions are encoded straight into `code`, between its other calls. */
export class ObjectWriter implements Writer {
  readonly code: CodeBuffer;
  private recording = newRecording();
  private layout: Layout;
  private readonly sectionIndices = new Map<string, number>();
  private section: Section | undefined = undefined;
  /** The position in the stream of the last span. */
  private origin = 0;
  /** Whether the next data needs a mapping symbol, and whether any has been written since the last instruction. */
  private marksData = false;
  private followsData = false;
  private frame: Frame | undefined = undefined;
  private files: SourceFiles | undefined = undefined;

  constructor(readonly format: ObjectFormat) {
    this.code = new CodeBuffer(format.encoder.jumps);
    this.layout = new Layout(this.recording, format.encoder.jumps);
  }

  enter(section: Section): void {
    if (section !== this.section) this.addSpan(SpanKind.Enter, this.indexOf(section), 0);
    this.section = section;
    this.marksData = (section.flags & SectionFlag.Executable) !== 0;
    this.followsData = false;
  }

  /** If the padding would be longer than `most`, there is none. */
  align(bytes: number, most = Math.max(bytes, NO_LIMIT)): void {
    if (bytes > 1) this.addSpan(SpanKind.Align, bytes, most);
  }

  label(label: string): void {
    this.place(this.labelNamed(label));
  }

  integer(size: 1 | 2 | 4 | 8, value: number | bigint): void {
    if (typeof value === 'number') return putInteger(this.data(), size, value);
    putInteger(this.data(), Math.min(size, 4), Number(value & 0xffff_ffffn));
    if (size === 8) putInteger(this.code, 4, Number(value >> 32n));
  }

  bytes(bytes: readonly number[]): void {
    putBytes(this.data(), bytes);
  }

  characters(bytes: Uint8Array): void {
    putBytes(this.data(), bytes);
  }

  string(text: string): void {
    putString(this.data(), text);
  }

  zeros(count: number): void {
    if (count === 0) return;
    const data = this.data();
    if (count > FEW_ZEROS) this.addSpan(SpanKind.Zeros, count, 0);
    else for (let index = 0; index < count; index++) putByte(data, 0);
  }

  unsigned(value: number | bigint): void {
    putUnsigned(this.data(), value);
  }

  signed(value: number | bigint): void {
    putSigned(this.data(), value);
  }

  address(size: 4 | 8, label: string, offset = 0): void {
    this.addField(size, this.format.address[size], this.labelNamed(label), offset, undefined);
  }

  distance(size: 4 | 8, to: string, from: string, offset = 0): void {
    const end = this.labelNamed(to);
    this.addField(size, this.format.distance[size], end, offset, from === HERE ? this.here() : this.labelNamed(from));
  }

  unsignedDistance(to: string, from: string, offset = 0): void {
    const { layout } = this;
    const end = this.labelNamed(to);
    const start = this.labelNamed(from);
    if (layout.isSettled(end) && layout.isSettled(start)) this.unsigned(layout.distance(end, start) + offset);
    else this.addSpan(SpanKind.Distance, offset, 0, end, start);
  }

  threadOffset(label: string): void {
    const type = this.format.threadOffset;
    if (type === undefined) throw new ObjectError(`this processor has no relocation for the offset of \`${label}\``);
    this.addField(8, type, this.labelNamed(label), 0, undefined);
  }

  bind(label: string, binding: 'global' | 'weak'): void {
    this.attributesOf(label).binding = binding;
  }

  restrict(label: string, visibility: 'hidden' | 'protected'): void {
    this.attributesOf(label).visibility = visibility;
  }

  type(label: string, type: 'function' | 'object'): void {
    this.attributesOf(label).type = type;
  }

  size(label: string, bytes?: number): void {
    if (bytes === undefined) this.attributesOf(label).end = this.here();
    else this.attributesOf(label).size = bytes;
  }

  alias(label: string, target: string, offset = 0): void {
    this.recording.aliases.push({ label: this.labelNamed(label), target: this.labelNamed(target), offset });
  }

  common(label: string, size: number, align: number): void {
    Object.assign(this.attributesOf(label), { type: 'object', size, commonAlign: align });
  }

  startFrame(handling?: Handling): void {
    const personalityPointer = handling && this.labelNamed(handling.personalityPointer);
    const table = handling && this.labelNamed(handling.table);
    this.frame = { start: this.here(), end: this.newLabel(), personalityPointer, table, rules: [] };
  }

  /** The operands are a DWARF register and an offset in bytes, where the rule has them. */
  frameRule(rule: FrameRule, register: number, offset: number): void {
    const { start, rules } = this.openFrame();
    rules.push(this.recording.spans.length - 1 - start.span, this.code.length - this.origin, rule, register, offset);
  }

  endFrame(): void {
    const frame = this.openFrame();
    this.place(frame.end);
    this.recording.frames.push(frame);
    this.frame = undefined;
  }

  sourceFiles(directory: string, files: readonly string[]): void {
    this.files = { directory, files };
  }

  sourceLine(file: number, line: number, column: number, flags: number): void {
    // The assembler passes over these too.
    if (line === 0) return;
    this.recording.rows.push(
      this.recording.spans.length - 1,
      this.code.length - this.origin,
      file,
      line,
      column,
      flags,
    );
  }

  labelNamed(name: string): Label {
    let label = this.recording.named.get(name);
    if (label === undefined) this.recording.named.set(name, (label = newLabel(name)));
    return label;
  }

  /** One with no name, which costs less. It must be placed. */
  newLabel(): Label {
    const label = newLabel('');
    this.recording.unnamed.push(label);
    return label;
  }

  place(label: Label): void {
    if (this.section === undefined) throw new RangeError('enter a section first');
    define(label, this.recording.spans.length - 1, this.code.length - this.origin);
  }

  /** Call it before a run of instructions. */
  startCode(): void {
    if (this.followsData) this.align(this.format.instructionAlign);
    this.addMapping(true);
    this.marksData = true;
    this.followsData = false;
  }

  /** Lets `code` forget the jumps, relocations and local labels of the run, each of which has been told of. */
  endCode(): void {
    const { length } = this.code;
    this.code.clear();
    this.code.length = length;
  }

  /** Of a field of `code` that lies after each jump that has been told of. */
  relocate(at: number, type: number, label: string, addend: number): void {
    this.addFixup(at, 0, type, this.labelNamed(label), addend, undefined);
  }

  /** Of a gap in `code` that has the size of the jump's short form. */
  jump(at: number, form: number, target: Label, offset: number): void {
    const position = at + this.format.encoder.jumps.sizeOf(form, false);
    this.addSpan(SpanKind.Jump, offset, form, target, undefined, position);
  }

  /** Hands over all that has been written, for `append` here or on another thread. */
  take(): ObjectPart {
    const { recording, code } = this;
    const stream = code.bytes.slice(0, code.length);
    code.clear();
    this.adopt(newRecording());
    return { recording, stream };
  }

  append(part: ObjectPart): void {
    const { recording, stream } = part;
    if (this.recording.spans.length + this.recording.named.size === 0) {
      this.adopt(recording);
    } else {
      const sections = recording.sections.map((section) => this.indexOf(section));
      join(this.recording, recording, this.code.length, sections);
    }
    putBytes(this.code, stream);
    this.section = undefined;
  }

  /** Fixes each address so far, which makes later distances between them cheaper. Each jump's target must be defined. */
  layOut(): void {
    this.layout.extend(this.code.length);
    this.section = undefined;
  }

  finish(): ElfObject {
    this.layOut();
    const { recording, layout, format, code, files } = this;
    return buildObject({ recording, stream: code.bytes.subarray(0, code.length) }, layout, format, files);
  }

  private adopt(recording: ObjectPart['recording']): void {
    this.recording = recording;
    this.layout = new Layout(recording, this.format.encoder.jumps);
    this.sectionIndices.clear();
    recording.sections.forEach((section, index) => this.sectionIndices.set(keyOf(section), index));
    this.section = undefined;
  }

  private indexOf(section: Section): number {
    const key = keyOf(section);
    let index = this.sectionIndices.get(key);
    if (index === undefined) this.sectionIndices.set(key, (index = this.recording.sections.push(section) - 1));
    return index;
  }

  private data(): CodeBuffer {
    if (this.section === undefined) throw new RangeError('enter a section first');
    if (this.marksData) {
      this.addMapping(false);
      this.marksData = false;
      this.followsData = true;
    }
    return this.code;
  }

  private addMapping(isCode: boolean): void {
    if (this.format.mappingSymbols !== undefined) this.recording.mappings.push({ place: this.here(), isCode });
  }

  private here(): Label {
    const label = this.newLabel();
    this.place(label);
    return label;
  }

  private attributesOf(label: string): Attributes {
    return (this.labelNamed(label).attributes ??= {});
  }

  private openFrame(): Frame {
    if (this.frame === undefined) throw new RangeError('no frame has been started');
    return this.frame;
  }

  private addSpan(
    kind: SpanKind,
    value: number,
    detail: number,
    label?: Label,
    from?: Label,
    position = this.code.length,
  ): void {
    this.recording.spans.push({ kind, position, value, detail, label, from });
    this.origin = position;
  }

  private addField(size: number, type: number, label: Label, addend: number, from: Label | undefined): void {
    this.addFixup(this.data().length, size, type, label, addend, from);
    putInteger(this.code, size, 0);
  }

  private addFixup(
    at: number,
    size: number,
    type: number,
    label: Label,
    addend: number,
    from: Label | undefined,
  ): void {
    const { fixups, spans } = this.recording;
    fixups.push({ span: spans.length - 1, offset: at - this.origin, type, label, addend, from, size });
  }
}
