import { contrarian } from '@placement/contrarian';
import { parseModule } from '@placement/ir';
import { linearScan } from '@placement/linear-scan';
import { compileModule, outputOf } from '../assemble.test-support.js';

/** Each function gives its struct back, changed. */
const FUNCTIONS = `
  type Long = struct(value: f80)
  type Quad = struct(value: f128)
  type Single = struct(value: f32)
  type Pair = struct(first: i64, second: f64)
  ${[
    ['Long', 'f80', ''],
    ['Quad', 'f128', ''],
    ['Single', 'f32', 'win64'],
  ]
    .map(
      ([name, type, convention]) => `
        function @negate${name}(%skipped: i32, %given: ptr by_value(${name})) -> ptr by_value(${name}) ${convention} {
          %value: ${type} = load %given
          %negated = fneg %value
          store %given, %negated
          return %given
        }`,
    )
    .join('')}
  function @stepPair(%given: ptr by_value(Pair)) -> ptr by_value(Pair) win64 {
    store %given, i64 7
    return %given
  }
  function @spoil(%copy: ptr stack_copy(16, 8)) -> i64 win64 {
    %first: i64 = load %copy
    store volatile %copy, i64 0
    return %first
  }
  function @twice(%pair: ptr) -> i64 {
    %once = call @spoil(%pair)
    %again = call @spoil(%pair)
    %sum = add %once, %again
    return %sum
  }`;

const MAIN = String.raw`
  #include <stdio.h>
  #define MS __attribute__((ms_abi))
  typedef struct { long double value; } Long;
  typedef struct { __float128 value; } Quad;
  typedef struct { float value; } Single;
  typedef struct { long first; double second; } Pair;
  Long negateLong(int, Long);
  Quad negateQuad(int, Quad);
  MS Single negateSingle(int, Single);
  MS Pair stepPair(Pair);
  long twice(Pair *);
  int main(void) {
    Pair pair = {4, 5}, stepped = stepPair(pair);
    printf("%Lg %g %g %ld %g %ld", negateLong(0, (Long){1}).value, (double)negateQuad(0, (Quad){2}).value,
           negateSingle(0, (Single){3}).value, stepped.first, stepped.second, twice(&pair));
  }`;

test.each([
  { allocator: contrarian, options: {} },
  { allocator: linearScan, options: { optimise: false, variablesInMemory: true } },
])('structs of wide floats, and those of win64, travel as C’s do under $allocator.name', ({ allocator, options }) => {
  const assembly = compileModule(parseModule({ file: 'test.pir', text: FUNCTIONS }), allocator, options);
  expect(outputOf({ 'functions.s': assembly, 'main.c': MAIN })).toBe('-1 -2 -3 7 5 8');
});
