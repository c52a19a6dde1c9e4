import { ALLOCATORS } from '@placement/compiler';
import { Random } from '@placement/testing';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { executable } from './executable.js';
import { interpret } from './interpret.js';
import { ACCESSES, COMPUTATIONS } from './program.js';
import { randomProgram } from './random-program.js';

const programs = Array.from({ length: 200 }, (_, seed) => randomProgram(new Random(seed)));
const expected = programs.map(interpret);

const directory = mkdtempSync(join(tmpdir(), 'arm-'));
afterAll(() => rmSync(directory, { recursive: true }));

/** By program. */
function outputsOf(assembly) {
  const file = join(directory, 'programs');
  const words = ['-static', '-Wa,--fatal-warnings', '-x', 'assembler', '-', '-o', file];
  execFileSync('arm-linux-gnueabihf-gcc', words, { input: assembly });
  return execFileSync('qemu-arm', [file], { encoding: 'utf8', timeout: 60_000 }).split('\n').slice(0, -1);
}

test.each(Object.keys(ALLOCATORS))(
  '200 programs print under qemu what the interpreter prints, once %s has allocated them',
  (name) => {
    const assembly = executable(programs, ALLOCATORS[name]);
    expect(outputsOf(assembly)).toEqual(expected);
    const entries = assembly.split(/^program\d+:$/m).slice(1);
    for (const spill of [/ str r\d+, \[sp, #8 /, /vstr s/, /vstr d/, /ldr r\d+, \[sp, #frame/]) {
      expect([spill, entries.filter((text) => spill.test(text)).length > 20]).toEqual([spill, true]);
    }
  },
);

test('the programs use each operation, and no two print the same', () => {
  const opcodes = new Set(programs.flat(3).map(({ opcode }) => opcode));
  const wanted = [...Object.keys({ ...COMPUTATIONS, ...ACCESSES }), 'addLong', 'select', 'branch', 'call'];
  expect(wanted.filter((opcode) => !opcodes.has(opcode))).toEqual([]);
  expect(new Set(expected).size).toBe(programs.length);
});

test('the output shows it when doubles are not reloaded', () => {
  const assembly = executable(programs.slice(0, 20), ALLOCATORS['linear-scan']);
  const outputs = outputsOf(assembly.replace(/^ {2}vldr d.*\n/gm, ''));
  expect(outputs.filter((output, index) => output !== expected[index]).length).toBeGreaterThan(15);
});
