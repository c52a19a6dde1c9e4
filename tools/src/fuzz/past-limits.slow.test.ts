import { PAST_LIMITS, secondsToRefuse } from './past-limits.js';

test.each(PAST_LIMITS)('%s is refused within 1 GB: %s', (...excess) => {
  expect(() => secondsToRefuse(excess)).not.toThrow();
});

test('a file that compiles, or is refused for another reason, is a failure', () => {
  expect(() => secondsToRefuse(['good.pir', 'at most', () => 'function @f() {\nreturn\n}'])).toThrow('succeeded');
  expect(() => secondsToRefuse(['bad.pir', 'at most', () => 'nonsense'])).toThrow('exited with status 1');
});
