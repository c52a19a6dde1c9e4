import { Constraint, fromJson, NONE, parseProblem, printProblem, ProblemBuilder, Role, toJson } from './index.js';
import { validateProblem } from './index.js';

const { machine } = parseProblem(`machine vfp {
  class s:4(s0..s7) subset low(s0..s3) subset odd(s1, s3, s5, s7)
  class d:8(d0..d3(s0..s7), d4, d5) saved(d2, d4:4)
  class q:16(q0..q2(d0..d5))
  class run:8(t0..t2(s0..s3 by 1))
  class r:4(r0, r1, zero) order(r0, r1)
  class pair:8(p0(r0, r1), p1(r1, zero)) order(p0)
  class flags:1(nzcv) unspillable
}`);
const [s, d, q, run, r] = machine.classes.map(({ id }) => id);
const id = (name) => machine.registerNamed(name);
const names = (ids) => ids.map((register) => machine.registers[register].name).join(' ');
const members = (classId, set) => names(machine.membersOf(classId, set));
const parse = (text) => parseProblem(text, { machine }).problems[0];

describe('a Machine with overlap', () => {
  test('knows units, aliases and banks', () => {
    expect(names(machine.registers[id('q0')].units)).toBe('s0 s1 s2 s3');
    expect(machine.registers[id('q2')].unitOffsets).toEqual([0, 8]);
    expect(names(machine.registers[id('t1')].aliases)).toBe('s1 s2 d0 d1 q0 t0 t1 t2');
    expect([machine.overlaps(id('d1'), id('s3')), machine.overlaps(id('d1'), id('s4'))]).toEqual([true, false]);
    expect(members(run, machine.blockedBy(id('s2'), run))).toBe('t1 t2');
    expect(members(d, machine.blockedByAll(machine.subsets[0].registers, s, d))).toBe('d0 d1');
    expect(machine.classes.map(({ bank }) => bank)).toEqual([s, s, s, s, r, r, 6]);
  });

  test('a call keeps a byte under each of its names', () => {
    const saved = (list) => list.split(' ').map((name) => machine.registers[id(name)].savedSize);
    expect(saved('s4 s5 s6 d2 q1 q2 q0')).toEqual([4, 4, 0, 8, 8, 4, 0]);
    expect(machine.registers.filter(({ isCalleeSaved }) => isCalleeSaved).map(({ name }) => name)).toEqual([
      'd2',
      'd4',
    ]);
  });

  test('only some registers have a part', () => {
    expect(members(q, machine.part(q, s, 12).wholes)).toBe('q0 q1');
    expect(names([machine.part(q, d, 8).of(id('q2')), machine.part(q, run, 4).of(id('q0'))])).toBe('d5 t1');
    expect([machine.part(q, d, 4).of(id('q0')), machine.part(d, s, 0).of(id('d4'))]).toEqual([NONE, NONE]);
  });

  test('`ah` is a part of `eax`, and `sil` of `esi`', () => {
    const x86 = parseProblem(
      'machine x86 { class b:1(al, ah, sil) class w:2(ax(al, ah), si(sil)) class l:4(eax(ax), esi(si)) }',
    ).machine;
    const partsAt = (offset) =>
      x86.classes[2].order.map((whole) => x86.registers[x86.part(2, 0, offset).of(whole)]?.name);
    expect([partsAt(0), partsAt(1)]).toEqual([
      ['al', 'sil'],
      ['ah', undefined],
    ]);
  });

  test.each([
    ['class a:4(a0, a1(a0))', '`a1` is made of `a0`, which is no register of an earlier class'],
    ['class a:4(a0, a1) class b:4(b0(a0, a1))', '`b0` has 4 bytes, but is made of 8'],
    [`class a:4(a0) class b:8(b0..b256(${Array(257).fill('a0').join()}))`, '`a0` may lie in at most 256 registers'],
    ['class a:1(a0..a16383) class b:64(b0..b8000(a0..a16383 by 1))', 'no register can be made of 8384 others'],
    ['class a:4(a0) class b:8(b0(a0, a0))', '`b0` is made of registers that overlap each other'],
    ['class a:4(a0) unspillable class b:8(b0(a0))', 'both or neither must be spillable'],
    ['class a:4(a0..a2) class b:8(b0..b1(a0..a2))', '3 registers cannot be dealt out evenly to 2'],
  ])('%s is refused', (classes, message) => {
    expect(() => parseProblem(`machine m { ${classes} }`)).toThrow(message);
  });
});

describe('the registers for an operand', () => {
  test.each([
    ['op %v:d:part(s, 4)', 0, d, 'd0 d1 d2 d3'],
    ['%v:q:part(s, 0) = op', 1, q, 'q0 q1'],
    ['%a:tied:odd = op %b:low', 1, s, 's1 s3'],
    ['%a:s5:tied = op %b:any', 1, s, 's5'],
    ['%a:tied:s5 = op %b:low', 1, s, ''],
    ['op {%a, %b}:d', 1, s, 's1 s3 s5 s7'],
  ])('%s', (text, operand, classId, expected) => {
    expect(members(classId, parse(text).registersFor(machine, operand))).toBe(expected);
  });

  test("a group's registers meet each member's constraint", () => {
    expect(members(run, parse('op {%a, %b:odd}:run').registersForGroup(machine, 0))).toBe('t0 t2');
    expect(members(q, parse('op {%a:d, %b, %c}:q').registersForGroup(machine, 0))).toBe('q0 q1');
  });
});

