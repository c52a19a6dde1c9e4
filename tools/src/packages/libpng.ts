/** libpng with its SSE2 or NEON code. */
import { Failure } from '../system/commands.js';
import type { PackageBuild } from './package-build.js';

const TEST_PROGRAMS = ['pngtest', 'pngvalid', 'pngstest', 'pngunknown', 'pngimage'];

/** A static link takes these only if the library calls them. */
const SIMD_FUNCTIONS = {
  x86_64: ['png_read_filter_row_paeth4_sse2'],
  aarch64: ['png_read_filter_row_paeth4_neon', 'png_do_expand_palette_rgb8_neon'],
};

export function buildAndTestLibpng(build: PackageBuild): string {
  // The cross toolchain has no zlib.
  build.copySources('zlib', 'zlib');
  build.step('sh', '-c', 'cd zlib && ./configure --static');
  build.make('-C', 'zlib', 'libz.a');
  const withZlib = './configure CPPFLAGS="$CPPFLAGS -I$PWD/zlib" LDFLAGS="$LDFLAGS -L$PWD/zlib" "$@"';
  build.step('sh', '-c', withZlib, 'sh', ...build.crossChoices, '--enable-hardware-optimizations', '--disable-shared');
  build.make();
  build.make(...TEST_PROGRAMS);
  const symbols = build.step('nm', '--defined-only', '--format=just-symbols', 'pngtest').split('\n');
  const missing = SIMD_FUNCTIONS[build.target].find((name) => !symbols.includes(name));
  if (missing !== undefined) throw new Failure(`its SIMD code is not built in: pngtest lacks ${missing}`);
  for (const program of TEST_PROGRAMS) build.makeRunnable(program);
  return build.make('check');
}
