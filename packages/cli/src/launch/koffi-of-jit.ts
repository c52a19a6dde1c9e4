/** Stands in for `koffi` in the bundle. It has native code, and is a dependency of `jit` alone, so it is loaded from there. */
import { createRequire } from 'node:module';

const koffi: unknown = createRequire(createRequire(import.meta.url).resolve('@placement/jit/package.json'))('koffi');

export default koffi;
