const PLAIN_NAME = /^[A-Za-z_][\w.$]*$/;
// A dot starts labels and sections, and `%` registers. In an operand, not even quotes can hold the other characters.
// OpenMP's locks are shared between objects under names with a dot, which no label or section has.
const UNSPELLABLE = /^$|^%|^\.(?!gomp_)|[\p{Cc}@"\\]/u;

export function isSpellable(name: string): boolean {
  return !UNSPELLABLE.test(name);
}

/** A symbol's name as the assembler reads it. The name must be spellable. */
export function quoteName(name: string): string {
  return PLAIN_NAME.test(name) ? name : `"${name}"`;
}

const SPELLINGS = Array.from({ length: 256 }, (_, byte) => {
  const isPlain = byte >= 0x20 && byte < 0x7f && byte !== 0x22 && byte !== 0x5c;
  return isPlain ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, '0')}`;
});

export function quoteBytes(bytes: Uint8Array): string {
  let text = '"';
  for (const byte of bytes) text += SPELLINGS[byte];
  return `${text}"`;
}

/** A section's name, or any other string that a directive takes. */
export function quoteText(text: string): string {
  return `"${text.replace(/["\\\0-\x1f]/g, (character) => SPELLINGS[character.charCodeAt(0)])}"`;
}
