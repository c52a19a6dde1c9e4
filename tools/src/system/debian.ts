import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { Failure, locate, runVisibly } from './commands.js';

/** Each Debian package, and a program or file that shows it is there. */
const EVIDENCE = {
  autoconf: 'autoreconf',
  automake: 'automake',
  binutils: 'ld.gold',
  'binutils-riscv64-linux-gnu': 'riscv64-linux-gnu-as',
  bzip2: 'bzip2',
  chromium: 'chromium',
  'clang-16': 'clang-16',
  'clang-19': 'clang-19',
  'clang-22': 'clang-22',
  cmake: 'cmake',
  csmith: 'csmith',
  'dpkg-dev': 'dpkg-buildflags',
  'duktape-dev': '/usr/share/duktape/duktape.c',
  'g++': 'x86_64-linux-gnu-g++',
  'g++-aarch64-linux-gnu': 'aarch64-linux-gnu-g++',
  'g++-riscv64-linux-gnu': 'riscv64-linux-gnu-g++',
  gcc: 'x86_64-linux-gnu-gcc',
  'gcc-aarch64-linux-gnu': 'aarch64-linux-gnu-gcc',
  'gcc-arm-linux-gnueabihf': 'arm-linux-gnueabihf-gcc',
  'gcc-riscv64-linux-gnu': 'riscv64-linux-gnu-gcc',
  gdb: 'gdb',
  'gdb-multiarch': 'gdb-multiarch',
  'libc6-dev': '/usr/include/stdio.h',
  'libc6-dev-arm64-cross': '/usr/aarch64-linux-gnu/include/stdio.h',
  'libc6-dev-armhf-cross': '/usr/arm-linux-gnueabihf/include/stdio.h',
  'libc6-dev-riscv64-cross': '/usr/riscv64-linux-gnu/include/stdio.h',
  'libclang-rt-22-dev': '/usr/lib/llvm-22/lib/clang/22/lib/linux/libclang_rt.ubsan_standalone-x86_64.a',
  'libcsmith-dev': '/usr/include/csmith/csmith.h',
  'libomp-22-dev': '/usr/lib/llvm-22/lib/clang/22/include/omp.h',
  'libstb-dev': '/usr/include/stb/stb_image.h',
  libtool: 'libtoolize',
  'libxxhash-dev': '/usr/include/xxhash.h',
  'llvm-16-dev': '/usr/lib/llvm-16/include/llvm/IR/Attributes.td',
  'lld-19': 'ld.lld-19',
  'llvm-19': 'llc-19',
  'llvm-19-dev': '/usr/lib/llvm-19/include/llvm/IR/Attributes.td',
  'llvm-22': 'llc-22',
  'llvm-22-dev': '/usr/lib/llvm-22/include/llvm/IR/Attributes.td',
  make: 'make',
  meson: 'meson',
  'ninja-build': 'ninja',
  'qemu-user': 'qemu-aarch64',
  'rustc-web': 'rustc',
  time: '/usr/bin/time',
  valgrind: 'valgrind',
  'xz-utils': 'xz',
  'zlib1g-dev': '/usr/include/zlib.h',
};

export type DebianPackage = keyof typeof EVIDENCE;

function isInstalled(name: DebianPackage): boolean {
  const evidence = EVIDENCE[name];
  return isAbsolute(evidence) ? existsSync(evidence) : locate(evidence) !== undefined;
}

/** Installs the missing packages as root; anyone else is told the command. */
export function requirePackages(names: readonly DebianPackage[]): void {
  const missing = [...new Set(names)].filter((name) => !isInstalled(name)).sort();
  if (missing.length === 0) return;
  const install = ['install', '--yes', '--no-install-recommends', ...missing];
  if (process.getuid?.() === 0) {
    console.log(`Installing ${missing.join(', ')}`);
    // One unreachable source fails the update, though the others may hold all that is needed.
    runVisibly(['apt-get', 'update', '-qq']);
    if (runVisibly(['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...install])) return;
  }
  throw new Failure(
    `Some tools are missing. On Debian 12, this installs them:\n\n  sudo sh -c 'apt-get update; apt-get ${install.join(' ')}'\n`,
  );
}
