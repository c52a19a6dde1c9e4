/** What counting must know of each target's assembly, ours or llc's. Patterns match an instruction with no comment. */
import type { LlvmTarget } from '@placement/llvm-bridge';

export interface Dialect {
  readonly comment: string;
  /** After it, the next line may run more or less often: a jump, a return, or a call, which need not return just once. */
  readonly transfer: RegExp;
  /** A copy of one register into another of its kind. */
  readonly move: RegExp;
  /** Changes memory in place. On a slot it is a reload and a spill, though llc comments on only one, and either. */
  readonly update?: RegExp;
  /** A line that is part of the next instruction. */
  readonly prefix?: RegExp;
  /** Saves and restores of callee-saved registers that llc doesn't comment on. The group is the register. */
  readonly saves?: { readonly push: RegExp; readonly pop: RegExp };
  /** Adds one to a word. It changes no register, no flag, and no memory that the function may be using. */
  increment(counter: string): string;
  /** Rewrites a line whose reach may be too short once the counters are in. */
  lengthen?(line: string, lineBefore: string): string;
  readonly assemblerFlags: readonly string[];
}

const X86_64: Dialect = {
  comment: '#',
  transfer: /^(?:notrack\s+)?(?:j|call|ret|xbegin|ud2)/,
  // `movl %eax, %eax` only clears the upper half.
  move: /^(?:(?:mov|xchg)[bwlq]\s+%([a-r]\w+|[sd]il?), %(?!\1$)(?:[a-r]\w+|[sd]il?)|v?mov(?:ap[sd]|dqa(?:32|64)?)\s+%[xyz]mm\d+, %[xyz]mm\d+|kmov[bwdq]\s+%k\d, %k\d)$/,
  update: /^(?:ad[cd]|sub|sbb|and|x?or|inc|dec|neg|not|s[ah][lr]d?|r[co][lr]|bt[crs]|xchg|xadd)[bwlq]\s.*\)$/,
  prefix: /^\t(?:data16|rex64|lock|cs)$/,
  saves: { push: /^pushq\s+%(rb[xp]|r1[2-5])$/, pop: /^popq\s+%(rb[xp]|r1[2-5])$/ },
  // The 128 bytes are the red zone.
  increment: (counter) =>
    `leaq -128(%rsp), %rsp; pushq %rax; movq ${counter}(%rip), %rax; leaq 1(%rax), %rax; ` +
    `movq %rax, ${counter}(%rip); popq %rax; leaq 128(%rsp), %rsp`,
  assemblerFlags: [],
};

const AARCH64: Dialect = {
  comment: '//',
  transfer:
    /^(?:b|bc?\.\w+|bl|bl?r(?:a[ab]z?)?|[ct]bn?z|cb[bh]?(?:eq|ne|[gl][te]|h[is]|l[os])|ret(?:a[ab])?|brk)(?:\s|$)/,
  move: /^(?:mov\s+([wx]\d+), (?!\1$)[wx]\d+|mov\s+v\d+\.(?:8|16)b, v\d+\.(?:8|16)b|fmov\s+([hsd])\d+, \2\d+)$/,
  increment: (counter) =>
    `stp x16, x17, [sp, #-16]!; adrp x16, ${counter}; ldr x17, [x16, :lo12:${counter}]; add x17, x17, #1; ` +
    `str x17, [x16, :lo12:${counter}]; ldp x16, x17, [sp], #16`,
  lengthen(line, lineBefore) {
    const bitTest = /^\ttb(n?)z\s+(\w+, #\d+), (\S+)/.exec(line);
    if (bitTest) return `\ttb${bitTest[1] ? '' : 'n'}z ${bitTest[2]}, .+8; b ${bitTest[3]}`;
    // llc packs a jump table's entries into bytes or halves where they fit. The load always follows the base's `adr`.
    if (/^\tadr\s+x\d+, \.LBB/.test(lineBefore))
      return line.replace(/^\tldr[bh]\s+(w\d+, \[x\d+, x\d+)(?:, lsl #1)?\]/, '\tldr $1, lsl #2]');
    return line.replace(/^\t\.(?:byte|hword)(?=\s+\(\.LBB\w+-\.LBB\w+\)>>2)/, '\t.word');
  },
  assemblerFlags: ['-mattr=+all'],
};

const RISCV64: Dialect = {
  comment: '#',
  transfer: /^(?:b(?:eq|ne|[lg][te])[uz]?|j|jr|jal|jalr|jump|call|tail|ret|unimp|ebreak)(?:\s|$)/,
  move: /^(?:mv|fmv\.[hsd])\s+\w+, \w+$/,
  // Another instruction names this one by its label.
  prefix: /^\.L(?:pcrel|tlsdesc)_hi\d+:/,
  increment: (counter) =>
    `addi sp, sp, -16; sd t0, 0(sp); sd t1, 8(sp); lla t0, ${counter}; ld t1, 0(t0); addi t1, t1, 1; sd t1, 0(t0); ` +
    'ld t0, 0(sp); ld t1, 8(sp); addi sp, sp, 16',
  assemblerFlags: ['-mattr=+m,+a,+f,+d,+c', '-target-abi=lp64d'],
};

export const DIALECTS: Readonly<Record<LlvmTarget, Dialect>> = { x86_64: X86_64, aarch64: AARCH64, riscv64: RISCV64 };
