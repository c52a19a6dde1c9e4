/** Shrink-wrapping, tail merging and loop alignment: what they make, and that the last check rejects their faults. */
import { ALIGN, type CheckSubject, Kind, label, Line, Meaning, register } from '@placement/machine-ir';
import { checkCompacted, checkFinished, LABEL } from '@placement/machine-ir/internal';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { differs, execute } from './execute.test-support.js';
import { subjectsOf } from './subjects.test-support.js';

jest.mock('@placement/machine-ir/internal', () => {
  const actual = jest.requireActual('@placement/machine-ir/internal');
  return { ...actual, checkFinished: jest.fn(actual.checkFinished), checkCompacted: jest.fn(actual.checkCompacted) };
});

const SOURCE = readFileSync(join(__dirname, 'layout.pir'), 'utf8');
const SEEDS = Array.from({ length: 24 }, (_, seed) => seed + 1);
const FUEL = 120;

const is = (line: Line, meaning: Meaning) => line.opcode.meaning === meaning;
const leadsOn = (line: Line) => is(line, Meaning.Branch) || is(line, Meaning.Jump);
const labelOf = ({ args }: Line) => args[args.length - 1].id;
const redirected = (line: Line, id: number) => line.restated(line.opcode, line.args.with(-1, label(id)));
const changed = (subject: CheckSubject, changes): CheckSubject => ({
  ...subject,
  finished: { ...subject.finished, ...changes },
});
const spliced = (subject: CheckSubject, at: number, count: number, ...added: Line[]) =>
  changed(subject, { lines: subject.finished.lines.toSpliced(at, count, ...added) });
const indicesOf = ({ finished }: CheckSubject, fits: (line: Line) => boolean) =>
  finished.lines.flatMap((line, at) => (fits(line) ? [at] : []));
const labelsOf = ({ finished }: CheckSubject) => finished.lines.filter(({ opcode }) => opcode === LABEL).map(labelOf);

function misdirections(subject: CheckSubject): CheckSubject[] {
  const { lines } = subject.finished;
  return indicesOf(subject, leadsOn).flatMap((at) =>
    labelsOf(subject).map((id) => spliced(subject, at, 1, redirected(lines[at], id))),
  );
}

const losses = (subject: CheckSubject) =>
  indicesOf(subject, ({ opcode }) => opcode.meaning < Meaning.Label).map((at) => spliced(subject, at, 1));

/** Each label stands one line earlier, or later. */
const slips = (subject: CheckSubject) =>
  indicesOf(subject, ({ opcode }) => opcode === LABEL).flatMap((at) =>
    [at - 1, at + 1].map((to) => spliced(spliced(subject, at, 1), Math.max(to, 0), 0, subject.finished.lines[at])),
  );

/** Of the mutants that some run shows to be wrong, there must be some, and the check must reject each. */
function expectWrongRejected(right: CheckSubject, mutants: CheckSubject[], check: (mutant: CheckSubject) => unknown) {
  const runs = SEEDS.map((seed) => execute(right, seed, FUEL));
  const wrong = mutants.filter((mutant) => SEEDS.some((seed, at) => differs(runs[at], execute(mutant, seed, FUEL))));
  expect(wrong.length).toBeGreaterThan(0);
  for (const mutant of wrong) expect(() => check(mutant)).toThrow(`function \`${right.selected.problem.name}\``);
}

