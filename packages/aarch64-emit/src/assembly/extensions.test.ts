import { importLlvm } from '@placement/llvm-import';
import { FEATURES } from './extensions.js';

test('the importer hands on each feature that the assembler must be told of', () => {
  const text = `target triple = "aarch64-linux-gnu"
    define void @f() "target-features"="${FEATURES.map((name) => `+${name}`).join()},+neon" {
      call void asm sideeffect "nop", ""()
      ret void
    }`;
  const [{ features }] = importLlvm({ file: 'a.ll', text }).symbols;
  expect(features.toSorted()).toEqual(FEATURES.toSorted());
});
