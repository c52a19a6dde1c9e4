import { read } from '../import.test-support.js';

const PARAMETERS = 'i32 %x, ptr %p, i1 %b, <4 x i32> %v';

function functionOf(body, target = 'x86_64') {
  const text = `target triple = "${target}-linux-gnu"\n@g = global i8 0\ndefine void @f(${PARAMETERS}) {\n${body}\nret void\n}`;
  return read(text).symbols[1];
}

/** The statement, the types that it takes and gives, and the kinds of the steps after it. */
function statementOf(line, target) {
  const { blocks, locals } = functionOf(line, target);
  const { instructions } = blocks[0];
  const index = instructions.findIndex(({ kind }) => kind === 'assembly');
  const { code, results, arguments: inputs } = instructions[index];
  const typeOf = (operand) => operand.type ?? locals[operand].type;
  const after = instructions.slice(index + 1).map(({ kind }) => kind);
  return { ...code, inputs, takes: inputs.map(typeOf), gives: results.map(typeOf), after };
}

const operand = (index, modifier = '') => ({ kind: 'operand', index, modifier });

test.each([
  ['', 'add $$1, ${0:k}; $0', ['add $1, ', operand(0, 'k'), '; ', operand(0)]],
  ['', 'L${:uid}: ${:private}x ${:comment}', ['L', { kind: 'unique' }, ': .Lx #']],
  ['', 'a$(t $0$|i$)b {z} $|', ['at ', operand(0), 'b {z} |']],
  ['inteldialect', 'a$(t $0$|i$)b', ['aib']],
])('%s "%s" falls into pieces', (keyword, template, pieces) => {
  expect(statementOf(`call void asm ${keyword} "${template}", "r"(i32 %x)`).pieces).toEqual(pieces);
});

test('constraints become directions, codes, ties and clobbers', () => {
  const constraints = '=&r,={@ccz},=*m,%^YzN{dx},0,~{dirflag},~{fpsr},~{flags},~{rbx},~{memory}';
  const line = `%r = call { i32, i8 } asm sideeffect alignstack "t", "${constraints}"(ptr elementtype(i8) %p, i32 1, i32 %x)`;
  const { operands, clobbers, volatile, alignStack } = statementOf(line);
  expect(operands).toEqual([
    { direction: 'out', codes: ['r'], early: true },
    { direction: 'out', codes: ['{@ccz}'] },
    { direction: 'out', codes: ['m'], indirect: true },
    { direction: 'in', codes: ['Yz', 'N', '{dx}'] },
    { direction: 'in', codes: [], tie: 0 },
  ]);
  expect([clobbers, volatile, alignStack]).toEqual([['cc', 'rbx', 'memory'], true, true]);
});

test.each([
  ['x86_64', '=*rm', [{ direction: 'out', codes: ['m'], indirect: true }], []],
  ['x86_64', '=*Q', [{ direction: 'out', codes: ['Q'] }], ['store']],
  ['aarch64', '=*Q', [{ direction: 'out', codes: ['Q'], indirect: true }], []],
  ['aarch64', '=*@3Ump', [{ direction: 'out', codes: ['Ump'], indirect: true }], []],
])('on %s, the output %s stays in memory only if it may', (target, constraint, operands, after) => {
  const line = `call void asm "t", "${constraint}"(ptr elementtype({ i16, i16 }) %p)`;
  expect(statementOf(line, target)).toMatchObject({ operands, after });
});

test('an indirect output that has a tied input becomes a result, which keeps its codes', () => {
  expect(statementOf('call void asm "t", "=*imr,0"(ptr elementtype(i32) %p, i32 %x)')).toMatchObject({
    operands: [{ codes: ['i', 'm', 'r'] }, { tie: 0 }],
    gives: ['i32'],
    after: ['store'],
  });
});

test('the first alternative that can be met is taken', () => {
  const codesFor = (value) =>
    statementOf(`%r = call i32 asm "t", "=a|b,i|r"(i32 ${value})`).operands.flatMap(({ codes }) => codes);
  expect([codesFor('3'), codesFor('%x')]).toEqual([
    ['a', 'i'],
    ['b', 'r'],
  ]);
});

