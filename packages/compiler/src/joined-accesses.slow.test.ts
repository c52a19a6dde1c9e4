import { parseModule } from '@placement/ir';
import { Random } from '@placement/testing';
import { compile } from './compile.js';
import { outputOf } from './run.test-support.js';

const SIZE = 24;

/** Stores by two pointers that may alias, and words put together from bytes, some of them across a store. */
function randomFunction(random: Random, name: string, bytes: Uint8Array) {
  const view = new DataView(bytes.buffer);
  const lines: string[] = [];
  let count = 0;
  let hash = 0n;
  const local = (text: string, type = '') => (lines.push(`%t${++count}${type} = ${text}`), `%t${count}`);
  const at = (offset: number) =>
    random.chance(0.1) ? local(`address %q + ${offset - 1}`) : local(`address %p + ${offset}`);
  const store = (offset: number, size: number) => {
    const value = random.pick([0, 0, 1, 0x7f, 0x80, -1, random.below(2 ** 15)]) % 2 ** (8 * size - 1);
    lines.push(`store ${at(offset)}, i${8 * size} ${value}`);
    for (let byte = 0; byte < size; byte++) bytes[offset + byte] = value >> (8 * byte);
  };
  const note = (value: string, known: bigint) => {
    lines.push('%hash = mul %hash, 31', `%hash = add %hash, ${value}`);
    hash = BigInt.asIntN(64, hash * 31n + known);
  };
  for (let round = 0; round < 6; round++) {
    const start = random.below(SIZE - 12);
    const run: [number, number][] = [];
    for (let end = start, size = 1; end < start + 8; end += size) run.push([end, (size = random.pick([1, 1, 2, 4]))]);
    for (const [offset, size] of random.shuffled(run)) store(random.chance(0.1) ? start : offset, size);
    const [first, length, isBig] = [random.below(SIZE - 9), random.pick([2, 3, 4, 8]), random.chance(0.5)];
    let [word, known] = ['', 0n];
    for (let byte = 0; byte < length; byte++) {
      if (random.chance(0.04)) store(first + random.below(length), 1);
      const offset = first + (random.chance(0.03) ? length : byte);
      const places = 8 * (isBig ? length - 1 - byte : byte);
      const part = local(`shl ${local(`zext ${local(`load ${at(offset)}`, ': i8')}`, ': i64')}, ${places}`);
      word = byte === 0 ? part : local(`or ${word}, ${part}`);
      known |= BigInt(bytes[offset]) << BigInt(places);
    }
    note(word, known);
    const [loaded, signed] = [local(`load ${at(first)}`, ': i32'), BigInt(view.getInt32(first, true))];
    store(first + 3, 1);
    note(local(`zext ${loaded}`, ': i64'), BigInt.asUintN(32, signed));
    note(local(`sext ${loaded}`, ': i64'), signed);
  }
  const body = ['var %hash: i64', '%hash = copy 0', ...lines, 'return %hash'].join('\n');
  return { source: `function @${name}(%p: ptr, %q: ptr) -> i64 {\n${body}\n}`, hash };
}

describe.each(['x86_64', 'aarch64'] as const)('%s', (target) => {
  test('random runs of narrow accesses give what they would one by one', () => {
    const random = new Random(19);
    const bytes = new Uint8Array(SIZE);
    const functions = Array.from({ length: 25 }, (_, index) => randomFunction(random, `f${index}`, bytes));
    const calls = functions.map(
      (_, index) => `%r${index} = call @f${index}(@bytes, @bytes + 1)\ncall @printf(@format, %r${index})`,
    );
    const text = `declare @printf(ptr, ...) -> i32\nconstant @format = "%ld\\n\\00"\ndata @bytes = zeros ${SIZE}
      ${functions.map(({ source }) => source).join('\n')}
      function @main() -> i32 {\n${calls.join('\n')}\nreturn 0\n}`;
    expect(outputOf(text, { target, profile: 'release' })).toBe(functions.map(({ hash }) => `${hash}\n`).join(''));
  });

  const accessesOf = (body: string) => {
    const text = `function @f(%p: ptr) -> i32 {\n%q = address %p + 1\n${body.replaceAll('; ', '\n')}\n}`;
    return compile(parseModule({ file: 'test.pir', text }), { target }).assembly.match(/\(%rdi\)|\[x0/g)?.length;
  };

  test('two bytes are loaded or stored at once, unless they are volatile', () => {
    const word = '%x: i32 = zext %a; %y: i32 = zext %b; %z = shl %x, 8; %w = or %z, %y; return %w';
    expect(accessesOf(`%a: i8 = load %p; %b: i8 = load %q; ${word}`)).toBe(1);
    expect(accessesOf(`%a: i8 = load volatile %p; %b: i8 = load %q; ${word}`)).toBe(2);
    expect(accessesOf('store %q, i8 1; store %p, i8 2; return 0')).toBe(1);
    expect(accessesOf('store volatile %q, i8 1; store %p, i8 2; return 0')).toBe(2);
  });
});
