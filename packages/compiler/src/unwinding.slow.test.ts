import { withSections } from '@placement/assembly';
import { parseModule } from '@placement/ir';
import { Random } from '@placement/testing';
import { deserialize, serialize } from 'node:v8';
import { createBatchCompiler } from './batch-compiler.js';
import { compileInParallel } from './compile-in-parallel.js';
import { compile } from './compile.js';
import { EACH_WAY, outputOf, outputOfAssembly } from './run.test-support.js';

const RUNTIME = ['-l:libstdc++.so.6', '-shared-libgcc'];
const PERSONALITY = 'personality @__gxx_personality_v0';
/** Enough that an id takes two bytes in the table. Each is a class with no base, as the C++ ABI lays that out. */
const TYPES = Array.from({ length: 140 }, (_, index) => `@type${index}`);
const SUPPORT = `declare @_ZTVN10__cxxabiv117__class_type_infoE
  declare @__gxx_personality_v0
  ${TYPES.map((type, index) => `constant @name${index} = "T${index}\\00"\nconstant ${type} = @_ZTVN10__cxxabiv117__class_type_infoE + 16, @name${index}`).join('\n')}
  function @perhaps(%type: ptr, %result: i64) -> i64 {
    %none = eq %type, null
    branch %none, fine, throw
  fine:
    return %result
  throw:
    %thrown: ptr = call @__cxa_allocate_exception(i64 8)
    call @__cxa_throw(%thrown, %type, ptr null)
    unreachable
  }`;

/** Values change between calls, and one shared pad reads them all. Gives what it returns if the call `thrower` throws. */
function randomFunction(random: Random, name: string) {
  const values = Array.from({ length: random.between(1, 20) }, (_, index) => index + 1);
  const names = values.map((_, index) => `%v${index}`);
  const lines = names.map((name, index) => `var ${name}: i64\n${name} = add %thrower, ${values[index]}`);
  const calls = random.between(1, 5);
  const thrower = random.between(0, calls);
  const state = values.map((value) => value + thrower);
  const caught = random.shuffled(TYPES).slice(0, random.pick([1, 3, 100]));
  const taken = random.between(0, caught.length - 1);
  for (let call = 0; call < calls; call++) {
    const [to, from] = [random.between(0, values.length - 1), random.between(0, values.length - 1)];
    lines.push(
      `%is${call} = eq %thrower, ${call}\n%type${call} = select %is${call}, ptr ${caught[taken]}, null`,
      `%next${call} = add ${names[from]}, 100`,
      `${names[to]} = invoke @perhaps(%type${call}, %next${call}) to on${call} unwind pad\non${call}:`,
    );
    if (call < thrower) state[to] = state[from] + 100;
    if (random.chance(0.3)) lines.push('call @getpid()');
  }
  const source = `function @${name}(%thrower: i64) -> i64 ${PERSONALITY} {
    var %hash: i64
    ${lines.join('\n')}
    %hash = copy 0
    jump done
  pad:
    %exception, %selector = landing_pad ${random.chance(0.5) ? 'cleanup, ' : ''}${caught.map((type) => `catch ${type}`).join(', ')}
    call @__cxa_begin_catch(%exception)
    call @__cxa_end_catch()
    %id = type_id ${caught[taken]}
    %right = eq %selector, %id
    %hash = select %right, i64 1, i64 2
  done:
    ${names.map((name) => `%hash = mul %hash, 3\n%hash = add %hash, ${name}`).join('\n')}
    return %hash
  }`;
  const call = `%${name} = call @${name}(${thrower})\ncall @printf("%ld ", %${name})`;
  return { source, call, expected: state.reduce((hash, value) => hash * 3 + value, thrower < calls ? 1 : 0) };
}

function randomProgram(seed: string, count: number) {
  const random = new Random(Number(process.env.UNWINDING_SEED ?? 1), seed);
  const functions = Array.from({ length: count }, (_, index) => randomFunction(random, `f${index}`));
  const main = `function @main() -> i32 {\n${functions.map(({ call }) => call).join('\n')}\nreturn 0\n}`;
  const text = [SUPPORT, ...functions.map(({ source }) => source), main].join('\n');
  return { text, expected: functions.map(({ expected }) => `${expected} `).join('') };
}

