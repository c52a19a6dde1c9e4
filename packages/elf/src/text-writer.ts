import { withOffset } from '@placement/machine-ir';
import { utf8 } from './bytes.js';
import { FrameEncoding } from './call-frames.js';
import { quoteBytes, quoteText } from './quoting.js';
import { type Section, SectionFlag, SectionType } from './section.js';
import { type Handling, LineFlag, type Writer } from './writer.js';

const WORDS = { 1: '\t.byte ', 2: '\t.short ', 4: '\t.long ', 8: '\t.quad ' } as const;
/** Text that is joined takes a byte a character, and text that is only added up takes 32 bytes for each piece. */
const LINES_IN_A_CHUNK = 1024;

/** Writes directives for the GNU assembler. */
export class TextWriter implements Writer {
  private chunks: string[] = [];
  private lines: string[] = [];
  /** A `.byte` that may yet take more. */
  private openBytes = '';

  /** Any line of assembly. */
  line(text: string): void {
    if (this.openBytes !== '') this.closeBytes();
    if (this.lines.push(text) >= LINES_IN_A_CHUNK) this.closeChunk();
  }

  /** Hands over the text since the last call. */
  take(): string[] {
    if (this.openBytes !== '') this.closeBytes();
    if (this.lines.length > 0) this.closeChunk();
    const { chunks } = this;
    this.chunks = [];
    return chunks;
  }

  enter(section: Section): void {
    this.line(directiveOf(section));
  }

  align(bytes: number): void {
    this.line(`\t.balign ${bytes}`);
  }

  label(label: string): void {
    this.line(`${label}:`);
  }

  integer(size: 1 | 2 | 4 | 8, value: number | bigint): void {
    if (size === 1) this.addBytes(`${value}`);
    else this.line(WORDS[size] + value);
  }

  bytes(bytes: readonly number[]): void {
    if (bytes.length > 0) this.addBytes(bytes.join(','));
  }

  characters(bytes: Uint8Array): void {
    this.line(`\t.ascii ${quoteBytes(bytes)}`);
  }

  string(text: string): void {
    this.line(`\t.asciz ${quoteString(text)}`);
  }

  zeros(count: number): void {
    if (count > 0) this.line(`\t.zero ${count}`);
  }

  unsigned(value: number | bigint): void {
    if (value < 0x80) this.addBytes(`${value}`);
    else this.line(`\t.uleb128 ${value}`);
  }

  signed(value: number | bigint): void {
    this.line(`\t.sleb128 ${value}`);
  }

  address(size: 4 | 8, label: string, offset = 0): void {
    this.line(WORDS[size] + withOffset(label, offset));
  }

  distance(size: 4 | 8, to: string, from: string, offset = 0): void {
    this.line(`${WORDS[size]}${withOffset(to, offset)}-${from}`);
  }

  unsignedDistance(to: string, from: string, offset = 0): void {
    this.line(`\t.uleb128 ${withOffset(to, offset)}-${from}`);
  }

  threadOffset(_label: string, spelling: string): void {
    this.line(`\t${spelling}`);
  }

  bind(label: string, binding: 'global' | 'weak'): void {
    this.line(`\t.${binding === 'global' ? 'globl' : binding} ${label}`);
  }

  restrict(label: string, visibility: 'hidden' | 'protected'): void {
    this.line(`\t.${visibility} ${label}`);
  }

  type(label: string, type: 'function' | 'object'): void {
    this.line(`\t.type ${label},%${type}`);
  }

  size(label: string, bytes?: number): void {
    this.line(`\t.size ${label},${bytes ?? `.-${label}`}`);
  }

  alias(label: string, target: string, offset = 0): void {
    this.line(`\t.set ${label},${withOffset(target, offset)}`);
  }

  common(label: string, size: number, align: number): void {
    this.line(`\t.comm ${label},${size},${align}`);
  }

  startFrame(handling?: Handling): void {
    this.line('\t.cfi_startproc');
    if (handling === undefined) return;
    this.line(`\t.cfi_personality ${FrameEncoding.RelativeIndirect},${handling.personalityPointer}`);
    this.line(`\t.cfi_lsda ${FrameEncoding.Relative},${handling.table}`);
  }

  endFrame(): void {
    this.line('\t.cfi_endproc');
  }

  sourceFiles(directory: string, files: readonly string[]): void {
    // A file 0 is what makes the assembler write version 5.
    files.forEach((path, file) => {
      this.line(`\t.file ${file} ${file === 0 ? `${quoteString(directory)} ` : ''}${quoteString(path)}`);
    });
  }

  sourceLine(file: number, line: number, column: number, flags: number): void {
    const mark = flags & LineFlag.PrologueEnd ? ' prologue_end' : '';
    this.line(`\t.loc ${file} ${line} ${column}${mark} is_stmt ${flags & LineFlag.Statement}`);
  }

  private addBytes(list: string): void {
    this.openBytes += this.openBytes === '' ? WORDS[1] + list : `,${list}`;
  }

  private closeBytes(): void {
    this.lines.push(this.openBytes);
    this.openBytes = '';
  }

  private closeChunk(): void {
    this.lines.push('');
    this.chunks.push(this.lines.join('\n'));
    this.lines = [];
  }
}

/** Only ASCII stays as it is, so no encoding of the file can change the bytes. */
function quoteString(text: string): string {
  return quoteBytes(utf8(text));
}

const TYPE_NAMES: Readonly<Record<SectionType, string>> = {
  [SectionType.Bits]: 'progbits',
  [SectionType.Note]: 'note',
  [SectionType.Zeros]: 'nobits',
  [SectionType.Constructors]: 'init_array',
  [SectionType.Destructors]: 'fini_array',
  [SectionType.EarlyConstructors]: 'preinit_array',
};
const FLAG_LETTERS = [
  [SectionFlag.Loaded, 'a'],
  [SectionFlag.Writable, 'w'],
  [SectionFlag.Executable, 'x'],
  [SectionFlag.Mergeable, 'M'],
  [SectionFlag.Strings, 'S'],
  [SectionFlag.ThreadLocal, 'T'],
] as const;
const PLAIN_SECTION_NAME = /^[.A-Za-z_][\w.]*$|^\.note\.GNU-stack$/;

function directiveOf({ name, type, flags, entrySize, group, anchor, unique }: Section): string {
  if (group === undefined && anchor === undefined && unique === undefined) {
    if (name === '.text') return '\t.text';
    if (name === '.data' || name === '.bss' || name === '.rodata') return `\t.section ${name}`;
  }
  let letters = FLAG_LETTERS.map(([flag, letter]) => (flags & flag ? letter : '')).join('');
  letters += `${anchor ? 'o' : ''}${group ? 'G' : ''}${flags & SectionFlag.Retained ? 'R' : ''}`;
  let text = `\t.section ${PLAIN_SECTION_NAME.test(name) ? name : quoteText(name)},"${letters}",%${TYPE_NAMES[type]}`;
  if (entrySize !== undefined) text += `,${entrySize}`;
  if (anchor !== undefined) text += `,${anchor}`;
  if (group !== undefined) text += `,${quoteText(group.name)}${group.comdat ? ',comdat' : ''}`;
  return unique === undefined ? text : `${text},unique,${unique}`;
}
