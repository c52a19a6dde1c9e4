import { Machine, Registers } from './index.js';

function machineOf(...counts) {
  const classes = counts.map((count, index) => {
    const order = Array.from({ length: count }, (_, id) => `c${index}_${id}`);
    return { name: `c${index}`, size: 4, registers: order.map((name) => ({ name })), order };
  });
  return new Machine({ name: 'm', classes });
}

test.each([
  ['a mask', machineOf(20, 32)],
  ['a narrow class that straddles the last id of a mask', machineOf(...Array(7).fill(32), 20, 30)],
  ['a class of 33', machineOf(33)],
  ['a second class of 1,024', machineOf(1024, 1024)],
])('sets of %s behave as sets of ids do', (_, machine) => {
  const { id, order } = machine.classes.at(-1);
  const lists = [1, 2, 3, 7, 31, 1000].flatMap((step) => [
    order.filter((_, index) => index % step === 0),
    order.filter((_, index) => index % step === step - 1),
    order.slice(0, step),
  ]);
  for (const [index, one] of lists.entries()) {
    const other = new Set(lists[(index * 5 + 1) % lists.length]);
    const [a, b] = [Registers.of(one), Registers.of([...other])];
    const rest = one.filter((register) => !other.has(register));
    expect(machine.membersOf(id, a)).toEqual(one);
    expect(order.filter((register) => Registers.has(a, register))).toEqual(one);
    expect([Registers.count(a), machine.firstOf(id, a)]).toEqual([one.length, one[0] ?? -1]);
    expect(Registers.union(a, b)).toBe(Registers.of([...other, ...one]));
    expect(Registers.intersect(a, b)).toBe(Registers.of(one.filter((register) => other.has(register))));
    expect(Registers.subtract(a, b)).toBe(Registers.of(rest));
    expect(Registers.avoiding(a, b)).toBe(Registers.of(rest.length > 0 ? rest : one));
    expect(one.reduce(Registers.without, a)).toBe(Registers.none);
    const words = new Int32Array(Math.ceil(order.length / 32));
    machine.toWords(id, a, words);
    expect(order.filter((_, bit) => words[bit >> 5] & (1 << bit))).toEqual(one);
    expect(machine.fromWords(id, words)).toBe(a);
    for (const column of [Registers.column(1, machine), Registers.column(1)]) {
      column[0] = a;
      expect(column[0]).toBe(a);
    }
  }
});

test('narrow classes are numbered densely, and a wide one starts at 256', () => {
  const firsts = (machine) => machine.classes.map(({ firstRegister }) => firstRegister);
  expect(firsts(machineOf(32, 32, 8))).toEqual([0, 32, 64]);
  expect(firsts(machineOf(8, 33, 8, 40))).toEqual([0, 256, 289, 297]);
});
