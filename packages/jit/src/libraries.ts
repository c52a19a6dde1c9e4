/** Finds what a program leaves undefined. Node's own exports, such as its zlib, are not among that. */
import { native } from './native.js';

const SYSTEM_LIBRARIES = ['libc.so.6', 'libm.so.6', 'libgcc_s.so.1', 'libstdc++.so.6', 'libatomic.so.1'];
/** What `__builtin_cpu_supports` uses. A linker takes them from libgcc's static part, so the shared one has no default. */
const [CPU_SYMBOL, CPU_VERSION] = [/^__cpu_/, 'GCC_4.8.0'];
const RTLD_NOW = 2;
const RTLD_DEFAULT = 0;

const systemHandles: (number | bigint)[] = [];

/** Node's executable has taken over some of their data, such as `environ`, and the library's `own` is then unused. */
interface SystemSymbol {
  readonly own: bigint;
  readonly address: bigint;
}

const systemSymbols = new Map<string, SystemSymbol>();

function systemSymbol(name: string): SystemSymbol | undefined {
  const known = systemSymbols.get(name);
  if (known !== undefined) return known;
  const { openLibrary, findSymbol, findVersion } = native();
  for (const [index, library] of SYSTEM_LIBRARIES.entries()) {
    const handle = (systemHandles[index] ??= openLibrary(library, RTLD_NOW));
    const own = handle && (CPU_SYMBOL.test(name) ? findVersion(handle, name, CPU_VERSION) : findSymbol(handle, name));
    if (!own) continue;
    const symbol = { own: BigInt(own), address: BigInt(findSymbol(RTLD_DEFAULT, name) || own) };
    systemSymbols.set(name, symbol);
    return symbol;
  }
  return undefined;
}

/** Those that a program asks for. They stay open until `close`. */
export class Libraries {
  private readonly handles: (number | bigint)[] = [];
  /** Whether `find` has been asked. */
  areUsed = false;

  open(name: string): void {
    const handle = native().openLibrary(name, RTLD_NOW);
    if (!handle) throw new RangeError(`cannot load the library \`${name}\` (${native().libraryError()})`);
    this.handles.push(handle);
  }

  /** These come before the system's, as on a linker's command line. A handle finds what its library links with, too. */
  find(name: string): bigint | undefined {
    this.areUsed = true;
    const system = systemSymbol(name);
    for (const handle of this.handles) {
      const address = BigInt(native().findSymbol(handle, name));
      if (address !== 0n && address !== system?.own) return address;
    }
    return system?.address;
  }

  close(): void {
    for (const handle of this.handles.splice(0).reverse()) native().closeLibrary(handle);
  }
}
