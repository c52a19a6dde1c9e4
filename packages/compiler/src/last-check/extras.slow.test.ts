/** Each mutant here is wrong by its making, so each must be rejected, and for the right reason. */
import { type CheckSubject, immediate, Kind, label, type Line, Meaning, opcode, register } from '@placement/machine-ir';
import { checkFinished, LABEL, UNWINDS } from '@placement/machine-ir/internal';
import { Random } from '@placement/testing';
import { subjectsOf } from './subjects.test-support.js';

jest.mock('@placement/machine-ir/internal', () => {
  const actual = jest.requireActual('@placement/machine-ir/internal');
  return { ...actual, checkFinished: jest.fn(actual.checkFinished) };
});

const withLines = (subject: CheckSubject, lines): CheckSubject => ({
  ...subject,
  finished: { ...subject.finished, lines },
});
const isAssembly = ({ opcode }: Line) => opcode.meaning === Meaning.Assembly;

/** Spoils each line that fits, in each way that `spoil` gives lines for. */
function expectRejected(
  subjects: CheckSubject[],
  fits,
  spoil: (line: Line, subject: CheckSubject) => Line[][],
  reason,
) {
  const mutants = subjects.flatMap((subject) => {
    const { lines } = subject.finished;
    return lines.flatMap((line, at) =>
      fits(line, subject)
        ? spoil(line, subject).map((made) => withLines(subject, lines.toSpliced(at, 1, ...made)))
        : [],
    );
  });
  expect(mutants.length).toBeGreaterThanOrEqual(subjects.length);
  for (const mutant of mutants) expect(() => checkFinished(mutant)).toThrow(reason);
}

/** The line, with its last label changed to each other that the function has. */
function misdirected(line: Line, { finished }: CheckSubject): Line[][] {
  const at = line.args.findLastIndex(({ kind }) => kind === Kind.Label);
  const others = finished.lines.filter(({ opcode, args }) => opcode === LABEL && args[0].id !== line.args[at].id);
  return others.map(({ args }) => [line.restated(line.opcode, line.args.with(at, label(args[0].id)))]);
}

const UNWINDING = `mark_branch_targets
function @f(var %a: i64, %to: ptr) -> i64 personality @p {
  %a = invoke @g(%a) to second unwind pad
second:
  %a = invoke @g(%a) to third unwind pad
third:
  indirect_jump %to, [done, again]
again:
  return 7
pad:
  %exception, %selector = landing_pad cleanup
  call @h(%exception, %a)
done:
  return %a
}
constant @table = block_address(@f, done), block_address(@f, again)`;
const ASSEMBLY = `function @f(%a: i64, %b: i64) -> i64 {
  %x: i64 = assembly volatile "one {0}, {1}" (out early ["r"], in ["r"] %a)
  %y: i64 = assembly "two {0}, {1}, {label 0}" (out ["r"], in ["r"] %x) to on or [away]
on:
  %z: i64 = call @g(%y)
  return %z
away:
  %sum = add %y, %b
  return %sum
}`;
const SCOPES = `function @f(%c: i1) stack_protector {
  %a = reserve 64 near_canary 3
  %b = reserve 64 near_canary 3
  %plain = reserve 64
  call @g(%plain)
  jump loop
loop:
  lifetime_start %a
  call @g(%a)
  branch %c, ends, on
ends:
  lifetime_end %a
on:
  lifetime_start %b
  call @g(%b)
  lifetime_end %b
  branch %c, loop, done
done:
  return
}`;

