export default {
  name: 'Placement',
  entryPoints: ['packages/*/src/index.ts'],
  tsconfig: 'tools/tsconfig.reference.json',
  plugin: ['./tools/dist/packaging/typedoc-plug-in.js'],
  out: 'reference',
  readme: 'none',
  useFirstParagraphOfCommentAsSummary: true,
  groupOrder: ['Functions', 'Classes', 'Variables', 'Constructors', 'Properties', 'Accessors', 'Methods', '*'],
  // A comment may go on from the one before it.
  sort: ['source-order'],
  navigation: { includeFolders: false },
  disableSources: true,
  excludeInternal: true,
  // What an error inherits from the standard library.
  excludeExternals: true,
  // The build has checked the types.
  skipErrorChecking: true,
  treatWarningsAsErrors: true,
};
