import { HintKind, validateHints } from '@placement/contracts';
import { machineWith, valueNamed } from '@placement/testing';
import { computeHints } from './compute-hints.js';
import { hintedInput } from './input.test-support.js';

const machine = machineWith({ registers: 4, calleeSaved: 2, subsets: { low: ['r0', 'r1'] } });

function hintsOf(name: string, text: string): string[] {
  const { problem, hints } = hintedInput(computeHints, machine, text);
  validateHints(machine, problem, hints);
  const value = valueNamed(problem, name);
  const described: string[] = [];
  for (let hint = hints.firstHint(value); hint < hints.endHint(value); hint++) {
    const kind = hints.kindOf(hint);
    const target = kind === HintKind.Partner ? problem.describeValue(hints.targetOf(hint)) : hints.targetOf(hint);
    described.push(`${HintKind[kind]} ${target} x${hints.weightOf(hint)}`);
  }
  return described;
}

test('a hint weighs as often as its moves run, and the heaviest register is claimed', () => {
  const text = `%x:r0 = parameters; jump -> loop
    loop: shift %x:r1; shift %x:r1; branch -> loop, done
    done: return`;
  expect(hintsOf('x', text)).toEqual(['Register 0 x1', 'Register 1 x20', 'Claim 1 x20']);
});

test('the frequencies that a Problem gives replace the loop depth', () => {
  const text = 'entry: %x = load; jump -> cold\ncold frequency 0.25: %y = copy %x; return %y';
  expect(hintsOf('x', text)).toEqual(['Partner %y x0.25']);
});

test('a register that a call destroys is not hinted to a value that crosses the call', () => {
  expect(hintsOf('x', '%x:r0 = parameters; call; return %x:r0')).toEqual(['CalleeSaved 0 x4']);
});

test('the ends of a copy are not partners while both are live', () => {
  expect(hintsOf('y', '%x = load; %y = copy %x; return %x, %y')).toEqual([]);
});

test('a tied result takes to the commuting input that dies', () => {
  const text = '%a = load; %b = load; %sum:tied = add %a, %b [commutes]; return %a, %sum';
  expect(hintsOf('sum', text)).toEqual(['Partner %b x1']);
});

test('of two commuting inputs that die, the one with preferences of its own comes first', () => {
  const text = '%b:r1 = parameters; %a = load; %sum:tied = add %a, %b [commutes]; return %sum';
  expect(hintsOf('sum', text)).toEqual(['Partner %b x1', 'Partner %a x0.75']);
});

test('an update in place needs no partner, whichever input is tied', () => {
  expect(hintsOf('a', '%x = load; %a = load; %x:tied = add %a, %x [commutes]; return %x')).toEqual([]);
});

test('a result takes on the subset of the input that it is tied to', () => {
  expect(hintsOf('y', '%x = load; %y:tied = negate %x:low; return %x, %y')).toEqual(['Subset 0 x1']);
});
