import { type Bank, type ClassFacts, each, type Fold, type FunctionTraits, numbered } from './facts.js';
import type { Storage, TargetFacts } from './facts.js';

const INTEGERS = 'rax rcx rdx rsi rdi r8 r9 r10 r11 rbx r14 r15 r12 r13 rbp'.split(' ');
const SAVED = INTEGERS.slice(9);

export function x86_64(): TargetFacts {
  const low = numbered('xmm', 0, 15);
  const most = each(INTEGERS.toSpliced(INTEGERS.indexOf('r11'), 1), 8);
  const windows = each([...SAVED, 'rsi', 'rdi'], 8);
  return {
    name: 'x86_64',
    triple: 'x86_64-unknown-linux-gnu',
    llc: {
      always: [],
      // Machine IR records neither that a function pushes arguments, nor which objects belong beside the canary.
      halves: ['-no-x86-call-frame-opt', '-stack-symbol-ordering=false'],
      lastOfSelection: 'machine-scheduler',
      lastOfAllocation: 'virtregrewriter',
    },
    banks: [integerBank(), vectorBank(), maskBank(), x87Bank()],
    classes: classes(),
    extensions: { 'AMX tiles': /^tile/ },
    subRegisters: {
      sub_8bit: { view: 'byte' },
      sub_8bit_hi: { view: 'high' },
      sub_16bit: { view: 'word' },
      sub_32bit: { view: 'double' },
      sub_xmm: { view: 'xmm' },
      sub_ymm: { view: 'ymm' },
    },
    untracked: /^(?:[re]?sp|spl|rip|ssp|eflags|df|mxcsr|fpcw|fpsw|fp7|st\d|mm\d|[c-gs]s|[fg]s_base|[cd]r\d+)$/,
    constants: ['rip'],
    usualMasks: ['csr_64'],
    masks: {
      csr_64: each(SAVED, 8),
      csr_64_rt_mostregs: most,
      csr_64_rt_allregs: { ...most, ...each(low, 16) },
      csr_64_rt_allregs_avx: { ...most, ...each(low, 32) },
      csr_64_noneregs: { rbp: 8 },
      csr_win64: { ...windows, ...each(low.slice(6), 16) },
      csr_win64_nosse: windows,
    },
    framePointer: 'rbp',
    basePointer: 'rbx',
    reserved: (traits): Record<string, string[]> =>
      hasAvx512(traits) ? {} : { avx512: [...numbered('xmm', 16, 31), ...numbered('k', 0, 7)] },
    needsFramePointer: () => false,
    needsBasePointer: ({ hasDynamicStack, realignsStack }) => hasDynamicStack && realignsStack,
    lostState({ opcodes }) {
      if (opcodes.has('RDFLAGS64') || opcodes.has('WRFLAGS64')) return 'it pushes or pops the flags';
      return opcodes.has('PLEA64r') ? 'its assembly overwrites the base pointer' : undefined;
    },
    // Where all of `ax` is dead, llc drops the def of `al`.
    mend: (text) =>
      text.replace(
        /^( +(?:[a-z]+ )*I?MUL8[rm](?:_NF)? (?:(?!implicit).)*)(?=implicit-def (?!(?:dead )?\$al))/gm,
        '$1implicit-def dead $$al, ',
      ),
    jump: 'JMP_1',
    branches: /^JCC_1$/,
    barriers:
      /^(?:JMP_1|JMP64[rm](?:_NT)?|RET(?:64)?|TCRETURN(?:di|ri|mi)64|TCRETURN_WIN(?:64ri|mi64)|INDIRECT_THUNK_TCRETURN64)$/,
    repeatable:
      /^(?:MOV(?:8|16|32|64)ri|MOV32ri64|MOV64ri32|MOV32r0|LEA64r|V_SET0|AVX_SET0|(?:V|AVX[12])_SETALLONES|AVX512_\d+_SET(?:0|ALLONES)|(?:AVX512_)?FsFLD0\w+|KSET[01][WDQ]|LOAD_STACK_GUARD)$/,
    loads:
      /^(?:MOV(?:8|16|32|64)rm|MOV[SZ]X(?:32|64)rm(?:8|16|32)|V?MOV(?:S[SD]|[AU]P[SD]|DQ[AU](?:32|64)?)(?:Y|Z|Z128|Z256)?rm(?:_alt)?|V(?:BROADCASTS[SD]|PBROADCAST[BWDQ])(?:Y|Z|Z128|Z256)?rm)$/,
    flags: { register: 'eflags', spared: { MOV32r0: ['MOV32ri', '0'] } },
    addressRest: ['1', '$noreg', '0', '$noreg'],
    folds: [...integerFolds(), ...vectorFolds()],
    commutes:
      /^(?:(?:ADD|AND|OR|XOR|IMUL)(?:8|16|32|64)rr(?:_DB)?|V?(?:(?:ADD|MUL)[SP][SD]|(?:AND|OR|XOR)P[SD]|PADD[BWDQ]|PAND|POR|PXOR|PMULL[WD]|PMULUDQ)Y?rr)$/,
  };
}

