import type { Allocator } from '@placement/contracts';
import { compile } from './compile.js';
import type { Program } from './program.js';

/** The assembly of one executable that runs each program in turn, and ends the output of each with a newline. */
export function executable(programs: readonly Program[], allocator: Allocator): string {
  return `.syntax unified
.arch armv7-a
.fpu neon
.arm
.comm memory, 16, 8
.section .note.GNU-stack, "", %progbits
.text
format:
  .asciz "%08x "
  .balign 4
print:
  mov r1, r0
  adr r0, format
  b printf
.global main
.type main, %function
main:
  push {r4, lr}
${programs.map((_, index) => `  bl program${index}\n  mov r0, #10\n  bl putchar\n`).join('')}  mov r0, #0
  pop {r4, pc}
${programs.map((program, index) => compile(program, `program${index}`, allocator)).join('')}`;
}
