import { editsInRemarks, frameOf, savesIn, stackTakenBy } from './static-code.js';

test.each([
  ['push   %r12', 8],
  ['sub    $0x28,%rsp', 40],
  ['sub    $0x28,%rax', 0],
  ['stp\tx29, x30, [sp, #-96]!', 96],
  ['stp\tx29, x30, [sp, #16]', 0],
  ['sub\tsp, sp, #0x2, lsl #12', 8192],
])('%s takes %d bytes of stack', (instruction, bytes) => {
  expect(stackTakenBy(instruction)).toBe(bytes);
});

const PROBE = 'ldr\txzr, [sp];sub\tsp, sp, #0x1, lsl #12;cmp\tsp, x16';

test.each([
  ['lea    -0xc000(%rsp),%r11;sub    $0x1000,%rsp;cmpb   $0x0,(%rsp);sub    $0x358,%rsp', 0xc358],
  [`sub\tx16, sp, #0xc, lsl #12;sub\tx16, x16, #0x350;${PROBE}`, 0xc350],
  [`mov\tx16, #0xf080  \t// #61568;movk\tx16, #0x2fa, lsl #16;sub\tx16, sp, x16;${PROBE}`, 0x2faf080],
])('a frame that is probed counts whole: %s', (code, bytes) => {
  expect(frameOf(code.split(';'))).toBe(bytes);
});

test("sums the spills and reloads of llc's functions, and not those of their loops", () => {
  const remark = (name, ...counts) => `--- !Missed\nName:    ${name}\nArgs:\n  - ${counts.join('\n  - ')}\n...\n`;
  const remarks = [
    remark('LoopSpillReloadCopies', "NumSpills:   '5'"),
    remark('SpillReloadCopies', "NumSpills:   '12'", "NumReloads:  '30'", "NumFoldedReloads: '7'"),
    remark('SpillReloadCopies', "NumReloads:  '4'"),
  ];
  expect(editsInRemarks(remarks.join(''))).toEqual({ spills: 12, reloads: 34 });
});

test('a register that a function saves counts once, and the return address and the frame record not at all', () => {
  const entry = (kind, ...registers) =>
    `00000018 00000014 ${kind}\n${registers.map((register) => `  DW_CFA_offset: ${register} at cfa-16\n`).join('')}`;
  const listing = [
    entry('CIE', 'r16 (rip)'),
    entry('FDE cie=0', 'r3 (rbx)', 'r14 (r14)', 'r3 (rbx)'),
    entry('FDE cie=0', 'r29 (x29)', 'r30 (x30)', 'r19 (x19)'),
  ];
  expect(savesIn(listing.join('\n'))).toBe(3);
});
