import { Role } from '@placement/contracts';
import { parseModule } from '@placement/ir';
import { Random } from '@placement/testing';
import { compile, dumpFunctions, selectProblems } from './compile.js';
import { EACH_WAY, outputOf } from './run.test-support.js';

const DIALECTS = {
  x86_64: {
    registers: ['rax', 'rbx', 'rcx', 'rdx', 'rsi', 'rdi', 'r8', 'r10', 'r11', 'r12', 'r15'],
    spoil: (name) => `movq $-99,%${name}`,
    set: (to, number) => `movq $${number},${to}`,
    add: (to, from) => `addq ${from},${to}`,
    addMemory: (to, from) => `addq ${from},${to}`,
    sum: (to, from, number) => `leaq ${number}(${from}),${to}`,
    jumpIfOdd: (value, label) => `testq $1,${value}; jnz ${label}`,
    spare: [],
  },
  aarch64: {
    registers: ['x0', 'x1', 'x2', 'x8', 'x9', 'x10', 'x15', 'x17', 'x18', 'x19', 'x28'],
    spoil: (name) => `mov ${name}, #-99`,
    set: (to, number) => `mov ${to}, #${number}`,
    add: (to, from) => `add ${to}, ${to}, ${from}`,
    addMemory: (to, from) => `ldr x30, ${from}; add ${to}, ${to}, x30`,
    sum: (to, from, number) => `add ${to}, ${from}, #${number}`,
    jumpIfOdd: (value, label) => `tbnz ${value}, #0, ${label}`,
    spare: ['x30'],
  },
};
const LIVE = 14;

/** A statement that spoils its clobbers and writes its early outputs before it reads an input, and what it gives. */
function randomFunction(random: Random, dialect, name: string) {
  const values = Array.from({ length: LIVE }, (_, index) => 3 * index + 1);
  const free = random.shuffled(dialect.registers);
  const clobbers = free.splice(0, random.between(0, 4));
  const codes = () => (free.length > 3 && random.chance(0.3) ? `["{${free.pop()}}"]` : '["r"]');
  const outputs = Array.from({ length: random.between(0, 3) }, () => ({
    early: random.chance(0.4),
    tied: random.chance(0.5) ? random.between(0, 2) : undefined,
  }));
  const operands = [`out early ${codes()}`, ...outputs.map(({ early }) => `out ${early ? 'early ' : ''}${codes()}`)];
  const text = [`.Lonce{unique}:`, ...clobbers.map(dialect.spoil), dialect.set('{0}', 7)];
  outputs.forEach(({ early, tied }, index) => {
    if (tied !== undefined) operands.push(`in tied ${index + 1} %v${tied}`);
    if (early && tied === undefined) text.push(dialect.set(`{${index + 1}}`, 5));
    else if (early) text.push(dialect.sum(`{${index + 1}}`, `{${index + 1}}`, 100));
  });
  let total = 7;
  for (let count = random.between(0, 4); count > 0; count--) {
    const input = random.between(0, 2);
    const kind = random.pick(['register', 'register', 'constant', 'memory', 'cell']);
    text.push((kind === 'memory' || kind === 'cell' ? dialect.addMemory : dialect.add)('{0}', `{${operands.length}}`));
    if (kind === 'register') operands.push(`in ${codes()} %v${input}`);
    else if (kind === 'constant') operands.push(`in ["r", "i"] i64 ${values[input]}`);
    else operands.push(kind === 'memory' ? `in ["m"] %v${input}` : `in indirect ["m"] %cell`);
    total += kind === 'cell' ? values[5] : values[input];
  }
  const results = outputs.map(({ early, tied }, index) => {
    const output = `{${index + 1}}`;
    text.push(early || tied !== undefined ? dialect.add(output, '{0}') : dialect.sum(output, '{0}', index));
    return total + (tied === undefined ? (early ? 5 : index) : values[tied] + (early ? 100 : 0));
  });
  const jumps = random.chance(0.5);
  if (jumps) text.push(dialect.jumpIfOdd('{0}', '{label 0}'));

  const given = [total, ...results].map((value, index) => ({ name: `%r${index}`, value }));
  const kept = [
    ...given,
    ...values.map((value, index) => ({ name: `%v${index}`, value })).filter(() => random.chance(0.8)),
  ];
  const ending = (block: string, first: number) =>
    `${block}:\n%hash = copy ${first}\n${kept.map(({ name }) => `%hash = mul %hash, 3\n%hash = add %hash, ${name}\n`).join('')}return %hash`;
  const source = `function @${name}(%one: i64) -> i64 {
    var %hash: i64
    %cell = reserve 8
    ${values.map((value, index) => `%v${index} = mul %one, ${value}`).join('\n')}
    store %cell, %v5
    ${given.map(({ name }) => `${name}: i64`).join(', ')} = assembly "${text.join('\\n')}" (${operands.join(', ')}) clobbers ${JSON.stringify(['cc', ...clobbers, ...dialect.spare])}${jumps ? ' to even or [odd]' : ''}
    ${ending('even', 0)}
    ${jumps ? ending('odd', 1) : ''}
  }`;
  return { source, expected: kept.reduce((hash, { value }) => hash * 3 + value, jumps ? total % 2 : 0) };
}