function hasAvx512({ features, classes }: FunctionTraits): boolean {
  return features.has('avx512f') || [...classes].some((name) => /^(?:[vf]r\d+x|vr512|vk)/.test(name));
}

/** Rust names a processor and no features, so the code is evidence too. */
function hasAvx({ features, opcodes }: FunctionTraits): boolean {
  return features.has('avx') || [...opcodes].some((opcode) => /^(?:AVX|V[A-Z]\w*r[rm])/.test(opcode));
}

function moves(opcode: string, suffix = '', store = 'mr', load = 'rm'): Storage {
  return {
    store: [`${opcode}${store}${suffix}`, 'SLOT', 'REGISTER'],
    load: [`${opcode}${load}${suffix}`, 'REGISTER', 'SLOT'],
  };
}

function integerBank(): Bank {
  const names = (spell: (stem: string) => string, suffix: string): string[] =>
    INTEGERS.map((name) => (/\d/.test(name) ? name + suffix : spell(name.slice(1))));
  return {
    name: 'int',
    registers: INTEGERS,
    views: {
      byte: { size: 1, names: names((stem) => `${stem.replace('x', '')}l`, 'b') },
      high: { size: 1, offset: 1, names: INTEGERS.map((name) => (name.endsWith('x') ? `${name[1]}h` : '')) },
      word: { size: 2, names: names((stem) => stem, 'w') },
      double: { size: 4, names: names((stem) => `e${stem}`, 'd'), clearsRest: true },
      quad: { size: 8, names: INTEGERS },
    },
    saves: 'pushed',
    scratch: ['r10', 'r11'],
    storage: (size) => moves(`MOV${size * 8}`),
  };
}

function vectorBank(): Bank {
  const registers = numbered('xmm', 0, 31);
  return {
    name: 'vector',
    registers,
    views: {
      single: { size: 4, names: registers },
      double: { size: 8, names: registers },
      xmm: { size: 16, names: registers },
      ymm: { size: 32, names: numbered('ymm', 0, 31) },
      zmm: { size: 64, names: numbered('zmm', 0, 31) },
    },
    scratch: ['xmm14', 'xmm15'],
    // No slot is aligned to more than 16 bytes, which would take the frame pointer.
    storage(size, register, traits) {
      const isHigh = registers.indexOf(register) >= 16;
      const prefix = isHigh || hasAvx(traits) ? 'V' : '';
      if (size === 64) return moves('VMOVUPSZ');
      if (size <= 8) return moves(`${prefix}MOVS${size === 4 ? 'S' : 'D'}${isHigh ? 'Z' : ''}`, '', 'mr', 'rm_alt');
      if (!isHigh) return moves(size === 16 ? `${prefix}MOVAPS` : 'VMOVUPSY');
      return moves(size === 16 ? 'VMOVAPSZ128' : 'VMOVUPSZ256', traits.features.has('avx512vl') ? '' : '_NOVLX');
    },
  };
}

