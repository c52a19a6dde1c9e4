import type { ModuleError } from '@placement/ir';

/**
 * Where in the C source an error in clang's IR lies, as `file:line:column`. The IR must have debug information: the
 * place is that of the error's line, or else of the function around it.
 */
export function placeInC(text: string, error: ModuleError): string | undefined {
  const lineAt = (position: number) => text.slice(text.lastIndexOf('\n', position) + 1, text.indexOf('\n', position));
  const field = (node: string, name: string) => new RegExp(`[( ]${name}: (!?\\d+|"[^"]*")`).exec(node)?.[1];
  const nodeOf = (reference: string | undefined) => {
    const start = reference === undefined ? -1 : text.indexOf(`\n${reference} = `);
    return start < 0 ? '' : lineAt(start + 1);
  };
  const unit = lineAt(text.indexOf('distinct !DICompileUnit('));
  const workingFolder = field(nodeOf(field(unit, 'file')), 'directory');

  for (const position of [error.position, text.lastIndexOf('\ndefine ', error.position) + 1]) {
    let node = nodeOf(/!dbg (!\d+)/.exec(lineAt(position))?.[1]);
    node = nodeOf(field(node, 'var')) || node;
    const line = Number(field(node, 'line') ?? 0);
    const file = nodeOf(field(node, 'file') ?? field(nodeOf(field(node, 'scope')), 'file'));
    const [name, folder = '""'] = [field(file, 'filename'), field(file, 'directory')];
    if (line === 0 || name === undefined) continue;
    // clang cuts an absolute path after the folders that it shares with the working one.
    const start = folder === '""' || folder === workingFolder ? '' : `${unquote(folder)}/`;
    return `${start}${unquote(name)}:${line}:${field(node, 'column') ?? 1}`;
  }
  return undefined;
}

function unquote(string: string): string {
  const bytes = string
    .slice(1, -1)
    .replace(/\\(\\|[0-9A-F]{2})/g, (_, code: string) =>
      code === '\\' ? code : String.fromCharCode(parseInt(code, 16)),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
