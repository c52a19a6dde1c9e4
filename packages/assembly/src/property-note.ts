/** Something that holds for all of an object's code. The linker keeps the bits that each of its inputs has. */
export interface ObjectProperty {
  readonly type: number;
  readonly bits: number;
}

const NT_GNU_PROPERTY_TYPE_0 = 5;

export function printPropertyNote(properties: readonly ObjectProperty[]): string {
  const held = properties.filter(({ bits }) => bits !== 0).sort((one, other) => one.type - other.type);
  if (held.length === 0) return '';
  const head = `\t.long 4,${held.length * 16},${NT_GNU_PROPERTY_TYPE_0}\n\t.asciz "GNU"\n`;
  const entries = held.map(({ type, bits }) => `\t.long ${type},4,${bits},0\n`);
  return `\t.section .note.gnu.property,"a",%note\n\t.balign 8\n${head}${entries.join('')}`;
}
