/** The packages that are published, as their manifests describe them. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

export const SCOPE = '@placement/';

const ranges = z.record(z.string(), z.string()).default({});
const manifestSchema = z.looseObject({
  name: z.string(),
  version: z.string(),
  description: z.string(),
  files: z.array(z.string()).default([]),
  exports: z.record(z.string(), z.unknown()).default({}),
  dependencies: ranges,
  devDependencies: ranges,
});
export type Manifest = z.output<typeof manifestSchema>;

export function readManifest(folder: string): Manifest {
  return manifestSchema.parse(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')));
}

/** Without the scope, as each package's folder is named. */
export function packageNames(): string[] {
  return readdirSync('packages').sort();
}

export function folderOf(name: string): string {
  return join('packages', name);
}

/** What can be imported, without the scope: `NAME`, and `NAME/internal` where there is one. */
export function entryPoints(): string[] {
  return packageNames().flatMap((name) =>
    './internal' in readManifest(folderOf(name)).exports ? [name, `${name}/internal`] : [name],
  );
}

/** These packages, and those of ours that they need at run time. */
export function withDependencies(names: readonly string[]): string[] {
  const needed = new Set(names);
  for (const name of needed) {
    for (const dependency of Object.keys(readManifest(folderOf(name)).dependencies)) {
      if (dependency.startsWith(SCOPE)) needed.add(dependency.slice(SCOPE.length));
    }
  }
  return [...needed].sort();
}

/** Relative to the folder, at any depth. */
export function filesIn(folder: string, pattern: RegExp): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => pattern.test(file));
}