test('a def of a part keeps the rest by a tie, in text as with the builder', () => {
  const builder = new ProblemBuilder('main');
  builder.startBlock();
  builder.addInstruction(0);
  builder.addPartDef(builder.addValue(q, 16), s, 4, Constraint.Fixed, id('q1'));
  for (const problem of [builder.build(), parse('%v:q1:part(s, 4) = op')]) {
    expect([problem.governorOf(0, 0), problem.roleOf(1), problem.valueOf(1)]).toEqual([1, Role.Use, 0]);
    expect([problem.partOf(machine, 0).offset, problem.fixedRegisterOf(0, 0)]).toEqual([4, id('q1')]);
  }
  expect(parse('%v:q:part(s, 4, undef) = op').operandCount).toBe(1);
});

test('each new form comes back whole from text and from JSON, and a plain Problem gains no column', () => {
  const problem = parse(`%z:zero, %v:q:part(d, 8, undef) = parameters
    {%a, %b}:d = load %z:zero
    %c:tied:odd, %v:part(s, 0) = op %a:low, %b [safepoint, maps-registers]
    %x:r0:edge(0), %y:r0:edge(1) = call -> one, two:unsplittable
    one: return; two: return`);
  validateProblem(machine, problem);
  const read = parseProblem(printProblem(machine, problem));
  expect([read.machine.data, read.problems[0].columns]).toEqual([machine.data, problem.columns]);
  const stored = (name, contract) => fromJson(name, JSON.parse(JSON.stringify(toJson(contract))));
  expect([stored('Machine', machine).data, stored('Problem', problem).columns]).toEqual([
    machine.data,
    problem.columns,
  ]);
  expect(Object.keys(toJson(parse('op %x').with({})).data).at(-1)).toBe('variableNames');
});

test('a temporary is an early def that nothing reads', () => {
  const problem = parse('%t:early, %read:early, %late = op; return %read');
  expect([0, 1, 2].map((def) => problem.isTemporary(def))).toEqual([true, false, false]);
});

test('isSsa counts parameters as defs', () => {
  const texts = ['%a = op; %b = op %a', '%a = op; %a = op', '%a = op -> b(%a); b(%a): return'];
  expect(texts.map((text) => parse(text).isSsa())).toEqual([true, false, false]);
});

test.each([
  ['op %v:d:part(r, 0)', 'no register of class d has one of class r at byte 0'],
  ['op %v:d:4:part(s, 4)', '%v is too narrow to have that part'],
  ['op %v:d:reference:part(s, 0)', '%v is a reference, so it has no parts'],
  ['%w:d = copy %v:d:part(s, 0); return', 'the instruction has no code'],
  ['%w:d:part(s, 0):tied = op %v:d:4', 'which must have its size'],
  ['%w:d:part(s, 0):tied = op %v:d, %u:d [commutes]', 'so that input cannot commute'],
  ['op %v:d:part(s, 0), %w:d:part(s, 4) [commutes]', 'the other input must read the same part'],
  ['%v:d:part(s, 0) = call', 'which a call or a clobber would destroy'],
  ['%v:d0:part(s, 0) = op [clobbers(s1)]', 'which a call or a clobber would destroy'],
  ['%v:d:early:part(s, 0) = op', 'an early def of a part cannot keep the rest'],
  ['op %v:d:part(s, 0, undef)', 'only a def that is not tied can leave the rest `undef`'],
  ['op {%a, %b, %c}:d', 'no register of class d has one of class s at byte 8'],
  ['op {%a, %b:late}:d', "a group's members must have one role"],
  ['op {%a, %b:any}:d', '%b is in a group, so it must be `reg` or held to a subset'],
  ['op {%a, %b}:d [commutes]', 'cannot commute'],
  ['op %z:zero', 'is pinned to `zero`, but', 'order(p0)', 'order(p0, p1)'],
  ['%x:r = copy %z; return %z:zero', 'only an instruction can copy it'],
  ['%x:r:tied = op %z:zero', 'it can neither commute nor be tied'],
  ['op %f:flags:stack', 'class flags cannot be spilled'],
  ['op %f:flags:memory', 'class flags cannot be spilled'],
  ['%x:edge(1) = call -> b; b: return', '%x is for edge 1, which the instruction lacks'],
  ['%x:early:edge(0) = call -> b; b: return', 'neither early nor tied'],
  ['branch -> b(%x):unsplittable, b(%y):unsplittable; b(%p): return', 'they must pass the same arguments'],
  ['op [maps-registers]', 'it maps registers, but is no safepoint'],
  ['%a:tied:s0 = op %b:s1', 'one place can be held to two subsets, or to a subset and a register, and no more'],
])('%j is refused', (...[text, message, from = '', to = '']) => {
  const on = parseProblem(printProblem(machine, []).replace(from, to)).machine;
  expect(() => validateProblem(on, parseProblem(text, { machine: on }).problems[0])).toThrow(message);
});

test('half of a pair of columns is refused', () => {
  const json = toJson(parse('op %v:d:part(s, 0)'));
  delete json.data.operandPartOffset;
  expect(() => fromJson('Problem', json)).toThrow('operandPartOffset has 0 entries, but needs 1');
});
