/** The framing of sections, and the pool of strings. */
import { type Section, SectionFlag, SectionType, type Writer } from '@placement/elf';
import { VERSION } from './constants.js';

export function startOf(name: string): string {
  return `.Ldebug_${name}`;
}

export function sectionNamed(name: string): Section {
  return { name: `.debug_${name}`, type: SectionType.Bits, flags: SectionFlag.None };
}

export function openSection(out: Writer, name: string): void {
  out.enter(sectionNamed(name));
  out.label(startOf(name));
}

/** A section whose contents follow their length and the version. */
export function openVersioned(out: Writer, name: string): void {
  openSection(out, name);
  out.distance(4, `${startOf(name)}_end`, startOf(name), -4);
  out.integer(2, VERSION);
}

export function closeVersioned(out: Writer, name: string): void {
  out.enter(sectionNamed(name));
  out.label(`${startOf(name)}_end`);
}

export class StringPool {
  private readonly labels = new Map<string, string>();

  labelOf(text: string): string {
    let label = this.labels.get(text);
    if (label === undefined) this.labels.set(text, (label = `.Ldebug_string${this.labels.size}`));
    return label;
  }

  write(out: Writer): void {
    out.enter({ ...sectionNamed('str'), flags: SectionFlag.Mergeable | SectionFlag.Strings, entrySize: 1 });
    this.labels.forEach((label, text) => {
      out.label(label);
      out.string(text);
    });
  }
}
