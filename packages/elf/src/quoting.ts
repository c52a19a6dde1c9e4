const PLAIN_NAME = /^[A-Za-z_][\w.$]*$/;

/** A symbol's label. No label can hold a quote, a backslash or a control character. */
export function quoteName(name: string): string {
  return PLAIN_NAME.test(name) ? name : `"${name}"`;
}

export function nameOfLabel(label: string): string {
  return label.startsWith('"') ? label.slice(1, -1) : label;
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

/** The name of a section or a group. */
export function quoteText(text: string): string {
  return `"${text.replace(/["\\\0-\x1f]/g, (character) => SPELLINGS[character.charCodeAt(0)])}"`;
}
