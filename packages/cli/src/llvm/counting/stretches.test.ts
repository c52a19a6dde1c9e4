import { DIALECTS } from '../../lab/running/dialects.js';
import { readCode, tallyFunctions } from './stretches.js';

/** A line that is no label gets llc's tab. */
function codeOf(target, body) {
  const { comment } = DIALECTS[target];
  const lines = body.map((line) => (/^\.L|^# %bb/.test(line) ? line : `\t${line}`));
  const text = [`\t.globl\tf ${comment} -- Begin function fé`, 'f:', ...lines, `  ${comment} -- End function`, '\tnop'];
  return readCode(Buffer.from(text.join('\n')), DIALECTS[target]);
}

test.each([
  ['x86_64', 'spills', ['pushq\t%rbx', 'movq\t%rax, 8(%rsp)  # 8-byte Spill', 'sete\t4(%rsp)  # 1-byte Folded Spill']],
  ['x86_64', 'reloads', ['popq\t%r12', 'addq\t8(%rsp), %rax  # 8-byte Folded Reload']],
  [
    'x86_64',
    'moves',
    ['movl\t%edi, %r8d', 'movb\t%sil, %al', 'movq\t%r10, %r11', 'vmovaps\t%ymm1, %ymm0', 'movdqa\t%xmm1, %xmm0'],
  ],
  [
    'x86_64',
    undefined,
    ['movl\t%eax, %eax', 'movq\t%xmm0, %rax', 'movzbl\t%al, %ecx', 'pushq\t%rax', 'movq\t(%rdi), %rax'],
  ],
  ['aarch64', 'spills', ['stp\tx29, x30, [sp, #-16]!  // 16-byte Folded Spill']],
  ['aarch64', 'moves', ['mov\tw8, w0', 'mov\tv0.16b, v1.16b', 'fmov\td0, d8']],
  ['aarch64', undefined, ['mov\tw8, wzr', 'mov\tx29, sp', 'mov\tw8, #1  // =0x1', 'fmov\td0, x1', 'mov\tw8, w8']],
  ['riscv64', 'reloads', ['fld\tfs0, 16(sp)  # 8-byte Folded Reload']],
  ['riscv64', 'moves', ['mv\ts0, a1', 'fmv.d\tfa0, fs0']],
  ['riscv64', undefined, ['li\ta0, 1', 'fmv.d.x\tfs0, zero']],
])('on %s these are %s', (target, kind, body) => {
  const none = { instructions: body.length, spills: 0, reloads: 0, moves: 0 };
  expect(tallyFunctions(codeOf(target, body), () => 1).get('fé')).toEqual(
    kind ? { ...none, [kind]: body.length } : none,
  );
});

test('an update in a slot is a reload and a spill, whichever llc calls it', () => {
  const body = ['incl\t4(%rsp)  # 4-byte Folded Spill', 'addq\t%rax, 8(%rsp)  # 8-byte Folded Reload', 'incl\t(%rdi)'];
  expect(codeOf('x86_64', body).stretches).toMatchObject([{ instructions: 3, spills: 2, reloads: 2 }]);
});

test('a later push of a saved register passes an argument', () => {
  expect(codeOf('x86_64', ['pushq\t%rbx', 'pushq\t%rbx']).stretches).toMatchObject([{ instructions: 2, spills: 1 }]);
});

test('a stretch ends at a call or a label, keeps its prefixes, and leaves inline assembly out', () => {
  const body = [
    ...['data16', 'leaq\tt@TLSGD(%rip), %rdi', 'rex64', 'callq\t__tls_get_addr@PLT', 'incl\t%eax'],
    ...['.LBB0_1:  # =>This Inner Loop Header: Depth=1', 'decl\t%eax'],
    ...['#APP', '.Ltmp0:', 'pause', '#NO_APP', 'jne\t.LBB0_1', '# %bb.2:', 'retq'],
  ];
  const shapes = codeOf('x86_64', body).stretches.map((each) => `${each.instructions} from ${each.firstLine - 2}`);
  expect(shapes).toEqual(['2 from 0', '1 from 4', '1 from 6', '1 from 11', '1 from 13']);
});
