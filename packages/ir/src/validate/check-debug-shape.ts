import type * as z from 'zod';
import type { DebugInfo, FunctionDebugInfo } from '../debug/debug-info.js';
import { debugInfoSchema, type DebugSchemas, debugSchemas, functionDebugInfoSchema } from './debug-schema.js';
import { firstIssue } from './first-issue.js';
import { LazySchema } from './lazy-schema.js';
import { operand } from './schema.js';

let parts: DebugSchemas | undefined;

function checkerOf<Shape>(make: (parts: DebugSchemas) => z.ZodType<Shape>) {
  const inFull = () => make((parts ??= debugSchemas(operand)));
  const schema = new LazySchema(inFull);
  return (value: Shape, fail: (reason: string) => never): void => {
    if (schema.accepts(value)) return;
    const { path, message } = firstIssue(inFull(), value);
    fail(`${['debug', ...path].join('.')} is malformed: ${message}`);
  };
}

export const checkDebugInfoShape = checkerOf<DebugInfo>(debugInfoSchema);
export const checkFunctionDebugShape = checkerOf<FunctionDebugInfo>(functionDebugInfoSchema);
