import { parseProblem, Registers } from '@placement/contracts';
import { computeLiveness } from '@placement/liveness';
import { problemFrom, Random, randomMachine, randomProblem, valueNamed } from '@placement/testing';
import { admissionMasks, buildInterferenceGraph, Geometry, overlap, Packer, RegisterMatrix } from './index.js';
import { Saves, Squeeze } from './index.js';

const { machine: vfp } = parseProblem(`machine vfp {
  class s:4(s0..s7) scratch(s7)
  class d:8(d0..d3(s0..s7), d4, d5) saved(d2)
  class q:16(q0..q2(d0..d5))
}
return`);
const [S, D, Q] = [0, 1, 2];
const features = ['overlap', 'wide'];

const setOf = (names) => Registers.of(names.split(' ').map((name) => vfp.registerNamed(name)));
const namesOf = (classId, set) =>
  vfp
    .membersOf(classId, set)
    .map((register) => vfp.registers[register].name)
    .join(' ');

function analysed(text) {
  const problem = problemFrom(vfp, text);
  const liveness = computeLiveness(problem);
  return { problem, liveness, masks: admissionMasks(vfp, problem, liveness), id: (name) => valueNamed(problem, name) };
}

test('a value loses each register that overlaps a clobbered one, and its pool each that overlaps a scratch one', () => {
  const { masks, id } = analysed('%x:d, %y:s = load; smash [clobbers(s1, q1)]; return %x, %y');
  expect(namesOf(D, masks.of(id('x')))).toBe('d1 d4 d5');
  expect(namesOf(S, masks.of(id('y')))).toBe('s0 s2 s3');
  expect(namesOf(D, analysed('%x:d = load; return %x').masks.poolOf(0))).toBe('d0 d1 d2 d4 d5');
});

test('a temporary may take what its call destroys, but for the register of an argument', () => {
  const { masks, id } = analysed('%x:s = load; %t:q:early = call %x:s0; return');
  expect(namesOf(Q, masks.of(id('t')))).toBe('q1 q2');
});

test('a matrix that is given no Machine agrees with a search of the values placed, through releases', () => {
  let blockedByOtherClasses = 0;
  for (let seed = 1; seed <= 40; seed++) {
    const machine = randomMachine(seed, { features });
    const problem = randomProblem(machine, seed, { features, blocks: 4 });
    const liveness = computeLiveness(problem);
    admissionMasks(machine, problem, liveness);
    const matrix = new RegisterMatrix(problem, liveness);
    const random = new Random(seed, 'matrix');
    const homes = new Map();
    for (let step = 0; step < 40 && problem.valueCount > 0; step++) {
      const value = random.below(problem.valueCount);
      if (homes.has(value)) matrix.release(homes.get(value), value);
      homes.delete(value);
      const { id, order, allocatable } = machine.classes[problem.classOf(value)];
      const rivals = [...homes].filter(([other]) => overlap(liveness, value, other)).map(([, home]) => home);
      const free = order.filter((register) => !rivals.some((home) => machine.overlaps(home, register)));
      expect(machine.membersOf(id, matrix.freeAmong(allocatable, value)).join()).toBe(free.join());
      expect(order.filter((register) => matrix.isFree(register, value)).join()).toBe(free.join());
      if (order.some((register) => !free.includes(register) && !rivals.includes(register))) blockedByOtherClasses++;
      if (free.length === 0) continue;
      homes.set(value, random.pick(free));
      matrix.assign(homes.get(value), value);
    }
  }
  expect(blockedByOtherClasses).toBeGreaterThan(50);
});

test("the geometry's tables agree with each register's aliases", () => {
  for (let seed = 1; seed <= 40; seed++) {
    const machine = randomMachine(seed, { features });
    const geometry = Geometry.of(machine);
    for (const { id, order, sharers } of machine.classes) {
      const members = order.filter((register) => (register * seed) % 3 === 0);
      expect(geometry.listed.subarray(0, geometry.list(id, Registers.of(members))).join()).toBe(members.join());
      for (const other of sharers) {
        const expected = machine.classes[other].order.filter((one) =>
          members.some((its) => machine.overlaps(one, its)),
        );
        const found = geometry.overlapping(Registers.of(members), id, other);
        expect(machine.membersOf(other, found).join()).toBe(expected.join());
      }
    }
  }
});

test('a single goes beside a taken one, or else into a quad that is broken', () => {
  const packer = new Packer(vfp, problemFrom(vfp, '%a:s, %b:d, %c:q = load; return'));
  const tightest = (free) => namesOf(S, packer.tightest(S, setOf(free), setOf(free)));
  expect(tightest('s0 s1 s2 s3 s4 s5 s7')).toBe('s7');
  expect(tightest('s0 s1 s2 s3 s4 s5')).toBe('s4 s5');
  expect(tightest('s0 s1 s2 s3')).toBe('s0 s1 s2 s3');
});

test('a save is paid once, under whichever name the register is used', () => {
  const saves = new Saves(vfp);
  const unsaved = () => [S, D, Q].map((classId) => namesOf(classId, saves.unsavedOf(classId)));
  expect(unsaved()).toEqual(['s4 s5', 'd2', 'q1']);
  saves.count(vfp.registerNamed('s5'), 1);
  expect(unsaved()).toEqual(['', '', '']);
  saves.count(vfp.registerNamed('s5'), -1);
  expect(unsaved()).toEqual(['s4 s5', 'd2', 'q1']);
});

test('a quad blocks four singles, and any number of singles only the doubles that have singles', () => {
  const singles = Array.from({ length: 7 }, (_, index) => `%s${index}`);
  const text = `${singles.map((name) => `${name}:s`)}, %d:d, %q:q = load; return ${singles}, %d, %q`;
  const { problem, liveness, masks, id } = analysed(text);
  const allowed = Array.from({ length: problem.valueCount }, (_, value) => masks.of(value));
  const squeeze = new Squeeze(vfp, problem, buildInterferenceGraph(problem, liveness, allowed, Infinity));
  expect(['s0', 'd', 'q'].map((name) => squeeze.totals[id(name)])).toEqual([6 + 2 + 4, 4 + 2, 2 + 1]);
  expect(singles.map((name) => squeeze.count(id('d'), id(name), -1))).toEqual([6, 6, 6, 5, 4, 3, 2]);
});
