import { ALLOCATORS, SPLIT_METHODS } from '@placement/compiler';
import { isForeign, type PhaseNames } from '../build/phases.js';
import { splitWords } from '../system/response-files.js';
import { isFile } from '../system/files.js';
import { EXEC_PREFIX } from './exec-allocator.js';
import { locatePlugIn } from './import-plug-in.js';
import { namesOptimal } from './load-optimal.js';
import { WEIGHERS } from './load-strategy.js';
import { readSpecifier } from './parameters.js';

/** Each plug-in's own module, and the files that an `exec:` command names. */
export function plugInFiles({ allocator, weights, split }: PhaseNames): string[] {
  const foreign = (table: object, name?: string) => {
    const base = name && readSpecifier(name).base;
    return isForeign(table, base) ? [base] : [];
  };
  const allocators = foreign(ALLOCATORS, allocator).filter((name) => !namesOptimal(name));
  return [...allocators, ...foreign(WEIGHERS, weights), ...foreign(SPLIT_METHODS, split)].flatMap((name) =>
    name.startsWith(EXEC_PREFIX)
      ? splitWords(name.slice(EXEC_PREFIX.length)).filter(isFile)
      : (locatePlugIn(name) ?? []),
  );
}
