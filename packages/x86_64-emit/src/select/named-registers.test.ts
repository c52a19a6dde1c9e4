import { contrarian } from '@placement/contrarian';
import { assemblyOf, outputOf } from '../assemble.test-support.js';

test('a reserved register carries a value between functions, through all their pressure', () => {
  const names = Array.from({ length: 20 }, (_, index) => `%v${index}`);
  const text = `
    function @bump(%p: ptr) reserved_registers ["r15", "r11"] {
      %page = reserve 9000
      ${names.map((name) => `${name}: i64 = load volatile %p`).join('\n')}
      %old: i64 = read_register "r15"
      %new = add %old, 1
      write_register "r15", %new
      assembly volatile "addq $10,{0}" (in ["{r15}"] %new)
      ${names.map((name) => `store volatile %page, ${name}`).join('\n')}
      return
    }
    function @run(%p: ptr) -> i64 reserved_registers ["r15", "r11"] {
      %saved: i64 = read_register "r15"
      write_register "r15", i64 100
      call @bump(%p)
      call @bump(%p)
      %result: i64 = read_register "r15"
      write_register "r15", %saved
      return %result
    }`;
  const assembly = assemblyOf(text, contrarian);
  const main = '#include <stdio.h>\nlong run(long *), cell; int main(void) { printf("%ld", run(&cell)); }';
  expect(assembly).not.toMatch(/r11/);
  expect(outputOf({ 'run.s': assembly, 'main.c': main })).toBe('122');
});

test.each([
  ['reserved_registers ["rax"]', '', "can't reserve `rax`"],
  ['reserved_registers ["x18"]', '', "can't reserve `x18`"],
  ['reserved_registers ["rbx", "r10", "r11", "r12", "r13", "r14", "r15"]', '', 'the prologue needs one'],
  ['preserve_none reserved_registers ["r12"]', '', "can't travel in `r12`"],
  ['', '%held: i64 = read_register "r12"', "can't read `r12`"],
  ['', 'write_register "rbp", %x', "can't write `rbp`"],
])('%s %s is refused at its place', (header, body, reason) => {
  const compile = () => assemblyOf(`function @f(%x: i64) ${header} {\n${body}\nreturn\n}`);
  expect(compile).toThrow(/^test\.pir:\d/);
  expect(compile).toThrow(reason);
});
