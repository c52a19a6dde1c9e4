/** RISC-V's linker shortens calls, so no distance within a function is known until the program is linked. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDwarfUnit } from './unit.js';

const declared = (name, line) => ({ name, file: 0, line });
const ENDS = [
  { name: 'least', value: -(2n ** 63n) },
  { name: 'most', value: 2n ** 64n - 1n },
];
const info = {
  language: 'c11',
  producer: 'a RISC-V back end',
  directory: '/project',
  files: ['main.c'],
  types: [
    { kind: 'base', name: 'long', bytes: 8, encoding: 'signed' },
    { kind: 'enum', name: 'ends', bytes: 8, enumerators: ENDS },
  ],
  scopes: [
    { kind: 'subprogram', ...declared('_start', 1), external: true },
    { kind: 'block', parent: 0 },
    { kind: 'subprogram', ...declared('helper', 20), external: false },
  ],
  locations: [
    { file: 0, line: 2, column: 1, scope: 1 },
    { file: 0, line: 21, column: 1, scope: 2, inlinedAt: 0 },
    { file: 0, line: 4, column: 1, scope: 0 },
    { file: 0, line: 5, column: 1, scope: 1 },
  ],
  variables: [{ ...declared('moving', 2), type: 0, scope: 1 }],
  globals: ['shared', 'own'].map((name) => ({ ...declared(name, 1), type: 0, external: true, symbol: name })),
};
const LABELS = ['_start', 'at1', 'at2', 'at3', 'end'];

function assemblyOfExample() {
  const unit = createDwarfUnit(info);
  const calls = info.locations.map((place, index) => `${LABELS[index]}:\n${unit.lineDirective(place)}\tcall leaf\n`);
  const code = `\t.text\n\t.globl _start\nleaf:\tret\n${calls.join('')}end:\n`;
  const data = '\t.data\nshared:\t.quad 1\n\t.section .tdata,"awT"\n\t.quad 0, 0\nown:\t.quad 2\n';
  const ranges = [
    { from: 0, to: 2, storage: { kind: 'register', register: 10 } },
    { from: 3, to: 4, storage: { kind: 'register', register: 9 } },
  ];
  const spans = info.locations.map((_, location) => ({ from: location, location }));
  unit.addFunction({ subprogram: 0, labels: LABELS, frameBase: 2, spans, variables: [{ variable: 0, ranges }] });
  const threadLocal = { threadOffset: 'own', threadOffsetDirective: '.dtpreldword', threadOffsetBias: 0x800 };
  return (
    unit.fileDirectives() + code + data + unit.sections((label) => ({ label, ...(label === 'own' && threadLocal) }))
  );
}

const directory = mkdtempSync(join(tmpdir(), 'dwarf-'));
const run = (program, ...rest) => execFileSync(program, rest, { cwd: directory, encoding: 'utf8', stdio: 'pipe' });
afterAll(() => rmSync(directory, { recursive: true }));

test.each([
  ['--relax', 4],
  ['--no-relax', 8],
])('on RISC-V, with %s, each range and line is where its labels end up', (relaxation, bytesInCall) => {
  writeFileSync(join(directory, 'main.s'), assemblyOfExample());
  run('riscv64-linux-gnu-as', '--fatal-warnings', '-march=rv64gc', '-mrelax', 'main.s', '-o', 'main.o');
  run('riscv64-linux-gnu-ld', relaxation, 'main.o', '-o', 'program');
  const symbols = run('riscv64-linux-gnu-nm', 'program');
  const [start, at1, at2, at3, end, shared] = [...LABELS, 'shared'].map(
    (label) => new RegExp(`^(\\w+) . ${label}$`, 'm').exec(symbols)[1],
  );
  expect(parseInt(end, 16) - parseInt(start, 16)).toBe(4 * bytesInCall);

  expect(run('llvm-dwarfdump-19', '--verify', 'program')).toContain('No errors');
  const dump = run('llvm-dwarfdump-19', '--debug-info', '--debug-line', 'program').replace(/\s+/g, ' ');
  const extent = (from, to) => `DW_AT_low_pc (0x${from}) DW_AT_high_pc (0x${to})`;
  expect(dump).toContain(`[0x${start}, 0x${end}))`);
  expect(dump).toContain(`DW_TAG_subprogram ${extent(start, end)}`);
  expect(dump).toContain(`[0x${start}, 0x${at2}) [0x${at3}, 0x${end}))`);
  expect(dump).toContain(`DW_AT_call_column (1) ${extent(at1, at2)}`);
  expect(dump).toContain(`[0x${start}, 0x${at2}): DW_OP_reg10 X10 [0x${at3}, 0x${end}): DW_OP_reg9 X9`);
  expect(dump).toContain(`DW_OP_addr 0x${parseInt(shared, 16).toString(16)})`);
  for (const { name, value } of ENDS) expect(dump).toContain(`("${name}") DW_AT_const_value (${value})`);
  expect(dump).toContain(
    `DW_OP_const8u 0x${BigInt.asUintN(64, 16n - 0x800n).toString(16)}, DW_OP_plus_uconst 0x800, DW_OP_form_tls`,
  );
  [start, at1, at2, at3].forEach((address, index) =>
    expect(dump).toContain(`0x${address} ${info.locations[index].line} 1 `),
  );
});
