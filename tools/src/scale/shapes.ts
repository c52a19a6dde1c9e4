/**
 * Functions of any size, each built to catch one way for a compiler to be quadratic. None needs more than linear work.
 * Only `crossing` has both many blocks and many live values.
 */
import { type Edge, ODD, SEED, ShapeWriter, type Value } from './shape-writer.js';

/** Writes about `size` instructions, and gives the result. */
type Shape = (code: ShapeWriter, size: number) => Value;

/** A single block with little pressure. */
const straight: Shape = (code, size) => {
  const window = code.sequence(SEED, 4);
  while (code.size < size) {
    window.push(code.stir(window[3], window[0]));
    window.shift();
  }
  return code.combine(window);
};

/** Every third instruction's value is live in the middle, so they all interfere. */
const dense: Shape = (code, size) => code.combine(code.sequence(SEED, share(size, 3)));

/** A few values that outlive one peak of pressure after another. */
const waves: Shape = (code, size) => {
  const lasting = code.sequence(SEED, 8);
  let state: Value = SEED;
  while (code.size < size) state = code.stir(state, code.combine([...lasting, code.combine(code.sequence(state, 40))]));
  return state;
};

/** A hundred values live through each of many if-else blocks. */
const diamonds: Shape = (code, size) => {
  const window = code.sequence(SEED, 100);
  for (let index = 0; code.size < size; index++) {
    const [left, right, join] = ['left', 'right', 'join'].map((name) => name + index);
    code.branch('slt', window[99], 0, [left], [right]);
    code.block(left);
    code.jump([join, code.stir(window[0], window[99])]);
    code.block(right);
    code.jump([join, code.stir(window[0], window[50])]);
    window.shift();
    window.push(...code.block(join, 1));
  }
  return code.combine(window);
};

/** N values live over N branches: each if-else makes one, and nothing reads them until the end. */
const crossing: Shape = (code, size) => {
  const made = Array.from({ length: share(size, 8) }, (_, index) => {
    const [left, right, join] = ['left', 'right', 'join'].map((name) => name + index);
    const drawn = code.binary('mul', SEED, 2 * index + 1);
    code.branch('slt', drawn, 0, [left], [right]);
    code.block(left);
    code.jump([join, code.binary('lshr', drawn, 7)]);
    code.block(right);
    code.jump([join, index]);
    return code.block(join, 1)[0];
  });
  return code.combine(made);
};

/** Each loop lies within the last. One counter bounds them all, so few values are live. */
const nest: Shape = (code, size) => {
  const depth = share(size, 10);
  const chanceToRepeat = 2n ** 64n / BigInt((depth >> 2) + 3);
  let [state, fuel]: Value[] = [SEED, 64 * depth];
  for (let level = 0; level < depth; level++) {
    code.jump([`head${level}`, state, fuel]);
    [state, fuel] = code.block(`head${level}`, 2);
  }
  for (let level = depth - 1; level >= 0; level--) {
    state = code.stir(state, fuel);
    fuel = code.binary('sub', fuel, 1);
    code.branch(
      'ult',
      state,
      code.whileFuelled(fuel, chanceToRepeat),
      [`head${level}`, state, fuel],
      [`after${level}`],
    );
    code.block(`after${level}`);
  }
  return code.stir(state, fuel);
};

/** Many short loops, each of which reads one of forty values that live through them all. */
const loops: Shape = (code, size) => {
  const lasting = code.sequence(SEED, 40);
  let state = SEED;
  for (let index = 0; code.size < size; index++) {
    code.jump([`loop${index}`, state, code.binary('add', code.binary('lshr', state, 62), 2)]);
    const [carried, trips] = code.block(`loop${index}`, 2);
    state = code.stir(carried, lasting[index % lasting.length]);
    const left = code.binary('sub', trips, 1);
    code.branch('ne', left, 0, [`loop${index}`, state, left], [`after${index}`]);
    code.block(`after${index}`);
  }
  return code.combine([...lasting, state]);
};

