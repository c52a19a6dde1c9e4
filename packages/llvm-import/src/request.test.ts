import { importLlvm } from './import-llvm.js';

const source = { file: 'a.ll', text: 'declare void @f()' };

test.each([
  [{ ...source, ignoreAttribute: ['x'] }, 'importLlvm: unknown key `ignoreAttribute`'],
  [{ ...source, ignoreAttributes: 'x' }, '`ignoreAttributes` must be an array, but is a string'],
  [{ ...source, ignoreAttributes: [1] }, '`ignoreAttributes` must be an array of strings'],
  [{ ...source, text: new Uint8Array(1) }, '`text` must be a string'],
  [{ text: source.text }, '`file` is missing'],
  [source.text, 'importLlvm: expected an object, but found a string'],
])('the request %j is refused', (request, message) => {
  expect(() => importLlvm(request)).toThrow(message);
});

test("the options are no part of the module's source", () => {
  expect(importLlvm({ ...source, ignoreAttributes: ['x'] }).source).toEqual(source);
});
