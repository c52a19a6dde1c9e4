/** A build of many small files: Lua's, one command each, by the resident compiler beside llc and clang. */
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Command, Failure, run } from '../system/commands.js';
import { luaSources } from '../system/third-party.js';
import { CLANG, LLC, llvmIr, PLACEMENT } from '../system/toolchain.js';
import { announce } from './compilers.js';
import { decimal, markdownTable, median, whole } from './table.js';

const PLACEMENT_CC = resolve('packages/cli/bin/placement-cc');
/** How many builds a resident compiler has made before it counts as warm. */
const WARMING_BUILDS = 5;
const FILES_FOR_MEMORY = 2000;

/** Runs commands beside resident compilers that no other build shares. */
class Site {
  private readonly environment: Command;

  constructor(private readonly folder: string) {
    const settings = [`XDG_RUNTIME_DIR=${folder}`, `PLACEMENT_CLANG=${CLANG}`, 'PLACEMENT_RESIDENT=on'];
    this.environment = ['env', '-u', 'NODE_EXTRA_CA_CERTS', ...settings];
  }

  seconds(command: Command): number {
    const start = performance.now();
    run([...this.environment, ...command]);
    return (performance.now() - start) / 1000;
  }

  /** A shell starts them, as make would: Node takes longer over that than some of them take. */
  secondsForEach(compiler: Command, files: readonly string[]): number {
    const loop = 'IFS="\n"; set -f; for file in $FILES; do "$@" "$file" -o "$OUTPUT" || exit; done';
    const variables = [`FILES=${files.join('\n')}`, `OUTPUT=${join(this.folder, 'out.o')}`];
    return this.seconds(['env', ...variables, 'sh', '-c', loop, 'sh', ...compiler]);
  }

  /** Summed over its resident processes. */
  megabytes(): number {
    const status = run([...this.environment, ...PLACEMENT, 'resident', 'status']);
    return [...status.matchAll(/(\d+) MB/g)].reduce((sum, [, figure]) => sum + Number(figure), 0);
  }

  secondsToMake(compiler: string): number {
    const copy = join(this.folder, 'lua');
    cpSync(luaSources(), copy, { recursive: true });
    this.seconds(['make', '-C', copy, 'clean']);
    return this.seconds(['make', '-C', copy, 'linux', `CC=${compiler} -std=gnu99`]);
  }
}

/** Not in the cache, whose path may be too long for a socket's. */
function atFreshSite<Result>(work: (site: Site) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), 'placement-bench-'));
  const site = new Site(folder);
  try {
    return work(site);
  } finally {
    site.seconds([...PLACEMENT, 'resident', 'stop']);
    rmSync(folder, { recursive: true });
  }
}

function luaFiles(): string[] {
  const names = readdirSync(luaSources()).filter((name) => name.endsWith('.c') && name !== 'luac.c');
  return names.map((name) => llvmIr({ path: join(luaSources(), name), flags: ['-O2', '-DLUA_USE_LINUX'] }, 'x86_64'));
}

function memoryLine(files: readonly string[]): string {
  const builds = Math.ceil(FILES_FOR_MEMORY / files.length);
  const megabytes = atFreshSite((site) => {
    for (let build = 0; build < builds; build++) site.secondsForEach([PLACEMENT_CC, '-c'], files);
    return site.megabytes();
  });
  return `After ${whole(builds * files.length)} files, the resident compiler holds ${megabytes} MB.`;
}

export function residentTables(repeats: number): string[] {
  announce('the resident compiler');
  const files = luaFiles();
  const rounds = Array.from({ length: repeats }, () =>
    atFreshSite((site) => {
      const ours = (level: string) => site.secondsForEach([PLACEMENT_CC, '-c', level], files);
      const llc = (level: string) => site.secondsForEach([...LLC, level, '-filetype=obj'], files);
      const warm = (level: string) => Array.from({ length: WARMING_BUILDS + 1 }, () => ours(level))[WARMING_BUILDS];
      const first = ours('-O1');
      if (site.megabytes() === 0) throw new Failure('no resident compiler has started, so there is none to measure');
      return [
        [first, llc('-O0')],
        [warm('-O1'), llc('-O0')],
        [warm('-O3'), llc('-O2')],
        [site.secondsToMake(PLACEMENT_CC), site.secondsToMake(CLANG)],
      ];
    }),
  );
  const builds = [
    ['first build, release', 'llc -O0'],
    ['warm, release', 'llc -O0'],
    ['warm, O3', 'llc -O2'],
    ['make from C, -O2', 'clang -O2'],
  ];
  const rows = builds.map((names, build) => {
    const [ours, peer] = [0, 1].map((side) => median(rounds.map((round) => round[build][side])));
    return [names[0], decimal(ours), names[1], decimal(peer), decimal(ours / peer)];
  });
  const table = markdownTable(['build', 'placement-cc', 'peer', "peer's", 'ratio'], rows);
  return [
    `Wall seconds for Lua's ${files.length} files, one command each, median of ${repeats}\n\n${table}`,
    memoryLine(files),
  ];
}
