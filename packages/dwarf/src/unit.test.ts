import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileOf, ObjectWriter, SectionFlag, SectionType } from '@placement/elf';
import { createDwarfUnit } from './unit.js';

const AWKWARD = 'a "b"\\\n.byte 1 # é%41';
const declared = (name, line) => ({ name, file: 0, line });
const register = (number) => ({ kind: 'register', register: number });

const info = {
  language: 'c11',
  producer: AWKWARD,
  directory: '/some where',
  files: ['main.c', `${AWKWARD}.h`],
  types: [
    { kind: 'base', name: 'int', bytes: 4, encoding: 'signed' },
    { kind: 'enum', name: 'sign', bytes: 4, type: 0, enumerators: [{ name: 'minus', value: -1n }] },
    { kind: 'array', type: 0, dimensions: [{ lowerBound: 0, count: 2 }] },
    {
      kind: 'struct',
      name: 'record',
      bytes: 16,
      members: [
        { name: 'sign', type: 1, bitOffset: 0 },
        { name: 'small', type: 0, bitOffset: 36, bits: 3 },
        { name: 'items', type: 2, bitOffset: 64 },
      ],
    },
    { kind: 'const', type: 3 },
    { kind: 'function', type: 0, parameters: [0], variadic: true },
    { kind: 'pointer', type: 5 },
    { kind: 'typedef', name: 'callback', type: 6 },
    { kind: 'array', type: 0, dimensions: [{ lowerBound: 0, countVariable: 0 }] },
  ],
  scopes: [
    { kind: 'subprogram', ...declared('main', 1), type: 5, external: true },
    { kind: 'block', parent: 0 },
    { kind: 'subprogram', ...declared('helper', 20), external: false },
  ],
  locations: [
    { file: 0, line: 2, column: 1, scope: 0 },
    { file: 0, line: 3, column: 1, scope: 1 },
    { file: 0, line: 21, column: 1, scope: 2, inlinedAt: 1 },
  ],
  variables: [
    { ...declared('count', 1), type: 0, scope: 0, parameter: 1 },
    { ...declared('half', 3), type: 2, scope: 1 },
    { ...declared('row', 3), type: 8, scope: 1 },
    { ...declared('gone', 3), type: 0, scope: 1 },
    { ...declared('x', 20), type: 0, scope: 2, parameter: 1 },
  ],
  globals: [
    { ...declared('shared', 1), type: 4, external: true, symbol: 'shared' },
    { ...declared('folded', 1), type: 0, external: false, constant: -7n },
  ],
};

function assemblyOfExample(options) {
  const unit = createDwarfUnit(info, options);
  const line = (location, options) => unit.lineDirective(info.locations[location], options);
  const code = `\t.text\n\t.globl main\nmain:\n${unit.lineDirective(info.scopes[0])}\tmov $3, %edi
.L1:\n${line(0, { prologueEnd: true })}\tmov $40, %eax\n.L2:\n${line(1)}\tmov $50, %ecx
.L3:\n${line(2)}\tnop\n.L4:\n${line(0)}\tret\n.L5:\n\t.data\nshared:\t.long -1, 0x50, 8, 9\n`;
  unit.addFunction({
    subprogram: 0,
    labels: ['main', '.L1', '.L2', '.L3', '.L4', '.L5'],
    frameBase: 7,
    spans: [0, 1, 2, 0].map((location, index) => ({ from: index + 1, location })),
    variables: [
      { variable: 0, homes: [{ storage: register(5) }] },
      { variable: 1, ranges: [{ from: 2, to: 4, storage: register(0), piece: { bitOffset: 0, bits: 32 } }] },
      { variable: 2, homes: [{ storage: { kind: 'symbolAddress', symbol: 'shared', offset: 0 }, offsets: [4] }] },
      { variable: 4, inlinedAt: 1, ranges: [{ from: 3, to: 4, storage: register(2), addend: -1 }] },
    ],
  });
  return unit.fileDirectives() + code + unit.sections();
}

const directory = mkdtempSync(join(tmpdir(), 'dwarf-'));
const run = (program, ...rest) => execFileSync(program, rest, { cwd: directory, encoding: 'utf8', stdio: 'pipe' });
afterAll(() => rmSync(directory, { recursive: true }));