describe.each(['x86_64', 'aarch64'])('%s', (target) => {
  const eachWay = (text: string) =>
    [{}, { allocator: 'contrarian' }, { profile: 'debug' }].flatMap((choice) =>
      subjectsOf(text, { target, ...choice }),
    );
  const unwinds = ({ opcode }: Line) => opcode === UNWINDS;

  test('a call that unwinds to no pad, to another place, or with the clauses of another', () => {
    const spoil = (line: Line, subject: CheckSubject) => [
      [],
      [line.restated(UNWINDS, [line.args[0], immediate(line.args[1].offset + 1)])],
      ...misdirected(line, subject),
    ];
    expectRejected(eachWay(UNWINDING), unwinds, spoil, 'the call before it should unwind to');
  });

  test('a lost mark', () => {
    const isMark = (line: Line, { instructionSet, finished }: CheckSubject) =>
      line.opcode === instructionSet.landingMark?.row && finished.lines.indexOf(line) >= finished.bodyStart;
    expectRejected(eachWay(UNWINDING), isMark, () => [[]], 'finds no mark');
  });

  test('assembly that is lost, doubled, or has another register', () => {
    const spoil = (line: Line) => [
      [],
      [line, line],
      ...[0, 1].map((at) => [line.restated(line.opcode, line.args.with(at, register(line.args[at].id === 2 ? 1 : 2)))]),
    ];
    expectRejected(eachWay(ASSEMBLY), isAssembly, spoil, /^function `f`/);
  });

  test('assembly that jumps to another label', () => {
    const jumps = (line: Line) => isAssembly(line) && line.args.length === 3;
    expectRejected(eachWay(ASSEMBLY), jumps, misdirected, 'one of its labels should lead to');
  });

  test('a register that assembly writes and no frame saves', () => {
    const [subject] = subjectsOf('function @f() {\nassembly volatile ""\nreturn\n}', { target });
    subject.selected.frame.writtenByAssembly.push(subject.instructionSet.alsoPreserved[0]);
    expect(() => checkFinished(subject)).toThrow('is not as it came');
  });

  describe('the frame', () => {
    /** With one more object, which no line names, at the place of the one that `choose` gives. */
    function withTwin(choose: (tiers: number[]) => number, tier: number) {
      const [subject] = subjectsOf(SCOPES, { target });
      const { frame } = subject.selected;
      const original = choose(frame.tiers);
      const twin = frame.addLocal(8, 8, tier);
      const offsets = subject.finished.frame.objectOffsets;
      const finished = {
        ...subject.finished,
        frame: { ...subject.finished.frame, objectOffsets: [...offsets, offsets[original]] },
      };
      return { mutant: { ...subject, finished }, original, twin };
    }

    test('an object may start only where the one in its bytes is dead on each path', () => {
      const { mutant, original, twin } = withTwin((tiers) => tiers.lastIndexOf(3), 3);
      const { frame, problem } = mutant.selected;
      const marks = new Map(frame.lifetimes);
      const isRejectedIn = (name: string): boolean => {
        const block = problem.columns.blockNames.indexOf(name);
        const brief = [true, false].map((starts) => ({ object: twin, starts }));
        frame.lifetimes = new Map(marks).set(block, [...(marks.get(block) ?? []), ...brief]);
        try {
          checkFinished(mutant);
          return false;
        } catch (error) {
          expect(error.message).toContain(`object ${original} and object ${twin} overlap`);
          return true;
        }
      };
      expect(['loop', 'ends', 'on'].map(isRejectedIn)).toEqual([true, false, true]);
    });

    test('two objects with random marks are rejected just if some run has both alive', () => {
      const { mutant: first, twin } = withTwin((tiers) => tiers.indexOf(0), 0);
      const { frame, problem } = first.selected;
      const [one, other] = [frame.tiers.indexOf(0), twin];
      const marksOf = (block: number) => frame.lifetimes.get(block) ?? [];
      const given = Array.from({ length: problem.blockCount }, (_, block) => marksOf(block));
      const random = new Random(1);
      const verdicts = new Set<boolean>();
      for (let round = 0; round < 300; round++) {
        const drawn = () => ({ object: random.pick([one, other]), starts: random.chance(0.35) });
        frame.lifetimes = new Map(
          given.map((marks, block) => [block, [...marks, ...Array.from({ length: random.below(3) }, drawn)]]),
        );
        // A state is a block, and a bit for each object that is alive as it is entered.
        const states = new Set([0]);
        let [started, clashes] = [0, false];
        for (const state of states) {
          let alive = state & 3;
          for (const { object, starts } of marksOf(state >> 2)) {
            const bit = object === one ? 1 : object === other ? 2 : 0;
            alive = starts ? alive | bit : alive & ~bit;
            started |= alive;
            clashes ||= alive === 3;
          }
          for (let edge = problem.firstEdge(state >> 2); edge < problem.endEdge(state >> 2); edge++) {
            states.add(problem.targetOf(edge) * 4 + alive);
          }
        }
        const isWrong = clashes || started !== 3;
        verdicts.add(isWrong);
        if (isWrong) expect(() => checkFinished(first)).toThrow('overlap');
        else checkFinished(first);
      }
      expect(verdicts.size).toBe(2);
    });

    test('an object that never starts shares with none', () => {
      const { mutant } = withTwin((tiers) => tiers.lastIndexOf(3), 3);
      expect(() => checkFinished(mutant)).toThrow('overlap');
    });

    test('an object on the wrong side of another', () => {
      const [subject] = subjectsOf(SCOPES, { target });
      const { tiers } = subject.selected.frame;
      const [canary, plain] = [tiers.indexOf(4), tiers.indexOf(0)];
      [tiers[canary], tiers[plain]] = [0, 4];
      expect(() => checkFinished(subject)).toThrow(`object ${plain} should lie above`);
    });

    test('an alignment that the caller does not promise', () => {
      const [subject] = subjectsOf('function @f() {\n%p = reserve 16 align 16\nstore volatile %p, i8 1\nreturn\n}', {
        target,
      });
      subject.selected.frame.baseAlign = 8;
      expect(() => checkFinished(subject)).toThrow('object 0 is not aligned to 16 bytes');
    });

    test.each([8192, 100_000])('%i bytes with no probe', (size) => {
      const subjects = eachWay(`function @f() {\n%p = reserve ${size}\ncall @g(%p)\nreturn\n}`);
      const plain = (line: Line) =>
        line.restated(opcode('move', line.opcode.parameters, { meaning: Meaning.Move }), line.args);
      expectRejected(
        subjects,
        ({ opcode }) => opcode.probes,
        (line) => [[plain(line)]],
        'with no probe',
      );
    });

    test('an `alloca` with no probe', () => {
      const [subject] = subjectsOf('function @f(%n: i64) {\n%p = alloca %n\ncall @g(%p)\nreturn\n}', { target });
      for (const first of subject.selected.lines) {
        for (let line = first; line !== undefined; line = line.next) {
          if (line.opcode.probes) line.opcode = opcode('lower', line.opcode.parameters, { meaning: Meaning.Address });
        }
      }
      expect(() => checkFinished(subject)).toThrow('it lowers the stack pointer with no probe');
    });
  });

  test('half of a register that must be kept whole', () => {
    const [subject] = subjectsOf('declare @g()\nfunction @f() preserve_all {\ncall @g()\nreturn\n}', { target });
    const halved = (line: Line) => {
      const { spelling, parameters, meaning } = line.opcode;
      if (!line.args.some(({ kind }, at) => kind === Kind.Register && parameters[at].view.size === 16)) return line;
      const narrow = parameters.map((each) => ({ ...each, view: { ...each.view, size: each.view.size / 2 } }));
      return line.restated(opcode(spelling, narrow, { meaning }), line.args);
    };
    expect(() => checkFinished(withLines(subject, subject.finished.lines.map(halved)))).toThrow(
      'does not save all 16 bytes',
    );
  });
});

test('assembly may push, so nothing may lie in the red zone', () => {
  const [subject] = subjectsOf('function @f() {\n%p = reserve 8\nstore volatile %p, i64 1\nreturn\n}', {
    target: 'x86_64',
  });
  subject.selected.frame.forbidsRedZone = true;
  expect(() => checkFinished(subject)).toThrow('object 0 lies outside the frame');
});