test.each(EACH_WAY)('a landing pad finds the values as they were at the call that threw, with %j', (configuration) => {
  const { text, expected } = randomProgram(JSON.stringify(configuration), 15);
  expect(outputOf(text, configuration, RUNTIME)).toBe(expected);
});

const LAYERS = `${SUPPORT}
  function @cleans() ${PERSONALITY} {
    %r = invoke @perhaps(@type1, 0) to fine unwind pad
  pad:
    %exception, %selector = landing_pad cleanup, catch @type2
    call @printf("cleanup %d, ", %selector)
    resume %exception
  fine:
    return
  }
  function @passes() ${PERSONALITY} {
    invoke @getpid() to on unwind pad
  on:
    call @cleans()
    invoke @getpid() to fine unwind pad
  pad:
    landing_pad catch null
    call @printf("wrong, ")
  fine:
    return
  }
  function @allows() ${PERSONALITY} {
    invoke @passes() to fine unwind pad
  pad:
    landing_pad filter [@type0, @type1]
    call @printf("wrong, ")
  fine:
    return
  }
  function @unused() ${PERSONALITY} {
    invoke @missing() to fine unwind pad
  pad:
    landing_pad catch @alsoMissing
  fine:
    return
  }
  declare @alsoMissing
  function @main() -> i32 ${PERSONALITY} {
    invoke @getpid() to first unwind other
  first:
    invoke @allows() to fine unwind filtered
  other:
    landing_pad filter [${TYPES.join(', ')}]
    return 1
  filtered:
    %exception, %selector = landing_pad filter [@type2]
    %negative = slt %selector, 0
    %word: i32 = zext %negative
    call @printf("filter %d, ", %word)
    %again = invoke @perhaps(@type3, 0) to fine unwind any
  any:
    landing_pad catch @type1, catch null
    call @printf("any")
  fine:
    return 0
  }`;

describe.each(['x86_64', 'aarch64'])('%s', (target) => {
  test('cleanups, filters and plain calls; the linker drops an unused function with its table', () => {
    const module = withSections(parseModule({ file: 'a.pir', text: LAYERS }), { forEachFunction: true });
    const { assembly } = compile(module, { target, debugInfo: true });
    expect(outputOfAssembly(assembly, target, ['-Wl,--gc-sections,-z,text', ...RUNTIME])).toBe(
      'cleanup 0, filter 1, any',
    );
  });

  test.each(['__gxx_personality_v0', 'own'])('gold keeps the way to the personality routine %s', (name) => {
    const text = `
      declare @_ZTIl
      internal function @own(%a: i32, %b: i32, %c: i64, %d: ptr, %e: ptr) -> i32 {
        %verdict: i32 = call @__gxx_personality_v0(%a, %b, %c, %d, %e)
        return %verdict
      }
      function @main() -> i32 personality @${name} {
        %object: ptr = call @__cxa_allocate_exception(8)
        invoke @__cxa_throw(%object, @_ZTIl, null) to done unwind pad
      pad:
        landing_pad catch null
        call @printf("caught")
      done:
        return 0
      }`;
    const module = withSections(parseModule({ file: 'a.pir', text }), { forEachFunction: true });
    const words = ['-fuse-ld=gold', '-Wl,--gc-sections', '-lstdc++'];
    expect(outputOfAssembly(compile(module, { target }).assembly, target, words)).toBe('caught');
  });

  test('a worker gives the same tables', async () => {
    const { text } = randomProgram('threads', 40);
    const read = () => parseModule({ file: 'a.pir', text });
    const compileBatch = createBatchCompiler(read(), { target });
    const worker = jest.fn((batch) => Promise.resolve(deserialize(serialize(compileBatch(batch)))));
    const { assembly } = await compileInParallel(read(), { target }, { count: 1, compile: worker });
    expect(worker).toHaveBeenCalled();
    expect(assembly).toBe(compile(read(), { target }).assembly);
  });
});
