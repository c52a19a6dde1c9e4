import { colouring } from '@placement/colouring';
import { contrarian } from '@placement/contrarian';
import { bitsOf, isVector, laneCountOf, laneTypeOf } from '@placement/ir';
import { Random } from '@placement/testing';
import { compiled, moduleOf, runBesideClang } from './beside-clang.test-support.js';
import { neonIntrinsics } from './intrinsic-table.js';

const random = new Random(1);

function spell(type) {
  if (isVector(type)) return `<${laneCountOf(type)} x ${spell(laneTypeOf(type))}>`;
  return { f32: 'float', f64: 'double' }[type] ?? type;
}

function caseOf(name, { kind, parameters, results, count }) {
  const lines = [];
  const at = (pointer, index) => {
    lines.push(`%${pointer}${index} = getelementptr i8, ptr %${pointer}, i64 ${index * 16}`);
    return `ptr %${pointer}${index}`;
  };
  const args = parameters.map((type, index) => {
    if (type === 'ptr') return results.length === 0 ? 'ptr %out' : at('in', 8);
    if (type === 'i64' && kind.endsWith('lane')) return `i64 ${random.below(laneCountOf(parameters[0]))}`;
    if (count !== undefined && index === parameters.length - 1) {
      const given = random.pick([count.least, count.most, count.least + random.below(count.most - count.least + 1)]);
      return `${spell(type)} ${isVector(type) ? `splat (${laneTypeOf(type)} ${given})` : given}`;
    }
    lines.push(`%a${index} = load ${spell(type)}, ${at('in', index)}, align 1`);
    return `${spell(type)} %a${index}`;
  });
  const returned = results.length > 1 ? `{ ${results.map(spell).join(', ')} }` : (results.map(spell)[0] ?? 'void');
  lines.push(`${results.length === 0 ? '' : '%r = '}call ${returned} @llvm.${name}(${args.join(', ')})`);
  results.forEach((type, index) => {
    if (results.length > 1) lines.push(`%r${index} = extractvalue ${returned} %r, ${index}`);
    // Above a narrow minimum or sum, LLVM promises nothing: C's intrinsic truncates it.
    const kept =
      kind === 'across' && type === 'i32' && bitsOf(laneTypeOf(parameters[0])) * (name.includes('addlv') ? 2 : 1);
    if (kept && kept < 32) lines.push(`%n = trunc i32 %r to i${kept}`, `store i${kept} %n, ptr %out`);
    else lines.push(`store ${spell(type)} %r${results.length > 1 ? index : ''}, ${at('out', index)}, align 1`);
  });
  return {
    name,
    body: lines.join('\n'),
    declared: `declare ${returned} @llvm.${name}(${parameters.map(spell).join(', ')})`,
  };
}

const CASES = [...neonIntrinsics()].map(([name, intrinsic]) => caseOf(name, intrinsic));
const declarationsOf = (cases) => cases.map(({ declared }) => declared).join('\n');

test("each intrinsic of the table gives what clang's does", () => {
  expect(runBesideClang(CASES, colouring, declarationsOf(CASES)).differing).toEqual([]);
}, 60_000);

test('a list is brought into consecutive registers from wherever its members are', () => {
  const lists = CASES.filter(({ name }) => /\.(ld|st|tb)\w+\.v16i8/.test(name));
  expect(lists).toHaveLength(29);
  expect(runBesideClang(lists, contrarian, declarationsOf(lists)).differing).toEqual([]);
});

test.each([
  [
    'aarch64.neon.sdot.v4i32.v16i8',
    '<4 x i32>',
    '<4 x i32> %v, <16 x i8> undef, <16 x i8> undef',
    /:\d+:\d+: .*sdot.*--via llvm/,
  ],
  ['aarch64.neon.uhadd.v4i32', '<4 x i32>', '<4 x i32> %v', /uhadd.*not supported/],
  ['aarch64.neon.rshrn.v4i16', '<4 x i16>', '<4 x i32> %v, i32 17', /:\d+:\d+: .*rshrn.*a constant from 1 to 16/],
  ['aarch64.neon.vsli.v4i32', '<4 x i32>', '<4 x i32> %v, <4 x i32> %v, i32 %n', /vsli.*a constant from 0 to 31/],
])('%s is refused with %s (%s)', (name, type, args, message) => {
  const body = `%v = load <4 x i32>, ptr %in\n%n = load i32, ptr %in\n%r = call ${type} @llvm.${name}(${args})\nstore ${type} %r, ptr %out`;
  const declared = `declare ${type} @llvm.${name}(${args.replace(/ \S+(,|$)/g, '$1')})`;
  expect(() => compiled(moduleOf([{ body }], 'f', declared), colouring)).toThrow(message);
});
