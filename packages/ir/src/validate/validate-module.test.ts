import fc from 'fast-check';
import { EVERY_FORM, read } from '../every-form.test-support.js';
import type { FunctionDefinition, Module } from '../module.js';
import { symbolAddress } from '../operands.js';
import { toSsaModule } from '../ssa/ssa-module.js';
import { StepWriter } from '../ssa/step-writer.js';
import { ModuleValidator, validateModule } from './validate-module.js';

const within = (body: string) => `function @f(%c: i1, %n: i32, %x: f64, %p: ptr) {\n${body}\nreturn\n}`;

test.each([
  ['%r = add %n, i64 1', '2:1: in @f, 1 has type i64, but i32 is needed here'],
  ['%r = add %x, %x', '2:1: in @f, `add` does not work on f64'],
  ['%r = add %p, 1', '2:1: in @f, `add` does not work on ptr; use `address`'],
  ['%r = folt %n, %n', '2:1: in @f, `folt` does not work on i32'],
  ['%r: i64 = add %n, %n', '2:1: in @f, %r has type i64, but i32 is needed here'],
  ['%r: i8 = zext %n', '2:1: in @f, `zext` cannot turn i32 into i8'],
  ['%r: ptr = bitcast %n', '2:1: in @f, `bitcast` cannot turn i32 into ptr'],
  ['%r = address %p + %n', '2:1: in @f, %n has type i32, but i64 is needed here'],
  ['%r: i8 = load release %p', '2:1: in @f, a load cannot release'],
  ['%r = sqrt %n', '2:1: in @f, `sqrt` does not work on i32'],
  ['%r = reserve 8 align 3', '2:1: align is malformed: an alignment is a power of two'],
  ['%r = thread_local_address @f', '2:1: in @f, `thread_local_address` needs a thread-local symbol'],
  ['%r = copy block_address(@f, none)', '2:1: @f has no block named none'],
  ['call @f(%c, %x, %x, %p)', '2:1: in @f, %x has type f64, but i32 is needed here'],
  ['call %p(%x signext)', '2:1: in @f, parameter 1 has type f64, which cannot be passed in that way'],
  ['call %p(%x group(2, 8))', '2:1: in @f, parameter 1 starts a group'],
  ['return 1\nnext:', '2:1: in @f, the signature has 0 results, but here there is 1'],
  ['branch %n, a, a\na:', '2:1: in @f, %n has type i32, but i1 is needed here'],
  ['switch %n, [-1: a, 0xffffffff: a] else a\na:', '2:1: in @f, the case -1 stands twice'],
  ['a: jump a\nb:', '2:4: in @f, nothing may jump to the first block'],
  ['%r: i32 = add %r, 1', '2:1: in @f, %r has no value yet on some path to here'],
  ['branch %c, a, b\na: %r = copy 1\nb: %s = copy %r', '4:4: in @f, %r has no value yet'],
  ['var %v: i32\n%r = copy %v', '3:1: in @f, %v is never given a value'],
  ['e: branch %c, a, b\na:\nb: %r = phi [a: 1]', '4:4: in @f, this phi has no value for block e'],
  ['e: jump b\na: return\nb: %r = phi [e: 1, a: 1]', '4:4: in @f, block a does not lead to this phi'],
  ['e: branch %c, b, b\nb: %r = phi [e: 1, e: 1]', '3:4: in @f, this phi has two values for block e'],
  ['e: branch %c, a, b\na: %s = copy 1\nb: %r = phi [e: %s, a: %s]', '4:4: in @f, %s has no value yet'],
])('%j is refused', (body, message) => {
  expect(() => read(within(body))).toThrow(`a.pir:${message}`);
});

