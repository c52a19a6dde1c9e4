import { PROBE_INTERVAL } from '@placement/lowering';

/** Lowers the stack pointer to the register's value, and reads from each page on the way. It changes the flags. */
export function probeDownTo(register: string): string[] {
  const probe = 'cmpb $0,(%rsp)';
  return [
    `1: ${probe}`,
    `subq $${PROBE_INTERVAL},%rsp`,
    `cmpq ${register},%rsp`,
    'ja 1b',
    `movq ${register},%rsp`,
    probe,
  ];
}
