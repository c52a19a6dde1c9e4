/** The scalar intrinsics of one processor. Most are an instruction, and become inline assembly. */
import { bitsOf, type IntrinsicName, Op, type TargetName } from '@placement/ir';
import { pure, volatile } from './assembled.js';
import { effect, type Expansion, type Expansions, lanewise, tableOf } from './expander.js';

/** It takes the carry and two numbers, and gives the new carry and the sum. */
function withCarry(name: IntrinsicName): Expansion {
  return lanewise('iii', ({ emit }, [carry, left, right]) => {
    const type = emit.typeOf(left);
    const one = emit.resize(emit.compare('ne', carry, emit.numberLike(carry, 0)), bitsOf(type));
    const [partial, first] = emit.intrinsic(name, [left, right], [type, 'i1']);
    const [sum, second] = emit.intrinsic(name, [partial, one], [type, 'i1']);
    return [emit.resize(emit.binary(Op.Or, first, second), 8), sum];
  });
}

const JOIN_HALVES = 'shlq $$32, %rdx; orq %rdx, %rax';
const WIDTHS = ['32', '64'];

function x86Table(): Expansions {
  return {
    readcyclecounter: lanewise('', ({ emit }) => {
      const count = emit.ssa.addLocal('i64');
      emit.targetIntrinsic([count], 'x86.rdtsc', []);
      return [count];
    }),
    'thread.pointer': volatile('', 'movq %fs:0, $0', '=r'),
    // The frame record lies just below where the caller's stack pointer was.
    'eh.dwarf.cfa': lanewise('i', ({ emit }, [offset]) =>
      emit.address(emit.intrinsic('frame_address', [], ['ptr'])[0], emit.resize(offset, 64, Op.Sext), 1, 16),
    ),
    'x86.sse2.pause': effect('', 'spin_hint'),
    'x86.rdtscp': volatile('', `rdtscp; ${JOIN_HALVES}`, '={ax},={cx},~{dx}'),
    'x86.rdpid': volatile('', 'rdpid ${0:q}', '=r'),
    ...tableOf('x86.*', ['rdpmc', 'xgetbv'], (name) => volatile('i', `${name}; ${JOIN_HALVES}`, '={ax},{cx},~{dx}')),
    ...tableOf('x86.*', ['serialize', 'xend'], (name) => volatile('', name, '~{memory}')),
    ...tableOf('x86.*', ['clflushopt', 'clwb'], (name) => volatile('p', `${name} ($0)`, 'r,~{memory}')),
    ...tableOf('x86.rdrand.*', ['16', ...WIDTHS], () => volatile('', 'rdrand $0', '=r,={@ccc}')),
    ...tableOf('x86.rdseed.*', ['16', ...WIDTHS], () => volatile('', 'rdseed $0', '=r,={@ccc}')),
    ...tableOf(
      'x86.bmi.*',
      ['bextr', 'bzhi', 'pdep', 'pext'].flatMap((name) => WIDTHS.map((width) => `${name}.${width}`)),
      (name) => pure('ii', `${name.slice(0, -3)} $2, $1, $0`, '=r,r,r'),
    ),
    ...tableOf('x86.addcarry.*', WIDTHS, () => withCarry('uadd_overflow')),
    ...tableOf('x86.subborrow.*', WIDTHS, () => withCarry('usub_overflow')),
    'x86.flags.read.u64': volatile('', 'pushfq; popq $0', '=r'),
    'x86.flags.write.u64': volatile('i', 'pushq $0; popfq', 'r'),
    'x86.xbegin': volatile('', 'movl $$-1, $0; xbegin .+6', '={ax},~{memory}'),
    'x86.xabort': volatile('i', 'xabort $0', 'i,~{memory}'),
    'x86.xtest': volatile('', 'xtest', '={@ccnz}'),
  };
}

function aarch64Table(): Expansions {
  const sums = ['b', 'h', 'w', 'x'].flatMap((size) => [`crc32${size}`, `crc32c${size}`]);
  return {
    readcyclecounter: volatile('', 'mrs $0, cntvct_el0', '=r'),
    'thread.pointer': volatile('', 'mrs $0, tpidr_el0', '=r'),
    ...tableOf('aarch64.*', ['hint', 'dmb', 'dsb', 'isb'], (name) => volatile('i', `${name} #\${0:c}`, 'i,~{memory}')),
    'aarch64.clrex': volatile('', 'clrex', '~{memory}'),
    'aarch64.break': volatile('i', 'brk #${0:c}', 'i'),
    ...tableOf('aarch64.*', sums, (name) =>
      pure('ii', `${name} \${0:w}, \${1:w}, \${2:${name.endsWith('x') ? 'x' : 'w'}}`, '=r,r,r'),
    ),
    ...tableOf('aarch64.get.*', ['fpcr', 'fpsr'], (name) => volatile('', `mrs $0, ${name}`, '=r')),
    ...tableOf('aarch64.set.*', ['fpcr', 'fpsr'], (name) => volatile('i', `msr ${name}, $0`, 'r')),
    ...tableOf('aarch64.*', ['rndr', 'rndrrs'], (name) => volatile('', `mrs $0, ${name}`, '=r,={@cceq}')),
  };
}

/** The intrinsic's expansion for that target, if it has one. */
export function processorExpansionOf(stem: string, target: TargetName | undefined): Expansion | undefined {
  const table = target === 'x86_64' ? x86Table() : target === 'aarch64' ? aarch64Table() : {};
  return Object.hasOwn(table, stem) ? table[stem] : undefined;
}
