import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { EXECUTABLE, HELLO, sandbox, SUCCESS } from '../sandbox.test-support.js';

const BIN = dirname(EXECUTABLE);
const C = 'int twice(int x) { int unused; return 2 * x; }\n';
const places: string[] = [];
let builtClient: string | undefined;

afterAll(() => {
  for (const place of places) {
    sandbox().placement('resident stop', { env: { XDG_RUNTIME_DIR: place } });
    fs.rmSync(place, { recursive: true });
  }
});

/** A sandbox with resident compilers of its own. */
function site(files = {}) {
  const box = sandbox({ 'a.pir': HELLO, 'a.c': C, ...files });
  const place = fs.mkdtempSync(join(tmpdir(), 'resident é '));
  places.push(place);
  const folder = join(place, `placement-${process.getuid()}`);
  const clientName = fs.readFileSync(join(BIN, '../dist/bundle/client-name'), 'utf8').trim();
  if (builtClient !== undefined) {
    fs.mkdirSync(folder, { mode: 0o700 });
    fs.copyFileSync(builtClient, join(folder, clientName));
  }
  builtClient ??= join(folder, clientName);
  const env = { XDG_RUNTIME_DIR: place, CC: join(BIN, 'placement-cc'), PLACEMENT_RESIDENT: 'on' };
  const residents = () =>
    [...box.placement('resident status', { env }).stdout.matchAll(/process (\d+): (\d+) commands/g)].map((found) => ({
      pid: Number(found[1]),
      commands: Number(found[2]),
    }));
  return {
    ...box,
    folder,
    env,
    residents,
    sh: (line, more = {}) => box.run('sh', ['-c', line], { env: { ...env, ...more } }),
    start: (words, more = {}) => spawn(env.CC, words, { ...box.options, env: { ...box.options.env, ...env, ...more } }),
    bytes: (name) => fs.readFileSync(box.path(name)),
  };
}

async function until(condition) {
  while (!condition()) await pause(10);
}

/** A clang that says which process is its parent, and waits for the file `go`. */
const SLOW_CLANG = '#!/bin/sh\n: > "waiting-$PPID"; until [ -e go ]; do sleep 0.02; done; exec clang-19 "$@"\n';

function withSlowClang(box) {
  fs.writeFileSync(box.path('slow'), SLOW_CLANG, { mode: 0o755 });
  const waiting = () => fs.readdirSync(box.path('.')).filter((name) => name.startsWith('waiting-')).length;
  return { more: { PLACEMENT_CLANG: box.path('slow') }, waiting, go: () => fs.writeFileSync(box.path('go'), '') };
}

test('it starts at first use, in a folder that only its user can enter, holds no pipe, and stops when told', () => {
  const box = site();
  expect(box.residents()).toEqual([]);
  // `cat` would wait for ever on a pipe that the resident compiler had kept.
  expect(box.sh('umask 0; { "$CC" -c a.pir; "$CC" -c a.c; } 2>&1 7>&1 | cat')).toMatchObject({
    ...SUCCESS,
    stdout: '',
  });
  const [{ pid, commands }, ...others] = box.residents();
  expect([commands, others]).toEqual([2, []]);
  expect(fs.statSync(box.folder).mode & 0o777).toBe(0o700);
  expect(fs.readlinkSync(`/proc/${pid}/cwd`)).toBe('/');
  expect(box.placement('resident stop', { env: box.env }).stdout).toBe('stopped 1\n');
  expect(box.residents()).toEqual([]);
});

test('each command gives the bytes, mode, messages and status of a plain process', () => {
  const box = site({ 'bad.pir': 'function @f( {', 'bad.c': 'int f( {', 'sub/a.c': 'int other = N;', 'sub/i/h.h': '' });
  const lines = [
    'umask 077; "$CC" -Wall -g -c a.c -o out',
    'umask 002; "$CC" -O3 a.pir -o out',
    'cd sub; CPATH=i "$CC" -include h.h -DN=$(printf "\'\\351\'") -w -S a.c -o ../out',
    'cd sub; "$CC" -include h.h -DN=1 -S a.c -o ../out',
    '"$CC" -c bad.pir -o out',
    '"$CC" -c bad.c -o out',
    '"$CC" a.c -o out -lmissing',
    'PLACEMENT_CLANG=nowhere "$CC" -c a.c -o out',
    'PLACEMENT_CLANG=./a.c "$CC" -c a.c -o out',
    'TMPDIR=nowhere "$CC" a.pir -o out',
  ];
  const outcomeOf = (line, mode) => {
    fs.rmSync(box.path('out'), { force: true });
    const result = box.sh(line, { PLACEMENT_RESIDENT: mode });
    return {
      line,
      result,
      out: fs.existsSync(box.path('out')) && [box.bytes('out'), fs.statSync(box.path('out')).mode],
    };
  };
  for (const line of lines) expect(outcomeOf(line, 'on')).toEqual(outcomeOf(line, 'off'));
  expect(box.residents()).toMatchObject([{ commands: lines.length }]);
});