describe.each(['x86_64', 'aarch64'] as const)('%s', (target) => {
  let early: CheckSubject, twice: CheckSubject, tails: CheckSubject;
  let checkTails: (mutant: CheckSubject) => void;

  beforeAll(() => {
    const spy = jest.mocked(checkCompacted).mockClear();
    [early, twice] = subjectsOf(SOURCE, { target, profile: 'O2', allocator: 'linear-scan' });
    const [loose, stops, finished] = spy.mock.calls.findLast(([{ selected }]) => selected.problem.name === 'tails');
    tails = { ...loose, finished };
    checkTails = (mutant) => checkCompacted(loose, stops, mutant.finished);
  });

  const prologueOf = (subject: CheckSubject, which = 0) => {
    const [at] = indicesOf(
      subject,
      (line) => line.opcode === LABEL && labelOf(line) === subject.finished.latePrologues[which],
    );
    return at + 1;
  };

  test('the early exits run with no frame, though the parameters live over the calls', () => {
    expect([early, twice].map(({ finished }) => finished.latePrologues.length)).toEqual([1, 2]);
    const { lines } = early.finished;
    const paths = SEEDS.map((seed) => execute(early, seed, FUEL).path.map((at) => lines[at]));
    const leaving = paths.filter((path) => !path.some((line) => is(line, Meaning.Call)));
    const { stackPointer } = early.instructionSet;
    expect(new Set(leaving.map((path) => path.length)).size).toBe(2);
    expect(
      leaving.flat().filter(({ args }) => args.some(({ kind, id }) => kind !== Kind.Label && id === stackPointer)),
    ).toEqual([]);
  });

  test('three equal tails stand once, and the loop is aligned', () => {
    const { lines } = tails.finished;
    expect(lines.filter((line) => is(line, Meaning.Call))).toHaveLength(2);
    const [padding, ...others] = indicesOf(tails, ({ opcode }) => opcode === ALIGN);
    const back = lines.slice(padding).find(leadsOn);
    expect([others, labelOf(back)]).toEqual([[], labelOf(lines[padding + 1])]);
  });

  describe.each([
    ['a branch or a jump to another label', misdirections],
    ['a lost instruction', losses],
    ['a label that slips', slips],
  ])('%s is rejected', (_, mutantsOf) => {
    test('around a late prologue', () => {
      for (const subject of [early, twice]) expectWrongRejected(subject, mutantsOf(subject), checkFinished);
    });
    test('among merged tails', () => expectWrongRejected(tails, mutantsOf(tails), checkTails));
  });

  test('a prologue that the function does not own up to, or that differs from the other, is rejected', () => {
    expect(() => checkFinished(changed(twice, { latePrologues: twice.finished.latePrologues.slice(1) }))).toThrow(
      'twice',
    );
    expect(() => checkFinished(spliced(twice, prologueOf(twice, 1) + 1, 1))).toThrow('not the same as the first');
  });

  test('a late prologue may overwrite no register that a value could be in', () => {
    const { lines } = early.finished;
    const move = lines.find((line) => is(line, Meaning.Move) && line.args.every(({ kind }) => kind === Kind.Register));
    const [one, other] = early.machine.classes[0].order;
    const mutant = spliced(early, prologueOf(early), 0, new Line(move.opcode, [register(one), register(other)]));
    expect(() => checkFinished(mutant)).toThrow('the prologue is late, and overwrites');
  });

  test('code that needs the frame may not run before the prologue, even as the Allocation has it', () => {
    const { lines, latePrologues } = early.finished;
    const { blockCount, edgeCount } = early.selected.problem;
    const start = prologueOf(early);
    const end = lines.findIndex(({ opcode }, at) => at >= start && opcode === LABEL);
    // The slow block loses its prologue, which now leads from a label that nothing names to a copy of that block.
    const exit = lines.findIndex((line, at) => at > end && is(line, Meaning.Exit));
    const bare = lines.slice(end + 1, exit + 1).filter(({ opcode }) => opcode !== LABEL && opcode.length > 0);
    const work = bare.slice(0, bare.findLastIndex((line) => line.origin >= 0 && !is(line, Meaning.Exit)) + 1);
    const unused = Array.from({ length: edgeCount }, (_, edge) => 2 * blockCount + edgeCount + edge).findLast(
      (id) => !labelsOf(early).includes(id),
    );
    const mutant = changed(spliced(early, start, 0, ...work, bare.at(-1), new Line(LABEL, [label(unused)])), {
      latePrologues: latePrologues.with(0, unused),
    });
    expect(() => checkFinished(mutant)).toThrow('the prologue has not run');
  });

  test('call-frame rules that are not those of the code at their address are rejected', () => {
    const isSwitch = ({ opcode, isAttached }: Line) => opcode.name === '.cfi_restore_state' && !isAttached;
    const mutants = [early, twice].flatMap((subject) =>
      indicesOf(subject, isSwitch).map((at) => spliced(subject, at, 1)),
    );
    expect(mutants.length).toBeGreaterThanOrEqual(2);
    for (const mutant of mutants) expect(() => checkFinished(mutant)).toThrow('call-frame rules');
  });

  test('merging may neither part an epilogue nor lose its call-frame rules, and padding may not follow its label', () => {
    const { lines } = tails.finished;
    const [padding] = indicesOf(tails, ({ opcode }) => opcode === ALIGN);
    const attached = indicesOf(tails, ({ isAttached }) => isAttached);
    expect(attached.length).toBeGreaterThan(3);
    for (const at of attached) {
      expect(() => checkTails(spliced(tails, at, 1))).toThrow('it should be');
      expect(() => checkTails(spliced(tails, at, 0, lines[padding]))).toThrow('it should be');
    }
    expect(() => checkTails(spliced(tails, padding, 2, lines[padding + 1], lines[padding]))).toThrow('tails');
    expect(() => checkTails(spliced(tails, padding + 1, 0, lines[padding + 1]))).toThrow('stands twice');
    expect(() => checkTails(tails)).not.toThrow();
  });
});
