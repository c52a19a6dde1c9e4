import { type Module, parseModule } from '@placement/ir';
import type { CheckSubject } from '@placement/machine-ir';
import { checkFinished } from '@placement/machine-ir/internal';
import { compile } from '../compile.js';
import type { CompileOptions } from '../options.js';

/** All that the last check is given as the module is compiled. The test file must have put a spy in its place. */
export function subjectsOf(module: Module | string, options: CompileOptions): CheckSubject[] {
  const spy = jest.mocked(checkFinished).mockClear();
  compile(typeof module === 'string' ? parseModule({ file: 'test.pir', text: module }) : module, options);
  return spy.mock.calls.map(([subject]) => subject);
}
