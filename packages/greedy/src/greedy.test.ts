import { readFileSync } from 'node:fs';
import { isRegister, parseProblem } from '@placement/contracts';
import { linearScan } from '@placement/linear-scan';
import { loopWeights } from '@placement/loop-weights';
import { machineWith, problemFrom, randomMachine, randomProblem, valueNamed } from '@placement/testing';
import { editsOf, inputOf } from './greedy.test-support.js';
import { createGreedy, greedy } from './index.js';
import { DEFAULTS } from './options.js';

function inputFrom(options, text) {
  const machine = machineWith(options);
  return inputOf(machine, problemFrom(machine, text));
}

function counts(options, text, allocator = greedy) {
  return editsOf(allocator, inputFrom(options, text));
}

function machineSaving(saves) {
  return parseProblem(`machine m { class int(r0..r7) saved(r4..r7) ${saves} } return`).machine;
}

/** A value lives over one call of this frequency. */
function overOneCall(saves, frequency, atEntry = '') {
  const machine = machineSaving(saves);
  const text = `entry frequency 1: ${atEntry} %x = load; branch -> calls, done
    calls frequency ${frequency}: call; jump -> done
    done frequency 1: print %x; return`;
  return inputOf(machine, problemFrom(machine, text));
}

const twoLoops = `entry frequency 1: %x = load; jump -> first
  first frequency 10: %a = load; %b = load; print %a; print %b; branch -> first, between
  between frequency 1: jump -> second
  second frequency 100: print %x; print %x; branch -> second, done
  done frequency 1: return`;

function randomInput(seed, features = []) {
  const machine = randomMachine(seed, { features });
  return inputOf(machine, randomProblem(machine, seed, { blocks: 2 + (seed % 12), blockLength: 6, features }));
}

/** Cold values fill a class of 40 before a hot one comes. */
function crowdedWideInput() {
  const names = Array.from({ length: 40 }, (_, index) => `%cold${index}`);
  const text = `${names.map((name) => `${name} = load`).join(';')}; jump -> loop
    loop: %hot = load; print %hot; branch -> loop, done
    done: ${names.map((name) => `print ${name}`).join(';')}; return`;
  return inputFrom({ registers: 40 }, text);
}

const loopWithRareCall = `entry frequency 1: %x = load; jump -> loop
  loop frequency 100: print %x; branch -> rare, latch
  rare frequency 2: call; jump -> latch
  latch frequency 100: print %x; branch -> loop, done
  done frequency 1: return`;

test('a value stays in a caller-saved register round a loop, and is reloaded only after a rare call', () => {
  expect(counts({}, loopWithRareCall)).toMatchObject({ weightedSpills: 1, weightedReloads: 2, moves: 0 });
  expect(counts({}, loopWithRareCall, linearScan).weightedReloads).toBe(200);
});

test('a value that a loop does not mention gives up its register for that loop alone', () => {
  const text = `%x = load; jump -> first
    first: print %x; branch -> first, between
    between: %y = load; jump -> second
    second: print %y; branch -> second, after
    after: jump -> third
    third: print %x; branch -> third, done
    done: return`;
  expect(counts({ registers: 1 }, text)).toMatchObject({ weightedSpills: 1, weightedReloads: 1 });
});

test('a callee-saved register is opened for a hot path, and not for a cold one', () => {
  const text = (frequency) => `entry frequency 1: %x = load; print %x; branch -> calls, done
    calls frequency ${frequency}: call; print %x; call; print %x; call; jump -> done
    done frequency 1: return %x`;
  expect(counts({ registers: 2, calleeSaved: 1 }, text(0.01)).clobbered).toEqual([0]);
  expect(counts({ registers: 2, calleeSaved: 1 }, text(1))).toMatchObject({ clobbered: [1], cost: 0 });
});

describe('where saves are more compact than spills', () => {
  const opened = (...shape) => editsOf(greedy, overOneCall(...shape)).clobbered.filter((id) => id >= 4).length;

  test('a cooler call opens a register, but a cold one still does not', () => {
    expect([opened('', 0.5), opened('pushed', 0.5), opened('pushed', 0.001)]).toEqual([0, 1, 0]);
  });

  test('a function that always calls opens one sooner', () => {
    expect([opened('pushed', 0.2), opened('pushed', 0.2, 'call;')]).toEqual([0, 1]);
  });

  test('the second register of a pair is free', () => {
    const text = `entry frequency 1: %hot = load; %cool = load; branch -> calls, done
      calls frequency 0.001: call; jump -> done
      done frequency 1: print %cool; call; print %hot; return`;
    const savedWith = (saves) => {
      const machine = machineSaving(saves);
      const allocator = createGreedy({ spillSizeCost: 0 });
      return editsOf(allocator, inputOf(machine, problemFrom(machine, text))).clobbered.filter((id) => id >= 4);
    };
    expect([savedWith(''), savedWith('paired')]).toEqual([[4], [4, 5]]);
  });
});

