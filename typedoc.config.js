export default {
  name: 'Placement',
  entryPoints: ['packages/*/src/index.ts'],
  tsconfig: 'tools/tsconfig.reference.json',
  plugin: ['./tools/dist/packaging/typedoc-plug-in.js'],
  out: 'reference',
  readme: 'none',
  disableSources: true,
  excludeInternal: true,
  // What an error inherits from the standard library.
  excludeExternals: true,
  // The build has checked the types.
  skipErrorChecking: true,
  treatWarningsAsErrors: true,
};
