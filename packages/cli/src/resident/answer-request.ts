import { statSync } from 'node:fs';
import { carryOut } from '../cc/run-cc.js';
import { reportFailure } from '../report-failure.js';
import { served } from '../system/client.js';
import { wordOf } from '../system/words.js';
import type { Connection } from './connection.js';
import { RemoteClient } from './remote-client.js';
import { suitableRequest } from './suitable-request.js';

/** Runs one `cc` in the client's folder, environment and umask, with its messages going to the client. */
export async function answerRequest(connection: Connection): Promise<void> {
  const [name, ...words] = listOf(connection.receive().toString('latin1')).map(wordOf);
  const driver = name === 'c++' ? name : 'cc';
  const environment = listOf(connection.receive().toString());
  const folder = connection.receive().toString();
  const [umask, device, inode] = connection.receive().toString().split(' ');
  const { write } = process.stderr;
  try {
    const request = enter(folder, BigInt(device), BigInt(inode)) ? suitableRequest(words, driver) : undefined;
    if (request === undefined) return connection.send('decline');
    adopt(environment);
    process.umask(Number(umask));
    served.client = new RemoteClient(connection);
    process.stderr.write = (text) => (connection.send('say', text), true);
    const status = await reportFailure(() => carryOut(request));
    connection.send('exit', String(status ?? 0));
  } finally {
    served.client = undefined;
    process.stderr.write = write;
    // A folder that a process stands in can't be unmounted.
    process.chdir('/');
  }
}

function listOf(text: string): string[] {
  return text.split('\0').slice(0, -1);
}

/** Whether the name leads us to the very folder that the client is in. */
function enter(folder: string, device: bigint, inode: bigint): boolean {
  try {
    process.chdir(folder);
    const { dev, ino } = statSync('.', { bigint: true });
    return dev === device && ino === inode;
  } catch {
    return false;
  }
}

/** From one request to the next it is mostly the same. */
let adopted = '';

function adopt(environment: readonly string[]): void {
  const whole = environment.join('\0');
  if (whole === adopted) return;
  adopted = whole;
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  for (const entry of environment) {
    const equals = entry.indexOf('=');
    if (equals > 0) process.env[entry.slice(0, equals)] ??= entry.slice(equals + 1);
  }
}
