/**
 * llc copies the module's whole table of metadata for each `!DIExpression(…)` that it reads in a function, which takes
 * minutes on a large file. So each distinct one is defined once in the IR, and named by its number.
 */
export function numberExpressions(ir: string, documents: string): string {
  if (!documents.includes('!DIExpression(')) return ir + documents;
  let first = 0;
  for (const [, id] of ir.matchAll(/^ {2}!(\d+) = /gm)) first = Math.max(first, Number(id) + 1);
  const names = new Map<string, string>();
  // What is in quotes is the user's: a symbol, or inline assembly.
  const numbered = documents.replace(/"[^"\n]*"|!DIExpression\([\w ,-]*\)/g, (text) => {
    if (text.startsWith('"')) return text;
    if (!names.has(text)) names.set(text, `!${first + names.size}`);
    return names.get(text) ?? text;
  });
  const definitions = [...names].map(([expression, name]) => `  ${name} = ${expression}\n`);
  return `${ir.slice(0, ir.lastIndexOf('...'))}${definitions.join('')}...\n${numbered}`;
}
