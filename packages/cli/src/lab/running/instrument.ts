/** Puts counters into finished code, so that counting changes nothing that a compiler decides. */
import type { Dialect } from './dialects.js';

/** The program gets the file for its counts after its standard streams. */
const COUNTS_DESCRIPTOR = 3;
const WORD = 8;
const LARGEST_PAGE = 65_536;

/**
 * Maps that file over the counters before the program starts, so that they outlast any kind of exit. The first word is
 * no counter: it is set if the program has run beside itself, where increments could be lost.
 */
export const RUNTIME = `
#include <pthread.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

extern char __placement_counts[], __placement_counts_end[];

static void note_concurrency(void) { __placement_counts[0] = 1; }

__attribute__((destructor)) static void note_threads(void) {
  if (!__libc_single_threaded) note_concurrency();
}

static void share_counts(void) {
  long size = __placement_counts_end - __placement_counts, file = ${COUNTS_DESCRIPTOR};
  if (syscall(SYS_write, file, __placement_counts, size) != size ||
      syscall(SYS_mmap, __placement_counts, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0L) == -1)
    syscall(SYS_ftruncate, file, 0L);
  syscall(SYS_close, file);
  pthread_atfork(note_concurrency, 0, 0);
}

__attribute__((used, section(".preinit_array"))) static void (*const at_start)(void) = share_counts;
`;

export function instrument(lines: readonly string[], counted: readonly number[], dialect: Dialect): Buffer {
  const text = lines.map((line, index) => dialect.lengthen?.(line, lines[index - 1] ?? '') ?? line);
  counted.forEach((line, index) => {
    text[line] = `\t${dialect.increment(`__placement_counts+${(index + 1) * WORD}`)}\n${text[line]}`;
  });
  text.push(
    '.section .bss.placement_counts,"aw",@nobits',
    '.globl __placement_counts, __placement_counts_end',
    '.hidden __placement_counts, __placement_counts_end',
    `.balign ${LARGEST_PAGE}`,
    `__placement_counts: .zero ${(counted.length + 1) * WORD}`,
    `.balign ${LARGEST_PAGE}`,
    '__placement_counts_end:\n',
  );
  return Buffer.from(text.join('\n'), 'latin1');
}

/** How often each counter was passed, or else why that isn't known. */
export function readCounts(counters: number, file: Buffer): number[] | string {
  if (file.length === 0) return 'the program did not start, or could not map its counters';
  if (file[0] !== 0) return 'the program started a thread or forked, so its counts would not be exact';
  return Array.from({ length: counters }, (_, index) => Number(file.readBigUInt64LE((index + 1) * WORD)));
}
