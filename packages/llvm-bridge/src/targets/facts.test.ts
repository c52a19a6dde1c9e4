/** Holds each target's facts against what llc's own allocator does with machine IR that is made to show them. */
import { llc, run } from '../llc.test-support.js';
import { RegisterFile, spell } from './register-file.js';
import { LLVM_TARGETS } from '../index.js';
import { factsOf } from './targets.js';

const FEATURES = { x86_64: '+avx512f,+avx512bw,+avx512vl', aarch64: '+neon', riscv64: '+d,+zfh' };
const CALLS = {
  x86_64: (mask) => `CALL64pcrel32 &g, ${mask}, implicit $rsp, implicit $ssp`,
  aarch64: (mask) => `BL &g, ${mask}, implicit-def dead $lr, implicit $sp`,
  riscv64: (mask) => `PseudoCALL target-flags(riscv-call) &g, ${mask}, implicit-def dead $x1`,
};
const PARTS = {
  x86_64: { gr64_abcd: 'sub_8bit sub_8bit_hi sub_16bit sub_32bit', vr512: 'sub_xmm sub_ymm' },
  aarch64: {
    gpr64: 'sub_32',
    fpr128: 'bsub hsub ssub dsub',
    xseqpairsclass: 'sube64 subo64 sub_32 subo64_then_sub_32',
    dddd: 'dsub0 dsub3 dsub1_dsub2 dsub2_then_ssub',
    qqqq: 'dsub dsub2 qsub1 qsub1_qsub2_qsub3 dsub_dsub1_dsub2',
  },
  riscv64: { fpr64: 'sub_16 sub_32' },
};
const DERIVED = {
  x86_64: ['gr64_with_sub_16bit_in_gr16_norex', 'gr64_norex2_nosp_and_gr64_tc'],
  aarch64: ['qq_with_qsub0_in_fpr128_lo', 'qqqq_with_qsub0_in_fpr128_0to7_and_qqqq_with_qsub3_in_fpr128_0to7'],
  riscv64: ['gprc_and_gprtc'],
};
const CROWD = Array.from({ length: 40 }, (_, index) => `%${index}`);
const defining = (register) => `INLINEASM &"", 1, implicit-def ${register}`;
const using = (register) => `INLINEASM &"", 1, implicit ${register}`;

function machineIr(bodies, header = '') {
  const print = (lines, index) =>
    `---\nname: f${index}\ntracksRegLiveness: true\n${header}body: |\n  bb.0:\n    ${lines.join('\n    ')}\n...\n`;
  return bodies.map(print).join('');
}

/** The lines of each body after llc has allocated it. */
function allocated(target, bodies) {
  const words = [`-mtriple=${factsOf(target).triple}`, `-mattr=${FEATURES[target]}`, '-x=mir'];
  const text = run('llc-22', [...words, '-run-pass=greedy,virtregrewriter', '-o', '-'], machineIr(bodies));
  return [...text.matchAll(/^body:.*?^\.\.\./gms)].map(([body]) => body.split('\n').map((line) => line.trim()));
}

const registersIn = (text) => [...text.matchAll(/\$(\w+)/g)].map(([, name]) => name);
const sorted = (names) => [...new Set(names)].sort();

