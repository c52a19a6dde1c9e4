/** In LLVM IR: a label or an `alloca` whose name has more than the characters that machine IR can read. */
const ODD_NAME = /^ +%?"(?![\w.$-]+")([^"]*)"(?::| = alloca )/gm;
const OBJECT_NAME = /^( {2}- \{ id: \d+, name: ).*?(?=,\s+type: (?:default|variable-sized),)/gms;

/**
 * llc writes `bb.1.name` and `%stack.0.name` with no quotes, and can't read them back if the name has, say, a space or an
 * accent. So such a block loses its name, and so does each object of its function. `body` is the function's LLVM IR.
 */
export function withoutOddNames(document: string, body: string): string {
  const spellings = [...body.matchAll(ODD_NAME)].map(([, spelling]) => spelling);
  if (spellings.length === 0) return document;
  const longestFirst = spellings.sort((one, other) => other.length - one.length);
  const odd = longestFirst.map(patternOf).join('|');
  // What is in quotes is the user's: a symbol, or inline assembly.
  const reference = new RegExp(`([&@]"[^"]*")|(%stack\\.\\d+)\\.(?:${odd}|[\\w.$-]+)(?![^\\s,)'])`, 'g');
  const label = new RegExp(`^( {2}bb\\.\\d+)\\.(?:${odd})(?=(?: \\(.*\\))?:$)`, 'gm');
  return document.replace(label, '$1').replace(OBJECT_NAME, "$1''").replace(reference, '$1$2');
}

/** Matches a name as it stands in machine IR, given its spelling in LLVM IR. */
function patternOf(spelling: string): string {
  return spelling.replace(/((?:\\[89A-F]\w)+)|\\(\w\w)|\\?(\W)/g, (_, wide?: string, code?: string, sign?: string) => {
    if (wide !== undefined) return '[^\\0-\\x7f]+';
    return code === '0A' ? '\\n *' : code === undefined ? `\\${sign}` : `\\x${code}`;
  });
}

/** Whether the bytes of a name, as LLVM IR spells it, are UTF-8. Machine IR cuts a function's name where they are not. */
export function isUtf8(spelling: string): boolean {
  try {
    decodeURIComponent(spelling.replace(/\\([\dA-F]{2})|\\\\|%/g, (_, code?: string) => (code ? `%${code}` : '.')));
    return true;
  } catch {
    return false;
  }
}
