import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compileToObject } from '@placement/compiler';
import { parseModule } from '@placement/ir';
import { forThisProcess } from '../unit.js';
import { Linker } from './linker.js';

/** Further from the loader's libc than any instruction reaches. */
const BASE = 0x20_0000_0000n;
const LOADER = `
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
void *kept[] = {fprintf};
int main(int count, char **words) {
  char *image = mmap((void *)${BASE}, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  fread(image, 1, 1 << 20, stdin);
  mprotect(image, atoi(words[2]), PROT_READ | PROT_EXEC);
  ((void (*)(void))(image + atoi(words[1])))();
}`;
const FIRST = `
declare @stdout
declare @fprintf(ptr, ptr, ...) -> i32
data @padding = zeros 20000
data @byte = i8 1
data @half = i16 20
data @word = i32 300
data @pointer = @show
function @entry() {
  %a: i8 = load @byte
  %b: i16 = load @half
  %c: i32 = load @word
  %x: i32 = zext %a
  %y: i32 = zext %b
  %f: ptr = load @pointer
  call %f(%x, f64 0.5)
  call @show(%y, f64 1.1)
  call @other(%c)
  return
}
function @show(%n: i32, %real: f64) {
  %stream: ptr = load @stdout
  call @fprintf(%stream, "%d %g,", %n, %real)
  return
}`;
const SECOND = 'function @other(%n: i32) {\n call @show(%n, f64 2.2)\n return\n}';

test('an image for AArch64 runs, with its stubs, its table and its relocations', () => {
  const folder = mkdtempSync(join(tmpdir(), 'placement-'));
  const run = (command, words, input?) => execFileSync(command, words, { cwd: folder, encoding: 'utf8', input });
  try {
    writeFileSync(join(folder, 'loader.c'), LOADER);
    run('aarch64-linux-gnu-gcc', ['-w', '-static', 'loader.c', '-o', 'loader']);
    const symbols = run('aarch64-linux-gnu-nm', ['loader']);
    const units = [FIRST, SECOND].map((text) => {
      const module = forThisProcess(parseModule({ file: 'a.pir', text }));
      return { module, object: compileToObject(module, { target: 'aarch64' }).object };
    });
    const linker = new Linker(units, 4096);
    const image = linker.link(BASE, (name) => BigInt(`0x${RegExp(`^(\\w+) . ${name}$`, 'm').exec(symbols)[1]}`));
    const words = [linker.offsetOf(linker.definitions.get('entry')), linker.layout.ends[0]].map(String);
    expect(run('qemu-aarch64', ['loader', ...words], image)).toBe('1 0.5,20 1.1,300 2.2,');
  } finally {
    rmSync(folder, { recursive: true });
  }
});