test("the client's own streams are read and written, under any name", () => {
  const box = site();
  fs.symlinkSync('/dev/stdout', box.path('link'));
  const { stdout } = box.sh('"$CC" -S a.pir -o /dev/null; "$CC" -S a.pir -o -');
  expect(stdout).toContain('puts');
  for (const line of [
    '"$CC" -S a.pir -o link',
    'echo -S a.pir -o - | "$CC" @/dev/stdin',
    '"$CC" -S a.pir -o /dev/fd/1',
  ])
    expect(box.sh(`${line} | cat`)).toMatchObject({ ...SUCCESS, stdout });
  expect(box.sh('"$CC" -S -x pir - -o out < a.pir && cat out').stdout).toContain('puts');
});

test('an edited plug-in is never served stale', () => {
  const box = site();
  for (const word of ['first', 'second']) {
    fs.writeFileSync(box.path('mine.mjs'), `export default { name: 'mine', place() { throw new Error('${word}'); } };`);
    expect(box.sh('"$CC" -c a.pir --allocator ./mine.mjs').stderr).toContain(word);
  }
});

test('a rebuilt Placement, reached by a link, is served by a new process', () => {
  const box = site();
  for (const part of ['bin', 'dist/bundle'])
    fs.cpSync(join(BIN, '..', part), box.path(`cli/${part}`), { recursive: true });
  fs.symlinkSync(join(BIN, '../../../node_modules'), box.path('node_modules'));
  fs.symlinkSync('cli/bin/placement-cc', box.path('my-cc'));
  expect(box.sh('./my-cc -c a.pir && ./my-cc -c a.pir')).toMatchObject(SUCCESS);
  expect(box.sh('touch cli/dist/bundle/command.js; ./my-cc -c a.pir')).toMatchObject(SUCCESS);
  expect(
    box
      .residents()
      .map(({ commands }) => commands)
      .sort(),
  ).toEqual([1, 2]);
});

test('commands run side by side, and succeed though their resident compilers are killed', async () => {
  const box = site();
  const { more, waiting, go } = withSlowClang(box);
  const clients = ['one.o', 'two.o'].map((name) => box.start(['-c', 'a.c', '-o', name], more));
  await until(() => waiting() === 2);
  for (const { pid } of clients) {
    const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim().split(' ');
    const residents = children.filter((child) => fs.readFileSync(`/proc/${child}/cmdline`, 'utf8').includes('serve'));
    expect(residents).toHaveLength(1);
    process.kill(Number(residents[0]), 'SIGKILL');
  }
  go();
  expect(await Promise.all(clients.map(async (client) => (await once(client, 'exit'))[0]))).toEqual([0, 0]);
  box.sh('"$CC" -c a.c', { PLACEMENT_RESIDENT: 'off', ...more });
  expect([box.bytes('one.o'), box.bytes('two.o')]).toEqual([box.bytes('a.o'), box.bytes('a.o')]);
});

test('an interrupted command writes nothing, and its resident compiler serves the next', async () => {
  const box = site();
  const { more, waiting, go } = withSlowClang(box);
  const client = box.start(['-c', 'a.c'], more);
  await until(() => waiting() === 1);
  client.kill('SIGINT');
  expect(await once(client, 'exit')).toEqual([null, 'SIGINT']);
  go();
  expect(box.sh('"$CC" -c a.pir -o next.o')).toMatchObject(SUCCESS);
  expect(box.residents()).toMatchObject([{ commands: 2 }]);
  expect(box.list()).not.toContain('a.o');
});

test.each(['0', '0.3'])('it ends when idle for %s seconds', async (seconds) => {
  const box = site();
  expect(box.sh('"$CC" -c a.pir', { PLACEMENT_RESIDENT_IDLE: seconds })).toMatchObject(SUCCESS);
  await until(() => !fs.readdirSync(box.folder).some((name) => name.endsWith('.socket')));
  expect(box.residents()).toEqual([]);
});

test.each([
  ['it is off', 'PLACEMENT_RESIDENT=off'],
  ['its folder is open to others', 'chmod 755 "$XDG_RUNTIME_DIR"/*;'],
  ['its folder cannot be made', 'XDG_RUNTIME_DIR=/dev/null'],
  ['the client cannot be built', 'rm "$XDG_RUNTIME_DIR"/*/client-*; ln -s /bin/false cc; PATH="$PWD:$PATH"'],
])('where %s, a plain process compiles', (_, before) => {
  const box = site();
  expect(box.sh(`${before} "$CC" -S a.pir`)).toMatchObject(SUCCESS);
  expect(box.read('a.s')).toContain('puts');
  expect(box.residents()).toEqual([]);
});

test.each([
  ['PLACEMENT_RESIDENT', 'no', 'on or off'],
  ['PLACEMENT_RESIDENT_IDLE', '5m', 'a number of seconds'],
])('%s=%s is refused', (name, value, wanted) => {
  const { status, stderr } = site().sh(`${name}=${value} "$CC" -c a.pir`);
  expect([status, stderr]).toEqual([2, `error: ${name} is \`${value}\`; set it to ${wanted}\n`]);
});
