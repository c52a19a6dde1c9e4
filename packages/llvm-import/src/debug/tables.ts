/** Fills the tables of a `DebugInfo` from LLVM's nodes, each when it is first asked for. */
import type { DebugFileId, DebugGlobal, DebugInfo, DebugLanguage, DebugLocationId } from '@placement/ir';
import type { DebugScopeId, DebugSubprogram, DebugVariableId, Position } from '@placement/ir';
import { numberOf, textOf, type Field, type Metadata, type MetadataNode } from './metadata.js';
import { TypeTable } from './types.js';

const LOCAL_SCOPES = ['DISubprogram', 'DILexicalBlock', 'DILexicalBlockFile'];

const WITH_OLD_STYLE: readonly DebugLanguage[] = ['c89', 'c99', 'c11', 'objc'];
const C_CONVENTIONS = ['', 'DW_CC_normal', 'DW_CC_program', 'DW_CC_LLVM_X86_64SysV'];

/** Any other is taken for C11. */
const LANGUAGES: readonly (readonly [RegExp, DebugLanguage])[] = [
  [/_C(89)?$/, 'c89'],
  [/_C99$/, 'c99'],
  [/_C_plus_plus/, 'c++'],
  [/_ObjC/, 'objc'],
  [/_Ada/, 'ada'],
  [/_D$/, 'd'],
  [/_Fortran/, 'fortran'],
  [/_Go$/, 'go'],
  [/_Modula2/, 'modula2'],
  [/_Pascal/, 'pascal'],
  [/_Rust/, 'rust'],
  [/_Swift/, 'swift'],
];

export class Tables {
  readonly info: DebugInfo;
  readonly types: TypeTable;
  /** The id of each node in the table for its kind. */
  private readonly ids = new Map<MetadataNode, number>();
  private readonly fileIds = new Map<string, DebugFileId>();

  constructor(
    private readonly metadata: Metadata,
    { fields }: MetadataNode,
  ) {
    this.types = new TypeTable(metadata, (node) => this.variable(node));
    const language = textOf(fields.language ?? fields.sourceLanguageName);
    this.info = {
      language: LANGUAGES.find(([pattern]) => pattern.test(language))?.[1] ?? 'c11',
      producer: textOf(fields.producer),
      directory: textOf(metadata.node(fields.file)?.fields.directory),
      files: [],
      types: this.types.types,
      scopes: [],
      locations: [],
      variables: [],
      globals: [],
    };
    this.file(fields.file);
  }

  scope(field: Field | undefined, position: Position): DebugScopeId {
    const node = this.metadata.required(field, position, ...LOCAL_SCOPES);
    const known = this.ids.get(node);
    if (known !== undefined) return known;
    const { fields } = node;
    if (node.kind === 'DISubprogram') return this.subprogram(node);
    const parent = this.scope(fields.scope, node.position);
    // Reading the parent may have led here already, through the variables that it retains.
    const again = this.ids.get(node);
    if (again !== undefined) return again;
    // A block that only changes the file is no scope of the source.
    const isBlock = node.kind === 'DILexicalBlock';
    return this.remember(node, isBlock ? this.info.scopes.push({ kind: 'block', parent }) - 1 : parent);
  }

  location(field: Field, position: Position): DebugLocationId {
    const node = this.metadata.required(field, position, 'DILocation');
    const known = this.ids.get(node);
    if (known !== undefined) return known;
    const { fields } = node;
    const inlinedAt = fields.inlinedAt === undefined ? undefined : this.location(fields.inlinedAt, node.position);
    const scope = this.scope(fields.scope, node.position);
    const file = this.file(this.metadata.node(fields.scope)?.fields.file);
    const location = { file, line: numberOf(fields.line), column: numberOf(fields.column), scope, inlinedAt };
    return this.remember(node, this.info.locations.push(location) - 1);
  }

  /** Gives `undefined` for a variable that has no type. */
  variable(node: MetadataNode): DebugVariableId | undefined {
    const { fields } = node;
    if (this.ids.has(node)) return this.ids.get(node);
    const scope = this.scope(fields.scope, node.position);
    const type = this.types.idOf(fields.type);
    if (type === undefined || this.ids.has(node)) return this.ids.get(node);
    const parameter = numberOf(fields.arg) || undefined;
    const artificial = textOf(fields.flags).includes('DIFlagArtificial') || undefined;
    const variable = { ...this.declared(node), type, scope, parameter, artificial };
    return this.remember(node, this.info.variables.push(variable) - 1);
  }

  addGlobal(node: MetadataNode, place: Pick<DebugGlobal, 'symbol' | 'constant'>): void {
    const { fields } = node;
    // String literals have no name.
    const type = fields.name === undefined ? undefined : this.types.idOf(fields.type);
    if (type === undefined) return;
    const isLocal = LOCAL_SCOPES.includes(this.metadata.node(fields.scope)?.kind ?? '');
    const scope = isLocal ? this.scope(fields.scope, node.position) : undefined;
    this.info.globals.push({ ...this.declared(node), type, external: fields.isLocal !== 'true', scope, ...place });
  }

  private subprogram(node: MetadataNode): DebugScopeId {
    const { fields } = node;
    const external = fields.isLocal !== 'true' && !textOf(fields.spFlags).includes('DISPFlagLocalToUnit');
    const subprogram = { kind: 'subprogram', ...this.declared(node), external } as const;
    const id = this.remember(node, this.info.scopes.push(subprogram) - 1);
    const signature = this.metadata.node(fields.type);
    // With line tables alone, the list lacks even the result.
    const isTyped = (this.metadata.node(signature?.fields.types)?.elements.length ?? 0) > 0;
    const typed: DebugSubprogram = { ...subprogram, type: isTyped ? this.types.idOf(signature) : undefined };
    const isOldStyle = isTyped && !textOf(fields.flags).includes('DIFlagPrototyped');
    if (isOldStyle && WITH_OLD_STYLE.includes(this.info.language)) typed.prototyped = false;
    // The optimiser says so where it has dropped or changed parameters.
    if (!C_CONVENTIONS.includes(textOf(signature?.fields.cc))) typed.callable = false;
    this.info.scopes[id] = typed;
    // These are in scope even where the optimiser has left no trace of them.
    for (const retained of this.metadata.list(fields.retainedNodes)) {
      if (retained.kind === 'DILocalVariable') this.variable(retained);
    }
    return id;
  }

  private declared({ fields }: MetadataNode): { name: string; file: DebugFileId; line: number } {
    return { name: textOf(fields.name), file: this.file(fields.file), line: numberOf(fields.line) };
  }

  private file(field: Field | undefined): DebugFileId {
    const node = this.metadata.node(field);
    const known = node && this.ids.get(node);
    if (known !== undefined) return known;
    if (node === undefined && this.info.files.length > 0) return 0;
    const [name, directory] = [textOf(node?.fields.filename) || '<unknown>', textOf(node?.fields.directory)];
    const isWhole = name.startsWith('/') || directory === '' || directory === this.info.directory;
    const path = isWhole ? name : `${directory}/${name}`;
    const id = this.fileIds.get(path) ?? this.info.files.push(path) - 1;
    this.fileIds.set(path, id);
    return node === undefined ? id : this.remember(node, id);
  }

  private remember(node: MetadataNode, id: number): number {
    this.ids.set(node, id);
    return id;
  }
}
