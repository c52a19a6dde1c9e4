import fc from 'fast-check';
import { Phrases } from './phrases.js';
import { Scanner, Token } from './scanner.js';

/** Reads the text as runs of words, with one other token after each. */
function runsOf(text, remembers) {
  const scanner = new Scanner({ file: 'a.ll', text }, new Set());
  let parses = 0;
  const parse = () => {
    parses++;
    const words = [];
    for (; scanner.at(Token.Word) || scanner.at(Token.String); scanner.advance()) words.push(scanner.spelling());
    return words.join(' ');
  };
  const phrases = new Phrases(scanner, parse);
  const runs = [];
  while (!scanner.at(Token.End)) {
    if (scanner.at(Token.Word)) runs.push(remembers ? phrases.read() : parse());
    runs.push([scanner.start, scanner.spelling(), scanner.startsLine]);
    scanner.advance();
  }
  return { runs, parses };
}

test('a phrase is parsed once, whichever operand follows it', () => {
  expect(runsOf('load i8 %1 load i8 @g load i8 -7 load i8 70 load i16 %1', true).parses).toBe(2);
});

test('a phrase that is remembered means what it would if parsed, and ends in the same place', () => {
  const token = fc.constantFrom('i1', 'i16', 'i1', 'i1:', 'ptr', '"é"', '"è"', '%1', '6', ',', '*', '; x\n', '\n');
  const property = fc.property(fc.array(token, { minLength: 300 }), (tokens) => {
    expect(runsOf(tokens.join(' '), true).runs).toEqual(runsOf(tokens.join(' '), false).runs);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