function assemble(name, assembly) {
  writeFileSync(join(directory, `${name}.s`), assembly);
  run('x86_64-linux-gnu-gcc', '-c', `${name}.s`);
  expect(run('sh', '-c', `llvm-dwarfdump-19 --verify ${name}.o 2>&1`)).not.toMatch(/warning:|error:/);
  return run('llvm-dwarfdump-19', '--debug-info', '--debug-line', `${name}.o`);
}

test('the unit and its line table have version 5, and names stay text', () => {
  const dump = assemble('text', assemblyOfExample());
  expect(dump).toContain('version = 0x0005');
  expect(dump).toMatch(/version: 5\n/);
  expect(dump).toContain('prologue_end');
  expect(dump).toContain(String.raw`("a \"b\"\\\n.byte 1 # \303\251%41")`);
  expect(dump).toContain(String.raw`"a \"b\"\\\n.byte 1 # \303\251%41.h"`);
});

test('a unit of one file names it once', () => {
  const unit = createDwarfUnit({ ...info, files: ['main.c'] });
  const code = `${unit.lineDirective({ file: 0, line: 7 })}\tret\n`;
  expect(assemble('one', unit.fileDirectives() + code + unit.sections())).toMatch(/^0x0+ +7 +0 +0 /m);
});

test('a unit with no code is well formed', () => {
  const unit = createDwarfUnit(info);
  expect(assemble('data', unit.fileDirectives() + unit.sections(() => undefined))).toContain('"folded"');
});

test.each([{}, { fixedDistances: true }])(
  'with %j, gdb shows the types, scopes, inlined call and places',
  (options) => {
    assemble('program', assemblyOfExample(options));
    run('x86_64-linux-gnu-gcc', 'program.o', '-o', 'program');
    const commands = [
      'break 21',
      'run',
      'backtrace',
      'up',
      'info locals',
      'output shared',
      'output folded',
      'ptype callback',
    ];
    const output = run('gdb', '-nx', '-batch', ...commands.flatMap((command) => ['-ex', command]), './program');
    expect(output).toMatch(/#0 +helper \(x=49\) at main.c:21\n#1 +main \(count=3\) at main.c:3\n/);
    expect(output).toContain('half = {40, <optimized out>}\nrow = {80, 8, 9}\ngone = <optimized out>\n');
    expect(output).toContain('{sign = minus, small = -3, items = {8, 9}}-7type = int (*)(int, ...)');
  },
);

test('the same description gives bytes, in which names stay text', () => {
  const x86 = { machine: 62, encoder: {}, instructionAlign: 1, address: { 4: 10, 8: 1 }, distance: {} };
  const out = new ObjectWriter({ ...x86, referenceOf: () => 0, toLocal: (type) => type, settle: () => false });
  const unit = createDwarfUnit(info, { fixedDistances: true });
  unit.writeFiles(out);
  out.enter({ name: '.text', type: SectionType.Bits, flags: SectionFlag.Loaded | SectionFlag.Executable });
  for (const [index, label] of ['main', '.L1'].entries()) {
    out.label(label);
    unit.writeLine(out, { file: index, line: 7 + index }, { prologueEnd: index > 0 });
    out.bytes([0x90, 0x90]);
  }
  out.label('.Lend');
  const variables = [{ variable: 0, ranges: [{ from: 1, to: 2, storage: register(5) }] }];
  unit.addFunction({ subprogram: 0, labels: ['main', '.L1', '.Lend'], spans: [], variables });
  unit.writeSections(out);
  writeFileSync(join(directory, 'bytes.o'), fileOf(out.finish()));

  expect(run('sh', '-c', 'llvm-dwarfdump-19 --verify bytes.o 2>&1')).not.toMatch(/warning:|error:/);
  const dump = run('llvm-dwarfdump-19', '--debug-info', '--debug-line', 'bytes.o');
  expect(dump).toMatch(/^0x0+2 +8 +0 +1 .*prologue_end/m);
  expect(dump).toMatch(/\[0x0+2, 0x0+4\): DW_OP_reg5/);
  expect(dump).toContain(String.raw`"a \"b\"\\\n.byte 1 # \303\251%41.h"`);
});

test('points that are out of order or name no label are refused', () => {
  const add = (from, to) => {
    const variables = [{ variable: 0, ranges: [{ from, to, storage: register(0) }] }];
    createDwarfUnit(info).addFunction({ subprogram: 0, labels: ['f', '.Lend'], spans: [], variables });
  };
  expect(() => add(1, 0)).toThrow('at f, points 1 and 0 are not in order among 2 labels');
  expect(() => add(0, 2)).toThrow(RangeError);
});