function maskBank(): Bank {
  const names = numbered('k', 0, 7);
  return {
    name: 'mask',
    registers: names,
    views: { word: { size: 2, names }, double: { size: 4, names }, quad: { size: 8, names } },
    scratch: [],
    storage: (size) => moves(`KMOV${size === 2 ? 'W' : size === 4 ? 'D' : 'Q'}`, '', 'mk', 'km'),
  };
}

/** A later pass of llc turns these into a stack. Each value is stored in all its 80 bits. */
function x87Bank(): Bank {
  const names = numbered('fp', 0, 6);
  const status = ['implicit-def dead $fpsw', 'implicit $fpcw'];
  return {
    name: 'x87',
    registers: names,
    views: { whole: { size: 16, names } },
    scratch: [],
    storage: () => ({
      store: ['ST_FpP80m', 'SLOT', 'REGISTER', ...status],
      load: ['LD_Fp80m', 'REGISTER', 'SLOT', ...status],
    }),
  };
}

function classes(): Record<string, ClassFacts> {
  const abcd = ['rax', 'rbx', 'rcx', 'rdx'];
  const legacy = [...abcd, 'rsi', 'rdi', 'rbp'];
  const low = numbered('xmm', 0, 15);
  const int = (view: string, registers?: string[]): ClassFacts => ({ bank: 'int', view, registers });
  const vector = (view: string, registers?: string[]): ClassFacts => ({ bank: 'vector', view, registers });
  const masks = (bits: number, view: string): Record<string, ClassFacts> => ({
    [`vk${bits}`]: { bank: 'mask', view },
    [`vk${bits}wm`]: { bank: 'mask', view, registers: numbered('k', 1, 7) },
  });
  return {
    ...each(['gr8', 'gr8_norex2'], int('byte')),
    // No value lives in a high byte: whatever takes one of those takes the low byte too.
    ...each(['gr8_norex', 'gr8_abcd_l', 'gr8_abcd_h'], int('byte', abcd)),
    ...each(['gr16', 'gr16_norex2'], int('word')),
    gr16_norex: int('word', legacy),
    gr16_abcd: int('word', abcd),
    ...each(['gr32', 'gr32_nosp', 'gr32_norex2', 'gr32_norex2_nosp'], int('double')),
    ...each(['gr32_norex', 'gr32_norex_nosp'], int('double', legacy)),
    gr32_abcd: int('double', abcd),
    gr32_tc: int('double', ['rax', 'rcx', 'rdx']),
    gr32_ad: int('double', ['rax', 'rdx']),
    ...each(['gr64', 'gr64_nosp', 'gr64_norex2', 'gr64_norex2_nosp'], int('quad')),
    ...each(['gr64_norex', 'gr64_norex_nosp'], int('quad', legacy)),
    gr64_abcd: int('quad', abcd),
    gr64_ad: int('quad', ['rax', 'rdx']),
    gr64_a: int('quad', ['rax']),
    gr64_tc: int('quad', ['rax', 'rcx', 'rdx', 'rsi', 'rdi', 'r8', 'r9', 'r11']),
    gr64_tcw64: int('quad', ['rax', 'rcx', 'rdx', 'r8', 'r9', 'r10', 'r11']),
    ...each(['fr16', 'fr32'], vector('single', low)),
    ...each(['fr16x', 'fr32x'], vector('single')),
    fr64: vector('double', low),
    fr64x: vector('double'),
    vr128: vector('xmm', low),
    vr128x: vector('xmm'),
    vr256: vector('ymm', low),
    vr256x: vector('ymm'),
    vr512_0_15: vector('zmm', low),
    vr512: vector('zmm'),
    ...masks(1, 'word'),
    ...masks(2, 'word'),
    ...masks(4, 'word'),
    ...masks(8, 'word'),
    ...masks(16, 'word'),
    ...masks(32, 'double'),
    ...masks(64, 'quad'),
    ...each(['rfp32', 'rfp64', 'rfp80'], { bank: 'x87', view: 'whole' }),
  };
}

