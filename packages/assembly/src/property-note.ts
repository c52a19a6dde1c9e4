import { SectionFlag, SectionType, type Writer } from '@placement/elf';

/** Something that holds for all of an object's code. The linker keeps the bits that each of its inputs has. */
export interface ObjectProperty {
  readonly type: number;
  readonly bits: number;
}

const NT_GNU_PROPERTY_TYPE_0 = 5;

export function writePropertyNote(out: Writer, properties: readonly ObjectProperty[]): void {
  const held = properties.filter(({ bits }) => bits !== 0).sort((one, other) => one.type - other.type);
  if (held.length === 0) return;
  out.enter({ name: '.note.gnu.property', type: SectionType.Note, flags: SectionFlag.Loaded });
  out.align(8);
  for (const word of [4, held.length * 16, NT_GNU_PROPERTY_TYPE_0]) out.integer(4, word);
  out.string('GNU');
  for (const { type, bits } of held) for (const word of [type, 4, bits, 0]) out.integer(4, word);
}