describe.each(LLVM_TARGETS)('%s', (target) => {
  const facts = factsOf(target);
  const file = RegisterFile.of(facts);

  test('llc allocates just the registers of each class', () => {
    // The bridge keeps values of the first in low bytes.
    const names = [...Object.keys(facts.classes).filter((name) => name !== 'gr8_abcd_h'), ...DERIVED[target]];
    // Clobbering all others leaves llc one register to give, or else none and a slot.
    const cases = names.flatMap((name) => {
      const { bank } = file.virtualClass(name);
      return bank.registers.map((register) => ({ name, register: file.register(register) }));
    });
    const bodies = cases.map(({ name, register }) => {
      const { bank } = register.members[0];
      const others = bank.registers.map((one) => file.register(one)).filter((one) => !register.members.includes(one));
      const clobbers = others.map((one) => `dead $${spell({ register: one, view: file.viewOfSize(bank, 64) })}`);
      return [defining(`%0:${name}`), defining(clobbers.join(', implicit-def ')), using('%0')];
    });
    const kept = allocated(target, bodies).map((lines) =>
      lines.some((line) => line.includes('%stack')) ? '' : registersIn(lines.findLast((line) => line.includes('&')))[0],
    );
    for (const name of names) {
      const { registers, view } = file.virtualClass(name);
      const given = kept.filter((register, index) => register !== '' && cases[index].name === name);
      expect([name, sorted(given)]).toEqual([name, sorted(registers.map((register) => spell({ register, view })))]);
    }
  });

  test('llc keeps just those registers across a call that each mask keeps', () => {
    const plain = Object.keys(facts.classes).map((name) => file.virtualClass(name));
    const whole = plain.filter(({ bank, registers }) => !bank.members && registers.length === bank.registers.length);
    const classes = [...new Map(whole.map((one) => [one.view, one])).values()];
    const cases = Object.keys(facts.masks).flatMap((mask) => classes.map((one) => ({ mask, ...one })));
    const bodies = cases.map(({ mask, name }) => [
      ...CROWD.map((register) => defining(`${register}:${name}`)),
      CALLS[target](mask),
      ...CROWD.map(using),
    ]);
    allocated(target, bodies).forEach((lines, index) => {
      const { mask, name, view, registers } = cases[index];
      const [written, survivors] = [new Set(), []];
      for (const line of lines.slice(lines.findIndex((one) => one.includes(mask)) + 1)) {
        const [result, rest] = line.includes(' = ') ? line.split(' = ') : ['', line];
        const read = registersIn(rest).filter((one) => view.names.includes(one) && !written.has(one));
        survivors.push(...read);
        for (const one of registersIn(result)) written.add(one);
      }
      const expected = registers.filter((register) => (facts.masks[mask][register.name] ?? 0) >= view.size);
      expect([mask, name, sorted(survivors)]).toEqual([
        mask,
        name,
        sorted(expected.map((register) => spell({ register, view }))),
      ]);
    });
  });

  test('llc means the same by each part', () => {
    const cases = Object.entries(PARTS[target]).flatMap(([name, parts]) =>
      parts.split(' ').map((part) => ({ name, part })),
    );
    const bodies = cases.map(({ name, part }) => [defining(`%0:${name}`), using(`%0.${part}`), using('%0')]);
    allocated(target, bodies).forEach((lines, index) => {
      const { name, part } = cases[index];
      const [whole, inner] = lines.filter((line) => line.includes('&')).map((line) => registersIn(line)[0]);
      const virtual = file.virtualClass(name);
      const register = virtual.registers.find((one) => spell({ register: one, view: virtual.view }) === whole);
      expect([part, spell(file.narrowed(register, virtual, part))]).toEqual([part, inner]);
    });
  });

  test('llc takes each store and load for a spill and a reload of the right size', () => {
    const traits = { features: new Set(['avx', 'avx512vl']), opcodes: new Set() };
    const cases = facts.banks
      .filter(({ members }) => members === undefined)
      .flatMap((bank) => [bank.registers[0], bank.registers.at(-1)].map((name) => file.register(name)))
      .flatMap((register) => Object.values(register.bank.views).map((view) => ({ register, view })))
      .filter(({ register, view }) => view === file.viewOfSize(register.bank, view.size));
    const bodies = cases.map((named) => {
      const { store, load } = named.register.bank.storage(named.view.size, named.register.name, traits);
      const address = ['%stack.0', ...facts.addressRest].join(', ');
      const fill = (fields) =>
        fields
          .join(', ')
          .replace('SLOT', address)
          .replace('REGISTER', `$${spell(named)}`);
      const size = `(s${named.view.size * 8})`;
      return [
        `${fill(load.slice(1, 2))} = ${load[0]} ${fill(load.slice(2))} :: (volatile load ${size} from %stack.0)`,
        `${store[0]} ${fill(store.slice(1))} :: (volatile store ${size} into %stack.0)`,
      ];
    });
    const slot = 'stack:\n  - { id: 0, type: spill-slot, size: 64, alignment: 16 }\n';
    const assembly = llc(target, 'finish', machineIr(bodies, slot), `-mattr=${FEATURES[target]}`);
    const comments = [...assembly.matchAll(/(\d+)-byte (?:Folded )?(Spill|Reload)/g)].map(
      ([, size, kind]) => `${kind} ${size}`,
    );
    const expected = cases.flatMap(({ view }) => [`Reload ${view.size}`, `Spill ${view.size}`]);
    // A callee-saved register is also saved.
    expect(comments.filter((comment) => comment === expected[0] && expected.shift())).toHaveLength(cases.length * 2);
  });
});

test('llc folds a spilled operand on x86_64 into the same opcode', () => {
  const flags = 'implicit-def dead $eflags';
  const cases = [
    ['gr32', 0, `%0 = ADD32rr %0, $ecx, ${flags}`],
    ['gr64', 0, `%0 = AND64ri32 %0, 7, ${flags}`],
    ['gr64', 0, `%0 = ADD64ri32_DB %0, 7, ${flags}`],
    ['gr16', 0, `%0 = SHR16ri %0, 3, ${flags}`],
    ['gr8', 0, `%0 = NEG8r %0, ${flags}`],
    ['gr64', 2, `$rcx = SUB64rr $rcx, %0, ${flags}`],
    ['gr64', 1, `$rcx = IMUL64rri32 %0, 9, ${flags}`],
    ['gr16', 1, '$rcx = MOVSX64rr16 %0'],
    ['gr32', 0, `CMP32rr %0, $ecx, ${flags}`],
    ['gr32', 1, `CMP32rr $ecx, %0, ${flags}`],
    ['gr8', 0, `TEST8ri %0, 1, ${flags}`],
    ['vr128', 2, '$xmm1 = PSUBDrr $xmm1, %0'],
    ['vr256', 1, '$ymm1 = VPSHUFDYri %0, 3'],
    ['vr512', 2, '$zmm1 = VPSUBQZrr $zmm1, %0'],
  ];
  const call = CALLS.x86_64('csr_noregs');
  const others = defining('$rcx, implicit-def $zmm1');
  const bodies = cases.map(([name, , line]) => [defining(`%0:${name}`), call, others, line, call, using('%0')]);
  const file = RegisterFile.of(factsOf('x86_64'));
  const opcodeOf = (line) => /[A-Z]\w+/.exec(line)[0];
  allocated('x86_64', bodies).forEach((lines, index) => {
    const [, operand, line] = cases[index];
    const fold = file.foldsOf(opcodeOf(line)).find(({ operands }) => operands[0] === operand);
    expect(opcodeOf(line).replace(fold.opcodes, fold.form)).toBe(
      opcodeOf(lines[lines.findIndex((one) => one.includes('$zmm1')) + 1]),
    );
  });
});
