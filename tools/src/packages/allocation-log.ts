/** Counts the functions of a build through the LLVM bridge: those that we allocate, and those that are left to LLVM. */
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Failure } from '../system/commands.js';

const LEAST_SHARE = 0.99;
/** A build starts many compilers, and each needs a file of its own for its statistics. */
const COMPILER =
  '#!/bin/sh\nexec placement-cc --via llvm --keep-going --stats "$(mktemp -p "${0%/*}/statistics")" "$@"\n';

const statistics = z.object({
  functions: z.array(z.unknown()),
  leftToLlvm: z.array(z.object({ name: z.string(), cause: z.string() })).default([]),
});

export class AllocationLog {
  /** What the build must take for its C compiler. */
  readonly compiler: string;
  private readonly folder: string;

  constructor(directory: string) {
    this.compiler = join(directory, 'cc-via-llvm');
    this.folder = join(directory, 'statistics');
    this.clear();
    writeFileSync(this.compiler, COMPILER, { mode: 0o755 });
  }

  /** Due once the package is configured, so that the trial programs of that step don't count. */
  clear(): void {
    rmSync(this.folder, { recursive: true, force: true });
    mkdirSync(this.folder, { recursive: true });
  }

  /** Fails if too many were left. */
  verdict(): string {
    const texts = readdirSync(this.folder).map((name) => readFileSync(join(this.folder, name), 'utf8'));
    const compiles = texts.filter((text) => text !== '').map((text) => statistics.parse(JSON.parse(text)));
    const ours = compiles.reduce((sum, { functions }) => sum + functions.length, 0);
    const left = compiles.flatMap(({ leftToLlvm }) => leftToLlvm);
    const share = `we allocated ${ours} of ${ours + left.length} functions`;
    if (ours > 0 && ours >= LEAST_SHARE * (ours + left.length)) return share;
    const causes = left.slice(0, 10).map(({ name, cause }) => `\n  ${name}: ${cause}`);
    throw new Failure(`${share}, which is under ${LEAST_SHARE * 100}%${causes.join('')}`);
  }
}