test('a value that is busy in one loop gives up its register around another, where it is idle', () => {
  expect(counts({ registers: 2 }, twoLoops)).toMatchObject({ weightedSpills: 1, weightedReloads: 1 });
  expect(counts({ registers: 2 }, twoLoops, createGreedy({ yieldShare: 0 })).cost).toBeGreaterThanOrEqual(20);
});

test('a busy value opens one without a cut only if it lives over a hot call', () => {
  const text = (frequency) => `entry frequency 1: %x = load; print %x; print %x; print %x; branch -> calls, done
    calls frequency ${frequency}: call; jump -> done
    done frequency 1: return %x`;
  const cutless = createGreedy({ workPerInstruction: 0 });
  const notesAt = (frequency) => {
    const noteFallback = jest.fn();
    cutless.place({ ...inputFrom({ registers: 2, calleeSaved: 1 }, text(frequency)), noteFallback });
    return noteFallback.mock.calls.length;
  };
  expect([notesAt(1), notesAt(0.01)]).toEqual([0, 1]);
});

test('a constant is made before a loop and again after its call, and never stored', () => {
  const text = loopWithRareCall.replace('%x = load', '%x:remat = constant');
  expect(counts({}, text)).toMatchObject({ cost: 0, remats: 2, slots: 0 });
});

test('a register is kept free to stage a stack operand, so none is borrowed', () => {
  const text = `%a = load; %b = load; %c = load; jump -> loop
    loop: print %a, %b; branch -> loop, done
    done: print %c; return %a, %b`;
  expect(counts({ registers: 2 }, text).slots).toBeLessThanOrEqual(2);
});

test('a value that is changed in place just before a call is stored once, after the change', () => {
  const text = `entry frequency 1: jump -> loop
    loop frequency 10: %x = load; %x:tied = negate %x; %x:tied = negate %x; call; print %x; branch -> loop, done
    done frequency 1: return`;
  expect(counts({}, text)).toMatchObject({ weightedSpills: 10, weightedReloads: 10 });
});

test('within a block, the value that is wanted last gives way, though another has waited longer', () => {
  const text = `%old = load; ${'wait; '.repeat(20)}%late = load; %brief = load; print %brief; print %old; return %late`;
  const input = inputFrom({ registers: 2 }, text);
  const placement = greedy.place(input);
  const isKept = (name) => isRegister(placement.placeAt(valueNamed(input.problem, name), 23));
  expect(['old', 'late'].map(isKept)).toEqual([true, false]);
});

test('a value that finds no callee-saved register is split around its calls at once, with no search for a register', () => {
  const allocator = createGreedy({ mostCandidates: 0, leastStake: 1e9 });
  expect(counts({}, loopWithRareCall, allocator)).toMatchObject({ weightedSpills: 1, weightedReloads: 2 });
});

test('where a callee-saved register is not worth opening, the lightest value is the one to be spilled', () => {
  const text = `entry frequency 1: branch -> cold, done
    cold frequency 0.01: %long = load; %a = load; %b = load; print %a; print %b; print %a; print %b; return %long
    done frequency 1: return`;
  const allocator = createGreedy({ sizeCost: 0 });
  expect(counts({ registers: 3, calleeSaved: 1 }, text, allocator)).toMatchObject({ cost: 0.02, clobbered: [0, 1] });
});

test('a chain of ties and copies takes the register that its end is fixed to', () => {
  expect(counts({}, '%a = load; %b:tied = negate %a; %c = copy %b; return %c:r3').cost).toBe(0);
});

