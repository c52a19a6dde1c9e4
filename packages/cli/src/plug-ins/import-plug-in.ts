import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createJiti } from 'jiti';
import * as z from 'zod';
import { Failure, wrongUsage } from '../failure.js';
import { checkInput, isFile } from '../system/files.js';
import { LIBRARIES } from './libraries.js';
import { type Parameters, type Tunable, tuned } from './parameters.js';

export interface PlugInKind<PlugIn> {
  readonly noun: string;
  readonly builtIns: readonly string[];
  /** What the default export must be, in words and as a schema. */
  readonly shape: string;
  readonly schema: z.ZodType<PlugIn | unknown>;
}

const PATH = /^\.{0,2}\/|^\.{1,2}$/;
const SCRIPT = /\.[cm]?[jt]s$/;

/** jiti runs TypeScript, and answers each import of a library with the copy that this command has loaded. */
function loader() {
  return createJiti(join(process.cwd(), 'placement'), {
    virtualModules: LIBRARIES,
    interopDefault: false,
    fsCache: false,
  });
}

/** The path of a plug-in's module. A package is looked for from the current folder. */
export function locatePlugIn(specifier: string): string | undefined {
  if (SCRIPT.test(specifier) && isFile(specifier)) return resolve(specifier);
  const url = loader().esmResolve(specifier, { try: true });
  return url?.startsWith('file:') ? fileURLToPath(url) : undefined;
}

/** With no parameters it is the default export, and else what the module's `create` makes of them. */
export async function importPlugIn<PlugIn>(
  kind: PlugInKind<PlugIn>,
  specifier: string,
  parameters: Parameters,
): Promise<PlugIn> {
  if (locatePlugIn(specifier) === undefined && !PATH.test(specifier) && !SCRIPT.test(specifier)) {
    const choices = [...kind.builtIns, 'a .ts or .js file'].join(', ');
    throw wrongUsage(`there is no ${kind.noun} \`${specifier}\`; choose ${choices}, or an installed package`);
  }
  const exports = await exportsOf(kind.noun, specifier);
  const isTuned = Object.keys(parameters).length > 0;
  const plugIn = isTuned ? tuned(specifier, tunableIn(exports), parameters) : defaultIn(exports);
  const issue = kind.schema.safeParse(plugIn).error?.issues[0];
  if (issue === undefined) return plugIn as PlugIn;
  const found = plugIn === undefined ? 'there is none' : [...issue.path, issue.message].join(': ');
  const subject = isTuned ? 'what `create` returns' : 'the default export';
  throw new Failure(`${specifier}: ${subject} must be ${kind.shape} (${found})`);
}

export async function parametersOfPlugIn(specifier: string): Promise<Parameters> {
  return tunableIn(await exportsOf('plug-in', specifier))?.parameters ?? {};
}

async function exportsOf(noun: string, specifier: string): Promise<unknown> {
  const filename = locatePlugIn(specifier);
  if (filename === undefined) {
    checkInput(specifier);
    throw wrongUsage(`there is no ${noun} \`${specifier}\`; choose a .ts or .js file, or an installed package`);
  }
  try {
    // Left to itself, jiti would hand an ES module to Node, which knows nothing of the libraries.
    return await loader().evalModule(readFileSync(filename, 'utf8'), { filename, async: true, forceTranspile: true });
  } catch (error) {
    throw new Failure(`${specifier}: cannot load this ${noun}: ${describeLoadError(error)}`);
  }
}

function defaultIn(exports: unknown): unknown {
  const isModule = typeof exports === 'object' && exports !== null && '__esModule' in exports;
  if (!isModule) return exports;
  return 'default' in exports ? exports.default : undefined;
}

function tunableIn(exports: unknown): Tunable<unknown> | undefined {
  const schema = z.object({
    parameters: z.record(z.string(), z.union([z.number(), z.boolean()])),
    create: z.custom<Tunable<unknown>['create']>((field) => typeof field === 'function'),
  });
  return schema.safeParse(exports).data;
}

function describeLoadError(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\s*\n\s*/g, ' ').trim();
}
