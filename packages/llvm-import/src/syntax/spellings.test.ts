import fc from 'fast-check';
import { bytesOf } from './characters.js';
import { Spellings } from './spellings.js';

test('words that differ in one letter, or only in length, are told apart', () => {
  const word = fc.string({ unit: fc.constantFrom('a', 'a', 'a', 'a', 'a', 'b'), minLength: 1, maxLength: 14 });
  const property = fc.property(fc.array(word, { minLength: 50 }), (words) => {
    const text = words.join(' ');
    const spellings = new Spellings(bytesOf(text), (from, to) => text.slice(from, to));
    expect(Array.from(text.matchAll(/\w+/g), ({ index }) => spellings.read(index))).toEqual(words);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