test('each operand gets a type that fits one register, and a pair counts as two', () => {
  const line = '%r = call { i128, i24 } asm "$1 $2", "=A,=r,x,r,0"(<4 x i32> %v, i1 %b, i128 5)';
  expect(statementOf(line)).toMatchObject({
    pieces: [operand(2), ' ', operand(3)],
    operands: [{ codes: ['{ax}'] }, { codes: ['{dx}'] }, {}, {}, {}, { tie: 0 }, { tie: 1 }],
    gives: ['i64', 'i64', 'i32'],
    takes: ['f128', 'i8', 'i64', 'i64'],
  });
});

test('an address that is cast to an integer is still a constant', () => {
  expect(statementOf('call void asm "t", "i"(i64 ptrtoint (ptr @g to i64))').inputs).toMatchObject([{ symbol: 'g' }]);
});

test.each(['"", "~{rbx}"()', '"", "{r12}"(i32 %x)'])('empty assembly that names a register stays: %s', (rest) => {
  expect(statementOf(`call void asm sideeffect ${rest}`).pieces).toEqual([]);
});

test('a jump names its labels after its operands, and stores an output on each edge', () => {
  const { blocks } = functionOf(`callbr void asm "jz \${2:l}", "=*r,r,!i"(ptr elementtype(i32) %p, i32 %x)
      to label %next [label %join]
    next:
      br label %join
    join:
      %which = phi i8 [ 1, %0 ], [ 2, %next ]`);
  const { code, next, targets } = blocks[0].terminator;
  expect(code.pieces).toEqual(['jz ', { kind: 'label', index: 0, modifier: 'l' }]);
  expect([next, ...targets].map((edge) => blocks[edge].instructions[0].kind)).toEqual(['store', 'store']);
  expect(blocks.at(-1).phis[0].blocks[0]).toBe(targets[0]);
});

test.each([
  ['call void asm "$1", "r"(i32 %x)', '`$1` in this assembly names no operand'],
  ['call void asm "$x", ""()', '`$` in this assembly names no operand'],
  ['call void asm "$(a", ""()', 'a `$(` in this assembly is never closed'],
  ['call void asm "t", "{ax"(i32 %x)', 'the constraint `{ax` is malformed'],
  ['call void asm "t", "r,r"(i32 %x)', 'the constraints do not match the operands and results'],
  ['call void asm "t", "!i"()', 'the constraints do not match the labels'],
  ['call void asm "t", "r,0"(i32 %x, i32 %x)', 'operand 1 cannot be tied to operand 0'],
  ['call void asm "t", "*m"(ptr %p)', 'operand 0 is indirect, so it must be a ptr with an `elementtype`'],
  ['call void asm "t", "r"(i128 1)', 'an operand of type i128 is not supported under the constraint `r`'],
  ['call void asm "t", "x"(<8 x float> poison)', 'an operand of type <8 x float> is not supported'],
  ['invoke void asm unwind "t", ""() to label %a unwind label %a', 'catching an exception from assembly'],
])('%s is refused with its place', (line, message) => {
  expect(() => functionOf(line)).toThrow(`a.ll:4:1: ${message}`);
});

test('on AArch64, a function that has assembly keeps the features that the assembler must know of', () => {
  const featuresWith = (line) =>
    read(`target triple = "aarch64-linux-gnu"
      define void @f() "target-features"="+crc,+neon,-lse,+v8.1a" {\n${line}\nret void\n}`).symbols[0].features;
  expect([featuresWith('call void asm "nop", ""()'), featuresWith('')]).toEqual([['crc', 'v8.1a'], undefined]);
});

test("the lines of a module's assembly stay together", () => {
  const { assembly } = read('module asm ".intel_syntax"\nmodule asm ""\nmodule asm "\\09.ascii \\22é\\22"');
  expect(assembly).toEqual(['.intel_syntax noprefix\n\n\t.ascii "é"']);
});
