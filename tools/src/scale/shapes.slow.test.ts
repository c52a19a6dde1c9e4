import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '@placement/compiler';
import { importLlvm } from '@placement/llvm-import';
import { inScratchDirectory } from '../system/cache.js';
import { run } from '../system/commands.js';
import { link, LLC } from '../system/toolchain.js';
import { shapeModule, SHAPES } from './shapes.js';

const SIZE = 1000;

function outputOf(assembly) {
  return inScratchDirectory((directory) => {
    const [source, program] = ['shape.s', 'shape'].map((name) => join(directory, name));
    writeFileSync(source, assembly);
    link([source], 'x86_64', program);
    return run([program]);
  });
}

function llcAssembly(text) {
  return inScratchDirectory((directory) => {
    writeFileSync(join(directory, 'shape.ll'), text);
    return run([...LLC, '-O0', '-mtriple=x86_64-linux-gnu', join(directory, 'shape.ll'), '-o', '-']);
  });
}

test.each(SHAPES)('%s has about the size asked for, and prints what llc makes it print', (shape) => {
  const text = shapeModule(shape, SIZE);
  const size = text.match(/^ {2}\S/gm).length;
  expect(size).toBeGreaterThan(SIZE * 0.8);
  expect(size).toBeLessThan(SIZE * 1.3);

  const expected = outputOf(llcAssembly(text));
  for (const profile of ['debug', 'release', 'O2', 'O3']) {
    const { assembly } = compile(importLlvm({ file: 'shape.ll', text }), { profile });
    expect([profile, outputOf(assembly)]).toEqual([profile, expected]);
  }
});

test.each([
  ['dense', 10_000, { profile: 'O2' }, 'too many interferences for a graph, so the heaviest values chose first'],
  ['dense', 10_000, { profile: 'O2', split: 'containment' }, 'too many interferences for a containment graph'],
  ['crossing', 10_000, { profile: 'O3' }, 'splitting ran out of work, so later pieces spilled whole'],
])('%s of %d instructions meets a bound with %j, and the statistics say so', (shape, size, options, reason) => {
  const { statistics } = compile(importLlvm({ file: 'shape.ll', text: shapeModule(shape, size) }), options);
  expect(statistics.functions.at(-1).fallbacks).toContain(reason);
});
