/** The few functions of the C library and of libgcc that loading needs. Addresses are plain integers here. */
import koffi, { type LibraryHandle } from 'koffi';

type Native<Parameters extends unknown[], Result = void> = (...given: Parameters) => Result;
/** koffi gives a number where that is exact. */
type Address = number | bigint;

function bindAll() {
  const libc = koffi.load('libc.so.6');
  const libgcc = koffi.load('libgcc_s.so.1');
  const bind = <Type>(library: LibraryHandle, prototype: string) => library.func(prototype) as Type;
  return {
    pageSize: bind<Native<[], number>>(libc, 'int getpagesize()')(),
    map: bind<Native<[0, number, number, number, -1, 0], Address>>(
      libc,
      'int64 mmap(int64, size_t, int, int, int, int64)',
    ),
    protect: bind<Native<[bigint, number, number], number>>(libc, 'int mprotect(int64, size_t, int)'),
    unmap: bind<Native<[bigint, number]>>(libc, 'int munmap(int64, size_t)'),
    copyIn: bind<Native<[bigint, ArrayBufferView, number]>>(libc, 'void memcpy(int64, void *, size_t)'),
    copyOut: bind<Native<[Uint8Array, bigint, number]>>(libc, 'void memcpy(void *, int64, size_t)'),
    openLibrary: bind<Native<[string, number], Address>>(libc, 'int64 dlopen(const char *, int)'),
    findSymbol: bind<Native<[Address, string], Address>>(libc, 'int64 dlsym(int64, const char *)'),
    findVersion: bind<Native<[Address, string, string], Address>>(
      libc,
      'int64 dlvsym(int64, const char *, const char *)',
    ),
    closeLibrary: bind<Native<[Address]>>(libc, 'int dlclose(int64)'),
    libraryError: bind<Native<[], string | null>>(libc, 'const char *dlerror()'),
    control: bind<Native<[number, number, number], number>>(libc, 'int fcntl(int, int, long)'),
    atFinish: bind<Native<[bigint, bigint, bigint]>>(libc, 'int __cxa_atexit(int64, int64, int64)'),
    finish: bind<Native<[bigint]>>(libc, 'void __cxa_finalize(int64)'),
    clearCache: bind<Native<[bigint, bigint]>>(libgcc, 'void __clear_cache(int64, int64)'),
    addUnwindTable: bind<Native<[bigint]>>(libgcc, 'void __register_frame(int64)'),
    removeUnwindTable: bind<Native<[bigint]>>(libgcc, 'void __deregister_frame(int64)'),
    constructorType: koffi.proto('void', ['int', 'int64', 'int64']),
  };
}

let bound: ReturnType<typeof bindAll> | undefined;

export function native(): ReturnType<typeof bindAll> {
  return (bound ??= bindAll());
}
