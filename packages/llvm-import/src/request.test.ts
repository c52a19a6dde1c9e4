import { importLlvm } from './import-llvm.js';

const source = { file: 'a.ll', text: 'declare void @f()' };

test.each([
  [{ ...source, ignoreAttribute: ['x'] }, 'importLlvm has no option `ignoreAttribute`'],
  [{ ...source, ignoreAttributes: 'x' }, '`ignoreAttributes` must be an array of strings'],
  [{ ...source, ignoreAttributes: [1] }, '`ignoreAttributes` must be an array of strings'],
  [{ ...source, text: new Uint8Array(1) }, '`text` must be a string'],
  [{ text: source.text }, '`file` must be a string'],
  [source.text, 'importLlvm takes `{ file, text }`'],
])('the request %j is refused', (request, message) => {
  expect(() => importLlvm(request)).toThrow(message);
});

test("the options are no part of the module's source", () => {
  expect(importLlvm({ ...source, ignoreAttributes: ['x'] }).source).toEqual(source);
});
