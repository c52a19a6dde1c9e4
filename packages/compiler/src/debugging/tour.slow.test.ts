import { compileToObject } from '../index.js';
import { debugIn, lineOf, moduleOfC, PATIENCE, TARGETS } from './gdb.test-support.js';

const line = (comment) => lineOf('tour.c', comment);
const linesIn = (text) => [...text.matchAll(/^(\d+)\t/gm)].map((match) => Number(match[1]));
const functionsIn = (text) => [...text.matchAll(/^#\d+ +(?:0x\w+ in )?(\S+)/gm)].map((match) => match[1]);

const COMMANDS = {
  start: ['frame', 'next', 'step', 'next'],
  recursion: [`tbreak tour.c:${line('base')}`, 'continue', 'backtrace'],
  outer: ['frame 2', 'info args', 'info locals', 'frame 4', 'print numbers'],
  finish: ['frame 1', 'finish'],
  callback: ['tbreak ascending', 'continue', 'backtrace'],
  structs: ['tbreak measure', 'continue', 'info args', 'set var last = 100', 'set var row.cells[4] = 1000'],
  loop: [`tbreak tour.c:${line('leave')}`, 'continue', 'info locals'],
  change: [`tbreak tour.c:${line('double')}`, 'continue', 'set var total = 21', 'print calls > 1', 'continue'],
};

describe.each(TARGETS)('on %s', (target) => {
  describe.each(['debug', 'checked'] as const)('gdb, under %s,', (profile) => {
    let seen;
    beforeAll(async () => {
      const { bytes } = compileToObject(moduleOfC('tour.c', target, '-O0', '-g'), { profile });
      seen = await debugIn(bytes, target, COMMANDS);
    }, PATIENCE);

    test('goes line by line, and into a call, where the parameter is already at home', () => {
      expect(linesIn(seen.start)).toEqual([line('first'), line('first') + 1, line('base') - 2, line('base') - 1]);
      expect(seen.start).toContain('factorial (n=4)');
    });

    test('walks back through recursion, and shows the variables of outer frames', () => {
      expect(seen.recursion).toMatch(/#0 .*\(n=1\).*\n#1 .*\(n=2\).*\n#2 .*\(n=3\).*\n#3 .*\(n=4\).*\n#4 .* main /);
      expect(seen.outer).toContain('n = 3\ndepth = 7\n');
      expect(seen.outer).toContain('= {3, 1, 2}');
    });

    test('finishes a call with its result', () => {
      expect(seen.finish).toMatch(/factorial \(n=3\)[^]*Value returned is \$\d+ = 2\n/);
    });

    test('walks back through libc from a callback', () => {
      const functions = functionsIn(seen.callback);
      expect([functions[0], functions.at(-1)]).toEqual(['ascending', 'main']);
      expect(seen.callback).toMatch(/^#1 .*libc/m);
    });

    test('shows structs that are passed by value, and parameters from registers and from the stack', () => {
      expect(seen.structs).toContain(
        "pair = {first = 7, second = 2.5}\nrow = {cells = {1, 2, 3, 4, 5}}\nletter = 120 'x'\nscale = 0.5\n" +
          'a = 1\nb = 2\nc = 3\nd = 4\ne = 5\nf = 6\ng = 7\nlast = -8\n',
      );
    });

    test('stops at a `break`, and shows an array of variable length and a local that is never read', () => {
      expect(linesIn(seen.loop)).toEqual([line('leave')]);
      expect(seen.loop).toMatch(/i = 4\n[^]*squares = \{0, 1, 4, 9\}\nunread = 77\n/);
    });

    test('changes what the program prints by `set var`', () => {
      expect(seen.change).toMatch(/= 1\n[^]*exited normally/);
      expect(seen.output).toBe('24 1 1107 42\n');
    });
  });
});