describe('under a weigher', () => {
  function keptWith(factors) {
    const input = inputFrom(
      { registers: 1 },
      '%a:any = load; %b:any = load; use %a:any; use %b:any; use %a:any; use %b:any; return',
    );
    const { problem } = input;
    for (const [name, factor] of Object.entries(factors))
      input.weights.columns.valueWeight[valueNamed(problem, name)] *= factor;
    const placement = greedy.place(input);
    return ['a', 'b'].filter((name) => isRegister(placement.placeAt(valueNamed(problem, name), 3)));
  }

  test('the value that it favours has the register', () => {
    expect([keptWith({ a: 3 }), keptWith({ b: 3 }), keptWith({ a: 0 })]).toEqual([['a'], ['b'], ['b']]);
  });

  test('weights count only beside one another', () => {
    for (let seed = 1; seed <= 20; seed++) {
      const input = randomInput(seed);
      const weights = loopWeights(input);
      weights.columns.valueWeight.forEach((weight, value, column) => (column[value] = weight * 1024));
      expect(greedy.place({ ...input, weights })).toEqual(greedy.place({ ...input, usualWeights: input.weights }));
    }
  });
});

test('a result does not depend on the functions that came before', () => {
  for (let seed = 1; seed <= 60; seed++) {
    const input = randomInput(seed);
    expect(greedy.place(input)).toEqual(createGreedy().place(input));
  }
});

describe('options', () => {
  const inputs = Array.from({ length: 40 }, (_, index) => randomInput(index + 1));
  inputs.splice(8, 0, ...[1, 2, 3, 4].map((seed) => randomInput(seed, ['overlap', 'groups'])));
  inputs.splice(10, 0, crowdedWideInput());
  inputs.splice(
    10,
    0,
    overOneCall('paired', 0.01),
    overOneCall('pushed', 0.2, 'call;'),
    inputFrom({ registers: 2 }, twoLoops),
  );
  const placementsUnder = (options) => inputs.map(createGreedy({ spareInstructions: 0, ...options }).place);
  const usual = placementsUnder({});

  test.each(Object.keys(DEFAULTS).filter((key) => key !== 'spareInstructions'))(
    '%s is honoured, and safe at either extreme',
    (key) => {
      const extremes = [['densityStep', 'ownBlockFactor'].includes(key) ? 1 : 0, 1000].map((setting) => ({
        [key]: setting,
      }));
      for (const options of extremes) for (const input of inputs.slice(0, 14)) editsOf(createGreedy(options), input);
      expect(extremes.map(placementsUnder)).not.toEqual([usual, usual]);
    },
  );

  test('the manual gives each with its default', () => {
    const rows = readFileSync('docs/research/greedy.md', 'utf8').matchAll(/^\| `(\w+)` +\| +([\d.,]+) \|/gm);
    expect(Object.fromEntries([...rows].map(([, key, usual]) => [key, Number(usual.replace(',', ''))]))).toEqual(
      DEFAULTS,
    );
  });

  test.each([
    [{ lenghtBias: 1 }, 'unknown key `lenghtBias`'],
    [{ grain: '4' }, '`grain` must be a number'],
    [{ sizeCost: -1 }, 'sizeCost must be finite and at least 0, not -1'],
    [{ leastStake: NaN }, 'leastStake must be finite'],
    [{ densityStep: 0.5 }, 'densityStep must be finite and at least 1'],
  ])('%j is refused', (options, message) => expect(() => createGreedy(options)).toThrow(message));
});

describe('bounds', () => {
  function notesOn(input, options) {
    const noteFallback = jest.fn();
    editsOf(createGreedy(options), { ...input, noteFallback });
    return noteFallback.mock.calls.flat();
  }

  test('N values over N branches stop being split, and it says so', () => {
    const names = Array.from({ length: 60 }, (_, index) => index);
    const diamonds = names.map((n) => `b${n}: %v${n} = load; branch -> c${n}, b${n + 1}\nc${n}: jump -> b${n + 1}`);
    const input = inputFrom({}, `${diamonds.join('\n')}\nb60: ${names.map((n) => `use %v${n}`).join('; ')}; return`);
    expect(notesOn(input, {})).toEqual([]);
    expect(notesOn(input, { spareInstructions: 0 })).toEqual([
      'splitting ran out of work, so later pieces spilled whole',
    ]);
  });

  test('it says so when it runs out of evictions', () => {
    const input = inputFrom({ registers: 1 }, '%a = load; %b = load; use %b; use %b; return %a');
    expect(notesOn(input, { evictionsPerInstruction: 0 })).toEqual([expect.stringContaining('too many evictions')]);
  });
});