test.each([
  ['internal declare @d', '1:1: @d is defined elsewhere, so it cannot be internal'],
  ['common data @d = i8 1', '1:1: @d is common, so it must be writable data of zeros'],
  ['alias @a = @b\nalias @b = @a', '1:1: the alias @a leads back to itself'],
  ['alias @a = @b\ndeclare @b', '1:1: @a is an alias of something that this module does not define'],
  ['thread_local data @t = i8 0\nalias @a = @t\ndata @d = @a', '3:1: @a is thread-local'],
  ['data @d = i8 0\nconstructor @d', '1:1: @d is data'],
  ['declare @d\nconstructor @d priority 70000', '2:25: a priority is at most 65535'],
  ['data @d = block_address(@f, b)\nfunction @f() {\na: return\n}', '1:1: @f has no block named b'],
  [
    'function @f() {\na: return\n}\nfunction @g() {\nb: %r = copy block_address(@f, b)\nreturn\n}',
    '5:4: @f has no block',
  ],
  ['data @"" = i8 0', '1:1: name is malformed'],
])('%j is refused', (text, message) => {
  expect(() => read(text)).toThrow(`a.pir:${message}`);
});

test.each<[string, (all: FunctionDefinition, module: Module) => unknown]>([
  ['align is malformed', (all) => Object.assign(all.blocks[0].instructions[1], { align: '16' })],
  ['kind is malformed', (all) => Object.assign(all.blocks[0].terminator, { kind: 'goto' })],
  ['there is no local 999', (all) => Object.assign(all.blocks[0].instructions[2], { value: 999 })],
  ['there is no block 9', (all) => Object.assign(all.blocks[0].terminator, { whenTrue: 9 })],
  ['%wide is defined twice', (all) => all.blocks[0].instructions.push(all.blocks[0].instructions[2])],
  ['value is malformed', (all) => Object.assign(all.blocks[0].instructions[2], { value: 2 ** 32 })],
  ['whenTrue is malformed', (all) => Object.assign(all.blocks[0].terminator, { whenTrue: 2 ** 32 + 1 })],
  ['one local stands for two parameters', (all) => (all.parameters[1] = all.parameters[0])],
  ['two locals have the name n', (all) => all.locals.push(all.locals[0])],
  ['two blocks have the name left', (all) => (all.blocks[2].name = 'left')],
  ['@outside is defined twice', (_, module) => module.symbols.push(module.symbols[0])],
  ['@gone is neither defined', (all) => Object.assign(all.blocks[0].instructions[4], { base: symbolAddress('gone') })],
  [
    '255 is not a signed i8',
    (all) => Object.assign(all.blocks[0].instructions[7], { value: { kind: 'integer', type: 'i8', value: 255n } }),
  ],
])('objects that no text can spell are refused: %s', (message, spoil) => {
  const module = read(EVERY_FORM);
  spoil(module.symbols.at(-1) as FunctionDefinition, module);
  expect(() => validateModule(module)).toThrow(new RegExp(`^a\\.pir:\\d+:\\d+: .*${message}`));
});

test.each([
  [{ operator: 'plus' }, 'operator is malformed'],
  [{ right: { kind: 'integer', type: 'i32', value: 1 } }, 'right.value is malformed'],
  [{ right: { kind: 'integer', type: 'i32', value: 2n ** 31n } }, '2147483648 is not a signed i32'],
])('the last of many instructions is checked as the first is: case %#', (fields, message) => {
  const module = read(within(Array.from({ length: 100 }, (_, index) => `%r${index} = add %n, 1`).join('\n')));
  Object.assign((module.symbols[0] as FunctionDefinition).blocks[0].instructions[99], fields);
  expect(() => validateModule(module)).toThrow(`a.pir:101:1: ${message}`);
});

test.each([
  ['block a needs a terminator', (ssa) => ssa.remove(ssa.terminatorOf(0))],
  ['a terminator must end its block', (ssa) => new StepWriter(ssa).atEnd(0).unreachable()],
  ['the phis of a block must come first', (ssa) => ssa.moveBefore(ssa.firstStep(1), ssa.terminatorOf(1))],
  ['the case %n is no integer constant', (ssa) => ssa.setOperand(ssa.terminatorOf(0), 1, ssa.parameters[1])],
])('columns that no objects can spell are refused: %s', (message, spoil) => {
  const module = toSsaModule(read(within('a: switch %n, [1: b] else b\nb: %r = phi [a: 1]\n%s = copy %r')));
  const ssa = module.bodyOf(module.symbols[0] as FunctionDefinition);
  spoil(ssa);
  expect(() => new ModuleValidator(module).checkFunction(ssa)).toThrow(message);
});

