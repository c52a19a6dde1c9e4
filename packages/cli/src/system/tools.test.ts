import { hostTarget, startOf, systemDriver } from './tools.js';

const { arch } = process;
const runOn = (value: string) => Object.defineProperty(process, 'arch', { value });
afterEach(() => runOn(arch));

test.each([
  ['x64', 'x86_64'],
  ['arm64', 'aarch64'],
] as const)('a host that Node calls %s is %s, and runs its own programs', (host, target) => {
  runOn(host);
  expect(hostTarget()).toBe(target);
  expect([systemDriver(target).command, startOf('./a', target).tool.command]).toEqual(['cc', './a']);
});

test('another host is refused by name, but builds and runs for a target that is named', () => {
  runOn('riscv64');
  expect(hostTarget).toThrow('this machine is riscv64, which is not a target');
  expect(systemDriver('x86_64').command).toBe('x86_64-linux-gnu-gcc');
  expect(startOf('./a', 'x86_64').tool.command).toBe('qemu-x86_64');
});
