import { allocated } from '../allocated.test-support.js';

const FOUR = 'class int(r0..r3)';

test('a loop whose values rotate needs moves, but no more registers than are live at once', () => {
  const text = `entry: %a = load; %b = load; jump -> loop(%a, %b)
    loop(%x, %y): %z = add %x, %y; %w = load; branch -> loop(%y, %z), done
    done: return %w`;
  const kinds = allocated('class int(r0..r2)', text).edits.map((edit) => edit.split(' ')[0]);
  expect(new Set(kinds)).toEqual(new Set(['move']));
});

test('a chunk takes the register that its last member is fixed to, and others keep out of it', () => {
  const text = `entry: %other = load; %a = load; print %other; jump -> loop(%a)
    loop(%i): %next:tied = add %i; branch -> loop(%next), done
    done: return %next:r0`;
  const { edits, placeAt } = allocated(FOUR, text);
  expect([edits, placeAt('a', 1)]).toEqual([[], 'r0']);
});

test('a value moves out of the way of a clobber, and only in the cold block that has one', () => {
  const text = `entry frequency 1: %x:r0 = parameters; branch -> cold, done
    cold frequency 0.1: pause; trap [clobbers(r0)]; jump -> done
    done frequency 1: return %x:r0`;
  expect(allocated(FOUR, text).edits).toEqual(['move %x cold', 'move %x cold']);
});

test('an argument that dies at a call gives its callee-saved register to a value that crosses', () => {
  const text = '%dies:r2, %crosses:r0 = parameters; print %dies:r2, %crosses:r0; call %dies:r1; return %crosses';
  const { edits, placeAt } = allocated('class int(r0..r2) saved(r2)', text);
  expect(edits.toSorted()).toEqual(['move %crosses', 'move %dies']);
  expect(placeAt('crosses', 2)).toBe('r2');
});

test('narrow values move aside for a wide one, where only their scattering is in its way', () => {
  const text = `%a:s0, %b:s2 = parameters; print %a:s0, %b:s2; %wide:d = load; print %wide; return %a, %b`;
  const { edits } = allocated('class s:4(s0..s3) class d:8(d0..d1(s0..s3))', text);
  expect(edits).toEqual([expect.stringMatching(/^move/)]);
});

test('the members of groups line up, however many values have gone before', () => {
  const round = (n) => `%a${n} = load; %x${n} = load; %b${n} = load; store {%a${n}, %b${n}}:d; print %x${n};`;
  const text = `${[0, 1, 2, 3, 4, 5].map(round).join(' ')} return`;
  expect(allocated('class s:4(s0..s3) class d:8(d0..d1(s0..s3))', text).edits).toEqual([]);
});

test('the jumps that share targets over sealed edges agree on a register', () => {
  const text = `entry frequency 1: %x:r0 = parameters; branch -> hot, cold
    hot frequency 9: print %x:r0; goto -> one:unsplittable, two:unsplittable
    cold frequency 1: trap [clobbers(r0)]; %to = load; goto %to -> one:unsplittable, two:unsplittable
    one frequency 5: return %x
    two frequency 5: return %x`;
  expect(allocated(FOUR, text).edits.filter((edit) => !edit.includes('cold'))).toEqual([]);
});