function fold(opcodes: string, form: string, ...operands: number[]): Fold {
  return { opcodes: new RegExp(`^${opcodes}$`), form, operands };
}

function integerFolds(): Fold[] {
  const size = '(?:8|16|32|64)';
  const binary = `((?:ADD|ADC|SUB|SBB|AND|OR|XOR)${size})`;
  const shift = `((?:SHL|SHR|SAR|ROL|ROR)${size})`;
  return [
    fold(`${binary}rr(?:_DB)?`, '$1mr', 0, 1),
    fold(`${binary}ri(32)?(?:_DB)?`, '$1mi$2', 0, 1),
    fold(`${shift}r(i|CL)`, '$1m$2', 0, 1),
    fold(`((?:INC|DEC|NEG|NOT)${size})r`, '$1m', 0, 1),
    fold(`${binary}rr(?:_DB)?`, '$1rm', 2),
    fold(`((?:IMUL|CMOV|ANDN)${size})rr`, '$1rm', 2),
    fold(`(IMUL${size})rri(32)?`, '$1rmi$2', 1),
    fold(`(RORX${size})ri`, '$1mi', 1),
    fold(`((?:SHLX|SHRX|SARX|BZHI|POPCNT|LZCNT|TZCNT)${size})rr`, '$1rm', 1),
    fold(`(MOV[SZ]X(?:32|64))rr(8|16|32)`, '$1rm$2', 1),
    fold('MOV32rr', 'MOV32rm', 1),
    { ...fold('TEST(8|16|32)rr', 'CMP$1mi', 0, 1), appended: '0' },
    { ...fold('TEST64rr', 'CMP64mi32', 0, 1), appended: '0' },
    fold(`((?:CMP|TEST)${size})rr`, '$1mr', 0),
    fold(`((?:CMP|TEST|BT)${size})ri(8|32)?`, '$1mi$2', 0),
    fold(`(CMP${size})rr`, '$1rm', 1),
    fold(`((?:I?MUL|I?DIV)${size}|CALL64|SETCC)r`, '$1m', 0),
    fold('(MOV(?:8|16|32))ri', '$1mi', 0),
    fold('MOV64ri32', 'MOV64mi32', 0),
    { ...fold('MOV32r0', 'MOV32mi', 0), appended: '0' },
  ];
}

function vectorFolds(): Fold[] {
  const width = '(?:Y|Z|Z128|Z256)?';
  const floats = '(?:ADD|SUB|MUL|DIV|MINC?|MAXC?)[SP][SD]|(?:ANDN?|OR|XOR|UNPCK[HL])P[SD]';
  const integers =
    'P(?:ADD|SUB)(?:U?S)?[BWDQ]|P(?:ANDN?|OR|XOR)[DQ]?|PMUL(?:L[WD]|HU?W|UDQ)|PMADDWD|PCMP(?:EQ|GT)[BWDQ]|P(?:MIN|MAX)[SU][BWD]|PACK[SU]S(?:WB|DW)|PUNPCK[HL](?:BW|WD|DQ|QDQ)|PSHUFB|PAVG[BW]|PSADBW';
  return [
    fold(`(V?(?:${floats}|${integers})${width})rr`, '$1rm', 2),
    fold(`(V?(?:SHUFP[SD]|CMP[SP][SD]|PALIGNR)${width})rri`, '$1rmi', 2),
    fold(`(V?PSHUF(?:D|[HL]W)${width})ri`, '$1mi', 1),
    fold('(V?(?:U?COMIS[SD]|CVTTS[SD]2SI(?:64)?|MOVDI2PDI)|CVTSI(?:64)?2S[SD]|CVTSS2SD|CVTSD2SS)rr', '$1rm', 1),
  ];
}
