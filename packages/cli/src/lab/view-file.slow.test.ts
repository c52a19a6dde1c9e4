import { HELLO, sandbox, SUCCESS } from '../sandbox.test-support.js';

const PAIR = 'machine m { class int(r0..r1) }\nfunction f { %a = load; return %a }\nfunction g { return }\n';

test('a file of one function needs no --function', () => {
  const { placement, read } = sandbox({ 'hello.pir': HELLO });
  expect(placement('view hello.pir -o page.html')).toMatchObject(SUCCESS);
  expect(read('page.html')).toContain('{"name":"main"');
});

test.each([
  ['-o page.html', 2, 'has 2 functions; choose one, as in --function f'],
  ['-o page.html --function h', 1, 'there is no function `h`; it has `f`, `g`'],
  ['-o page.html --function f --allocator greedy --allocators greedy', 2, 'cannot be used with'],
  ['-o pair.problem --function f', 2, 'pair.problem'],
])('view %s is refused, and writes nothing', (words, status, message) => {
  const { placement, list, read } = sandbox({ 'pair.problem': PAIR });
  expect(placement(`view pair.problem ${words}`)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect([list(), read('pair.problem')]).toEqual([['pair.problem'], PAIR]);
});
