/** The framing of sections, and the pool of strings. */
import { VERSION } from './constants.js';
import { LongText } from './long-text.js';

/** Only ASCII stays as it is, so no encoding of the file can change the bytes. */
export function quote(text: string): string {
  // A string in DWARF ends at its first zero, and half of a surrogate pair has no UTF-8.
  const uri = encodeURIComponent(text.replace(/[\0\p{Cs}]/gu, '\ufffd'));
  const escaped = uri.replace(/%(..)/g, (_, hexadecimal: string) => {
    const byte = parseInt(hexadecimal, 16);
    const character = String.fromCharCode(byte);
    return /[ !#-[\]-~]/.test(character) ? character : `\\${byte.toString(8).padStart(3, '0')}`;
  });
  return `"${escaped}"`;
}

export function startOf(section: string): string {
  return `.Ldebug_${section}`;
}

export function plainSection(name: string, body: string): string {
  return `\t.section .debug_${name},"",@progbits\n${startOf(name)}:\n${body}`;
}

/** A section whose contents follow their length and the version. */
export function versionedSection(name: string, body: string): string {
  const end = `${startOf(name)}_end`;
  return plainSection(name, `\t.long ${end}-${startOf(name)}-4\n\t.short ${VERSION}\n${body}${end}:\n`);
}

export class StringPool {
  private readonly numbers = new Map<string, number>();
  private readonly written = new LongText();

  labelOf(text: string): string {
    const number = this.numbers.get(text) ?? this.numbers.size;
    const label = `.Ldebug_string${number}`;
    if (number === this.numbers.size) {
      this.numbers.set(text, number);
      this.written.add(`${label}:\t.asciz ${quote(text)}\n`);
    }
    return label;
  }

  section(): string {
    return `\t.section .debug_str,"MS",@progbits,1\n${this.written.whole()}`;
  }
}
