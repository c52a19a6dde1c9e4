import { sandbox, SUCCESS } from '../sandbox.test-support.js';

const INTEL = `__asm__(".text\\nseven: mov eax, 7\\nret");
int seven(void);
int main(void) { int x = seven(); __asm__("add %0, 2" : "+r"(x)); return x; }
`;
const CHECKSUM = '__asm__(".text\\nchecksum: crc32b w0, w0, w1\\nret");\n';

describe.each(['cc', 'cc --via llvm'])('%s', (command) => {
  test('-masm=intel holds for assembly at file level and in functions', () => {
    const { placement, run } = sandbox({ 'a.c': INTEL });
    expect(placement(`${command} -masm=intel a.c`)).toMatchObject(SUCCESS);
    expect(run('./a.out').status).toBe(9);
  });

  test('-march and -mcpu say what assembly at file level may use on AArch64', () => {
    const { placement } = sandbox({ 'a.c': CHECKSUM });
    const statusWith = (flag) => placement(`${command} --target aarch64 ${flag} -c a.c`).status;
    expect(['-march=armv8-a', '-march=armv8-a+crc', '-mcpu=cortex-a72'].map(statusWith)).toEqual([1, 0, 0]);
  });
});

test('a processor that GNU as does not know is kept from it', () => {
  const { placement } = sandbox({ 'a.c': '__asm__(".text\\nnothing: ret");\n' });
  expect(placement('cc --target aarch64 -mcpu=apple-m1 -c a.c')).toMatchObject(SUCCESS);
});
