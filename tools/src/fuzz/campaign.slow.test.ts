import { Random } from '../abi/random.js';
import { assemble } from '../system/toolchain.js';
import { fuzz } from './campaign.js';
import { FORMATS } from './formats.js';

describe.each(Object.entries(FORMATS))('%s', (_, format) => {
  test('each sample is valid', () => {
    expect(format.samples().filter((text) => !format.accepts(text, new Random(1)))).toEqual([]);
  });

  test('a damaged file is accepted, or is refused with its place', () => {
    const { accepted, refused, faults } = fuzz(format, 1, 300);
    expect(faults).toEqual([]);
    expect(Math.min(accepted, refused)).toBeGreaterThan(5);
  });
});

test('a crash, bad assembly and a hang are each a fault', () => {
  const faultOf = (accepts, timeout) => fuzz({ samples: () => ['a b'], accepts }, 1, 1, timeout).faults[0].description;
  expect(faultOf((text) => text.missing.field)).toContain('TypeError');
  expect(faultOf(() => assemble('movq %rax\n', 'x86_64'))).toContain('code.s:1: Error');
  expect(
    faultOf(() => {
      for (;;);
    }, 500),
  ).toContain('timed out');
});

test('an assembler that gives up is a fault, unless the object is only too large', () => {
  expect(() => assemble('.abort\n', 'x86_64')).toThrow('exited with status 1');
  for (const size of [5e6, Number.MAX_SAFE_INTEGER])
    expect(() => assemble(`.data\n.zero ${size}\n`, 'aarch64')).not.toThrow();
});