test.each(EACH_WAY)('random statements keep their promises under pressure, with %j', (configuration) => {
  const random = new Random(Number(process.env.ASSEMBLY_SEED ?? 1), JSON.stringify(configuration));
  const functions = Array.from({ length: 40 }, (_, index) =>
    randomFunction(random, DIALECTS[configuration.target], `f${index}`),
  );
  const calls = functions.map((_, index) => `%got${index} = call @f${index}(1)\ncall @printf("%ld ", %got${index})`);
  const text = `${functions.map(({ source }) => source).join('\n')}\nfunction @main() -> i32 {\n${calls.join('\n')}\nreturn 0\n}`;
  expect(outputOf(text, configuration)).toBe(functions.map(({ expected }) => `${expected} `).join(''));
});

test('an early output that nothing reads competes with each clobber, so that no allocator may put it there', () => {
  const text = 'function @f() {\n%scratch: i64 = assembly volatile "" (out early ["r"]) clobbers ["rcx"]\nreturn\n}';
  const [{ machine, problem }] = selectProblems(parseModule({ file: 'a.pir', text }));
  const clobber = problem.firstOperand(1) + 1;
  expect(problem.roleOf(clobber)).toBe(Role.EarlyDef);
  expect(problem.fixedRegisterOf(1, clobber)).toBe(machine.registerNamed('rcx'));
});

describe.each([
  { target: 'x86_64', float: 'x' },
  { target: 'aarch64', float: 'w' },
])('$target', ({ target, float }) => {
  const read = (body: string) =>
    parseModule({ file: 'a.pir', text: `function @f(%a: i64, %x: f64) {\n${body}\nreturn\n}` });

  test.each(['debug', 'release'] as const)('bits cross classes and the frame under %s', (profile) => {
    const text = `function @main() -> i32 {
      %bits: i64, %real: f64 = assembly "" (out ["${float}"], out ["r"], in tied 0 f64 1.5, in tied 1 i64 0x4004000000000000)
      %byte: i8, %kept: f32 = assembly "" (out ["${float}"], out ["m"], in tied 0 i8 77, in tied 1 f32 0.25)
      %pointer: ptr = assembly "" (out ["${float}"], in tied 0 "text")
      %word: i32 = zext %byte
      %wide: f64 = fpext %kept
      call @printf("%lx %g %d %g %s", %bits, %real, %word, %wide, %pointer)
      return 0
    }`;
    expect(outputOf(text, { target, profile })).toBe('3ff8000000000000 2.5 77 0.25 text');
  });

  test("the module's assembly comes first, and may leave any section", () => {
    const text = String.raw`assembly ".macro nothing\n.endm\n.section .rodata\n.globl greeting\ngreeting: .asciz \"hello\""
      declare @greeting
      function @main() -> i32 {
        assembly volatile "nothing"
        call @puts(@greeting)
        return 0
      }`;
    expect(outputOf(text, { target })).toBe('hello\n');
  });

  test.each([
    ['assembly volatile "" (in ["Zq"] %a)', `${target} lacks the constraint \`Zq\` for the type i64`],
    ['assembly volatile "" (in ["i"] %a)', 'the constraint `i` needs a constant within its range'],
    ['assembly volatile "" () clobbers ["r99"]', `this assembly clobbers \`r99\`, which is no register of ${target}`],
    [
      'assembly volatile "{0:Y}" (in ["r"] %a)',
      "operand 0 of this assembly, which is `r`, can't be spelt with the modifier `Y`",
    ],
    ['%b: f64 = assembly "" (out ["r"]) to on or [on]\non:', "assembly that jumps can't give the type f64 by `r`"],
  ])('%j is refused at its place', (body, reason) => {
    for (const debugInfo of [false, true]) {
      expect(() => compile(read(body), { target, debugInfo })).toThrow(`a.pir:2:1: ${reason}`);
    }
  });

  test('the machine dump shows the text with its values', () => {
    const module = read(
      '%b: i64 = assembly volatile "mix {0}, {1} {{0}}\\n{label 0}" (out ["r"], in ["r"] %a) to on or [on]\non:',
    );
    expect(dumpFunctions(module, 'machine', { target })).toContain('%b = assembly "mix %b, %a {0}; edge 1"  <- %a');
  });
});

describe('a naked function', () => {
  const TEXTS = { x86_64: 'leaq {0:c}(%rdi,%rsi),%rax; ret', aarch64: 'add x0, x0, x1; add x0, x0, {0}; ret' };

  test.each(EACH_WAY.filter(({ profile }) => profile === 'debug' || profile === 'release'))(
    'has no code but its text: %j',
    (way) => {
      const text = `
        function @sum(%a: i64, %b: i64) -> i64 naked {
          assembly "${TEXTS[way.target]}" (in ["i"] 30)
          unreachable
        }
        function @main() -> i32 {
          %sum = call @sum(5, 7)
          call @printf("%ld", %sum)
          return 0
        }`;
      expect(outputOf(text, way)).toBe('42');
    },
  );

  test.each([
    ['naked', 'return', /2:1: a naked function may hold only assembly/],
    ['naked', 'assembly "" (in ["r"] 1)\nunreachable', /2:1: a naked function may hold only assembly/],
    ['naked', 'assembly "" clobbers ["rbx"]\nunreachable', /2:1: a naked function may hold only assembly/],
    ['frame_pointer always naked', 'unreachable', /1:1: .* can't have `framePointer`/],
  ])('is refused if it would need code: %s, %j', (words, body, message) => {
    const module = parseModule({ file: 'a.pir', text: `function @f() ${words} {\n${body}\n}` });
    expect(() => compile(module, { target: 'x86_64' })).toThrow(message);
  });
});
