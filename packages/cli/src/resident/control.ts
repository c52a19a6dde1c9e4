/** `placement resident status` and `stop`. They reach the user's resident compilers, of whatever build. */
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { print } from '../system/print.js';
import { encodeFields, HEADER } from './connection.js';

const PATIENCE_MILLISECONDS = 3000;
const BUSY = Symbol('busy');

export async function showResidents(): Promise<void> {
  const answers = await askEach('status');
  const lines = answers.map((answer) => (answer === BUSY ? 'a process is busy with a command' : answer));
  print(`${lines.join('\n') || 'no resident compiler is running'}\n`);
}

export async function stopResidents(): Promise<void> {
  const answers = await askEach('stop');
  const busy = answers.filter((answer) => answer === BUSY).length;
  print(`stopped ${answers.length - busy}${busy === 0 ? '' : `; ${busy} more will stop after the present command`}\n`);
}

async function askEach(wish: string): Promise<(string | typeof BUSY)[]> {
  // `bin/start-client.sh` chooses it.
  const folder = join(process.env.XDG_RUNTIME_DIR || '/tmp', `placement-${process.getuid?.()}`);
  if (!existsSync(folder) || lstatSync(folder).uid !== process.getuid?.()) return [];
  const sockets = readdirSync(folder).filter((name) => name.endsWith('.socket'));
  const answers = await Promise.all(sockets.map((name) => ask(join(folder, name), wish)));
  return answers.filter((answer) => answer !== undefined);
}

/** Gives nothing for the socket of a process that was killed. */
function ask(path: string, wish: string): Promise<string | typeof BUSY | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    const socket = connect(path).setTimeout(PATIENCE_MILLISECONDS);
    socket.on('data', (chunk) => chunks.push(chunk));
    socket.on('end', () => resolve(Buffer.concat(chunks).toString('utf8', HEADER)));
    socket.on('error', () => resolve(undefined));
    socket.on('timeout', () => (socket.destroy(), resolve(BUSY)));
    socket.write(encodeFields([wish]));
  });
}
