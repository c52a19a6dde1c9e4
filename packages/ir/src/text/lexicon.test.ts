import { endOfBareName, spellName } from './lexicon.js';

test.each(['a', '.L1', '$x_9', 'é', 'café', 'ab𝒳c', 'e\u0301'])('%s needs no quotes', (name) => {
  expect(spellName(name)).toBe(name);
  expect(endOfBareName(`%${name}€`, 1)).toBe(name.length + 1);
});

test.each(['', '9a', '...', 'a b', 'ab€', '\u0301e'])('"%s" needs quotes', (name) => {
  expect(spellName(name)).toBe(`"${name}"`);
});
