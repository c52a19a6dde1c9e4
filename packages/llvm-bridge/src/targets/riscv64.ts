import { type ClassFacts, each, numbered, type Storage, type TargetFacts } from './facts.js';

export function riscv64(): TargetFacts {
  const x = (first: number, last: number): string[] => numbered('x', first, last);
  const f = (first: number, last: number): string[] => numbered('f', first, last);
  const savedIntegers = [...x(8, 9), ...x(18, 27)];
  const savedFloats = [...f(8, 9), ...f(18, 27)];
  // The return address comes last: a function that uses it must save it, though no call keeps it.
  const integers = [...x(10, 17), ...x(5, 7), ...x(28, 31), ...savedIntegers, 'x1'];
  const floats = [...f(10, 15).reverse(), ...f(0, 7), ...f(16, 17), ...f(28, 31), ...savedFloats];
  const int = (registers?: string[]): ClassFacts => ({ bank: 'int', view: 'x', registers });
  const without = (all: string[], ...left: string[]): string[] => all.filter((name) => !left.includes(name));
  const jumpable = without(integers, 'x1', 'x5');
  const tail = [...x(6, 7), ...x(10, 17), ...x(28, 31)];
  return {
    name: 'riscv64',
    triple: 'riscv64-unknown-linux-gnu',
    llc: {
      // A function's own features replace these, but the object's header and ABI follow them.
      always: ['-mattr=+m,+a,+f,+d,+c'],
      halves: [],
      lastOfSelection: 'machine-scheduler',
      lastOfAllocation: 'virtregrewriter,1',
    },
    banks: [
      {
        name: 'int',
        registers: integers,
        views: { x: { size: 8, names: integers } },
        scratch: x(29, 31),
        storage: () => storage('SD', 'LD'),
      },
      {
        name: 'float',
        registers: floats,
        views: {
          h: { size: 2, names: floats.map((name) => `${name}_h`) },
          f: { size: 4, names: floats.map((name) => `${name}_f`) },
          d: { size: 8, names: floats.map((name) => `${name}_d`) },
        },
        scratch: f(29, 31),
        storage: (size) => storage(`FS${' HWD'[Math.log2(size)]}`, `FL${' HWD'[Math.log2(size)]}`),
      },
    ],
    classes: {
      ...each(['gpr', 'gprnox0', 'gprnox2', 'gprnox0x2'], int()),
      gprnox31: int(without(integers, 'x31')),
      gprjalr: int(jumpable),
      gprjalrnonx7: int(without(jumpable, 'x7')),
      gprtc: int(tail),
      gprtcnonx7: int(without(tail, 'x7')),
      gprc: int(x(8, 15)),
      gprx7: int(['x7']),
      fpr16: { bank: 'float', view: 'h' },
      fpr32: { bank: 'float', view: 'f' },
      fpr64: { bank: 'float', view: 'd' },
      fpr32c: { bank: 'float', view: 'f', registers: f(8, 15) },
      fpr64c: { bank: 'float', view: 'd', registers: f(8, 15) },
    },
    extensions: { 'RVV registers': /^v[rm]/ },
    subRegisters: { sub_16: { view: 'h' }, sub_32: { view: 'f' } },
    untracked: /^(?:x[0234]|frm|fflags|fcsr|ssp|vl|vtype|vlenb|vxrm|vxsat)$/,
    constants: ['x0'],
    usualMasks: ['csr_ilp32d_lp64d'],
    masks: {
      csr_ilp32d_lp64d: each([...savedIntegers, ...savedFloats], 8),
      csr_ilp32f_lp64f: { ...each(savedIntegers, 8), ...each(savedFloats, 4) },
      csr_ilp32_lp64: each(savedIntegers, 8),
      csr_rt_mostregs: each(without(integers, 'x1', 'x6', 'x7', 'x28'), 8),
    },
    framePointer: 'x8',
    basePointer: 'x9',
    reserved: ({ features }): Record<string, string[]> => (features.has('e') ? { upper: x(16, 31) } : {}),
    needsFramePointer: () => false,
    needsBasePointer: ({ hasDynamicStack, realignsStack }) => hasDynamicStack && realignsStack,
    lostState: ({ hasDynamicStack, attributes }) =>
      hasDynamicStack && attributes.includes('"probe-stack"') ? 'it probes a stack that grows as it runs' : undefined,
    jump: 'PseudoBR',
    branches: /^B(?:EQ|NE|LTU?|GEU?)$/,
    barriers: /^Pseudo(?:BR|BRIND\w*|RET|TAIL\w*)$/,
    repeatable: /^(?:COPY|ADDI|LUI|ORI|XORI|PseudoMov(?:Addr|Imm)|FLI_[HSD]|LOAD_STACK_GUARD)$/,
    loads: /^(?:L[BHW]U?|LD|FL[HWD])$/,
    addressRest: [],
    folds: [],
  };
}

function storage(store: string, load: string): Storage {
  return { store: [store, 'REGISTER', 'SLOT', '0'], load: [load, 'REGISTER', 'SLOT', '0'] };
}