test.each([
  ['a name for the linker', ({ symbols }) => (symbols[0].name = '')],
  ['a name for the linker', ({ symbols }) => (symbols.at(-1).section = 'a\0b')],
  ['a name for the linker', ({ symbols }) => (symbols.at(-1).group = { name: '', comdat: true })],
  ['an alignment', ({ symbols }) => (symbols.at(-1).align = 2 ** 33)],
  ['an alignment', ({ symbols }) => (symbols.at(-1).blocks[0].instructions[1].align = 2 ** 33)],
  ['an alignment', ({ symbols }) => (symbols.at(-2).signature.parameters[3].passing.align = 2 ** 33)],
  ['a priority from 0 to 65535', ({ constructors }) => (constructors[0].priority = 70000)],
])('what is out of range is refused with no check of the shape: %s, case %#', (message, spoil) => {
  const module = read(EVERY_FORM);
  spoil(module);
  const inColumns = toSsaModule(module);
  expect(() => {
    const validator = new ModuleValidator(inColumns);
    for (const symbol of module.symbols)
      if (symbol.kind === 'function') validator.checkFunction(inColumns.bodyOf(symbol));
  }).toThrow(new RegExp(`^a\\.pir:\\d+:\\d+: .*${message}`));
});

test('a name that repeats among rising numbers is found', () => {
  const module = read('function @f() {\n%v9 = copy 1\n%v10 = copy 1\n%v11 = copy 1\nreturn\n}');
  Object.assign((module.symbols[0] as FunctionDefinition).locals[2], { name: 'v10' });
  expect(() => validateModule(module)).toThrow('two locals have the name');
});

test('a use is accepted just where a search of all paths finds a def on each', () => {
  const size = 8;
  const block = fc.record({
    targets: fc.array(fc.integer({ min: 1, max: size - 1 }), { minLength: 1, maxLength: 3 }),
    assigns: fc.integer({ min: 0, max: 3 }).map((roll) => roll === 0),
  });
  const graph = fc.array(block, { minLength: size, maxLength: size });
  const verdicts = new Set();
  const property = fc.property(graph, fc.nat(size - 1), fc.nat(size - 1), fc.boolean(), (blocks, def, use, mutable) => {
    const defines = (index: number) => index === def || (mutable && blocks[index].assigns);
    const undefinedAtStart = new Set([0]);
    for (const index of undefinedAtStart) {
      if (!defines(index)) for (const target of blocks[index].targets) undefinedAtStart.add(target);
    }
    const lines = blocks.flatMap(({ targets }, index) => [
      `b${index}:`,
      index === use ? 'store %p, i32 %v' : '',
      defines(index) ? '%v = copy %n' : '',
      `indirect_jump %p, [${targets.map((target) => `b${target}`)}]`,
    ]);
    const check = () => read(within([mutable ? 'var %v: i32' : '', ...lines, 'end:'].join('\n')));
    verdicts.add(undefinedAtStart.has(use));
    if (undefinedAtStart.has(use)) expect(check).toThrow('%v has no value yet');
    else check();
  });
  fc.assert(property, { seed: 4, numRuns: 1500 });
  expect(verdicts.size).toBe(2);
});

test('a chain of 30,000 blocks needs no deep stack', () => {
  const chain = Array.from({ length: 30_000 }, (_, index) => `b${index}: branch %c, b${index + 1}, b0`);
  const module = read(within(['%v = copy 1', ...chain, 'b30000: store %p, %v'].join('\n')));
  expect(module.symbols[0]).toHaveProperty('blocks.length', 30_002);
});