/** A dispatch loop: one block has all the cases as successors, and another has them as predecessors. */
const interpreter: Shape = (code, size) => {
  const cases = Array.from({ length: share(size, 5) }, (_, index): Edge => [`case${index}`]);
  code.jump(['dispatch', 0, ...code.sequence(SEED, 8)]);
  const [step, ...state] = code.block('dispatch', 9);
  code.switch(code.binary('urem', step, cases.length + 1), cases, ['next', ...state]);
  cases.forEach(([label], index) => {
    const written = index % 8;
    const read = (written + 1 + ((index >> 3) % 7)) % 8;
    code.block(label);
    code.jump(['next', ...state.with(written, code.stir(code.stir(state[written], index + 1), state[read]))]);
  });
  const after = code.block('next', 8);
  const nextStep = code.binary('add', step, 1);
  code.branch('ult', nextStep, 3 * cases.length, ['dispatch', nextStep, ...after], ['done']);
  code.block('done');
  return code.combine(after);
};

/** A back edge whose parallel move is one long cycle. */
const rotation: Shape = (code, size) => {
  const width = share(size, 4);
  code.jump(['loop', code.binary('add', code.binary('and', SEED, 7), 30), ...code.sequence(SEED, width)]);
  const [trips, first, ...others] = code.block('loop', width + 1);
  const left = code.binary('sub', trips, 1);
  code.branch('ne', left, 0, ['loop', left, ...others, first], ['done']);
  code.block('done');
  return code.combine([first, ...others]);
};

/** Many calls, and more values of each class across them than a call preserves. */
const calls: Shape = (code, size) => {
  const integers = code.sequence(SEED, 48);
  const doubles = integers
    .slice(32)
    .map((value) => code.define(`sitofp i64 ${code.binary('ashr', value, 24)} to double`));
  let state = SEED;
  for (let index = 0; index < integers.length || code.size < size; index++) {
    const stirred = code.binary('mul', state, ODD);
    state = code.define(`call i64 @callee(i64 ${stirred}, i64 ${integers[index % 48]}, double ${doubles[index % 16]})`);
  }
  return state;
};

/** Each block goes on to the next or to a distant one, so cycles have many entries. Without fuel it always goes on. */
const irreducible: Shape = (code, size) => {
  const count = share(size, 10) + 3;
  code.jump(['node0', SEED, 1, 50 * count]);
  for (let node = 0; node < count; node++) {
    const [first, second, fuel] = code.block(`node${node}`, 3);
    const stirred = code.stir(first, second);
    const left = code.binary('sub', fuel, 1);
    const distant = (node * 7919 + (count >> 1)) % count;
    const away: Edge = [`node${distant === node + 1 ? node : distant}`, stirred, first, left];
    code.branch('slt', code.whileFuelled(left, stirred), 0, away, [`node${node + 1}`, stirred, second, left]);
  }
  return code.combine(code.block(`node${count}`, 3));
};

/** A ladder of early exits, all critical edges into one block. */
const exits: Shape = (code, size) => {
  let state = SEED;
  for (let index = 0; code.size < size; index++) {
    state = code.stir(state, index + 1);
    code.branch('eq', state, SEED, ['done', state], [`rung${index}`]);
    code.block(`rung${index}`);
  }
  code.jump(['done', state]);
  return code.block('done', 1)[0];
};

/** Blocks that only pass a value on, written against the order in which they run. */
const chain: Shape = (code, size) => {
  let state = code.stir(SEED, 1);
  for (let index = 0; code.size < size; index++) {
    code.jump([`link${index}`, state]);
    [state] = code.block(`link${index}`, 1);
  }
  code.reverseBlocks();
  return code.stir(state, SEED);
};

/** Only what surrounds the others. */
const empty: Shape = () => SEED;

function share(size: number, parts: number): number {
  return Math.max(2, Math.floor(size / parts));
}

const GROWING = {
  straight,
  dense,
  waves,
  diamonds,
  crossing,
  nest,
  loops,
  interpreter,
  rotation,
  calls,
  irreducible,
  exits,
  chain,
};

export type ShapeName = keyof typeof GROWING;
export const SHAPES = Object.keys(GROWING) as ShapeName[];

/** LLVM IR for any target. */
export function shapeModule(name: ShapeName | 'empty', size: number): string {
  const code = new ShapeWriter();
  return code.finish({ ...GROWING, empty }[name](code, size));
}
