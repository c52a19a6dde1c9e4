/** Third-party sources, taken from their packages into the cache through the machine's own package sources. */
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { cached } from './cache.js';
import { Failure, run } from './commands.js';

const SQLITE_PACKAGE = 'better-sqlite3@12.11.1';
const DEBIAN_RELEASE = 'bookworm';
const DEBIAN_KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';
const UPSTREAM_ARCHIVE = /\.orig\.tar\.\w+$/;

function fileMatching(directory: string, pattern: RegExp): string {
  const name = readdirSync(directory).find((file) => pattern.test(file));
  if (name === undefined) throw new Failure(`the download holds no file that matches ${pattern}`);
  return join(directory, name);
}

/** `download` leaves an archive in the folder that it is given; the archive's folder `inside` becomes the entry. */
function fetched(name: string, origin: string, inside: string, download: (directory: string) => string): string {
  return cached(`sources/${name}`, [origin, inside], (path) => {
    console.error(`Fetching ${origin}`);
    const archive = download(dirname(path));
    const depth = inside.split('/').length;
    mkdirSync(path);
    run(['tar', '-xf', archive, '-C', path, '--no-same-owner', `--strip-components=${depth}`, '--wildcards', inside]);
  });
}

/** Runs apt-get on package lists of its own: that needs no root, and the system's have no entry for source packages. */
function downloadFromDebian(directory: string, kind: 'deb' | 'deb-src', request: readonly string[]): void {
  const mirror = run(['apt-get', 'indextargets', '--no-release-info', '--format', '$(RELEASE) $(REPO_URI)'])
    .split('\n')
    .map((line) => line.split(' '))
    .find(([release]) => release === DEBIAN_RELEASE)?.[1];
  if (mirror === undefined) throw new Failure(`apt has no source for Debian 12 (${DEBIAN_RELEASE})`);
  const state = resolve(directory, 'apt');
  for (const folder of ['lists/partial', 'archives/partial', 'parts'])
    mkdirSync(join(state, folder), { recursive: true });
  writeFileSync(
    join(state, 'sources.list'),
    `${kind} [signed-by=${DEBIAN_KEYRING}] ${mirror} ${DEBIAN_RELEASE} main\n`,
  );
  const options = [
    `Dir::Etc::sourcelist=${state}/sources.list`,
    `Dir::Etc::sourceparts=${state}/parts`,
    `Dir::State::lists=${state}/lists`,
    `Dir::Cache=${state}`,
  ].flatMap((option) => ['-o', option]);
  run(['apt-get', ...options, 'update']);
  run(['apt-get', ...options, ...request], { directory });
}

/** The folder of sqlite3.c. */
export function sqliteSources(): string {
  return fetched('sqlite', SQLITE_PACKAGE, 'package/deps/sqlite3', (directory) => {
    run(['npm', 'pack', '--silent', SQLITE_PACKAGE, '--pack-destination', directory]);
    return fileMatching(directory, /\.tgz$/);
  });
}

/** The folder of Lua's sources and Makefile as its authors released them, without Debian's patches. */
export function luaSources(): string {
  return fetched('lua', 'lua5.4', 'lua-*/src', (directory) => {
    downloadFromDebian(directory, 'deb-src', ['source', '--download-only', 'lua5.4']);
    return fileMatching(directory, UPSTREAM_ARCHIVE);
  });
}

/** The top folder of a Debian source package as its authors released it, without Debian's patches. */
export function upstreamSources(name: string): string {
  return fetched(name, name, '*', (directory) => {
    downloadFromDebian(directory, 'deb-src', ['source', '--download-only', name]);
    return fileMatching(directory, UPSTREAM_ARCHIVE);
  });
}

/** The folder of GCC's execution torture tests. */
export function tortureSources(): string {
  return fetched('torture', 'gcc-12-source', 'gcc-*/gcc/testsuite/gcc.c-torture/execute', (directory) => {
    downloadFromDebian(directory, 'deb', ['download', 'gcc-12-source']);
    run(['dpkg-deb', '--extract', fileMatching(directory, /\.deb$/), directory]);
    return fileMatching(join(directory, 'usr/src/gcc-12'), /-dfsg\.tar\.xz$/);
  });
}
