/** A resident compiler's life. `bin/client.c` starts it, and gives it a socket that already listens. */
import { rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { tuneForResidence } from '../system/engine.js';
import { answerRequest } from './answer-request.js';
import { Connection, HungUp } from './connection.js';

const LISTENER = 3;
const USUAL_IDLE_SECONDS = 300;
/** One that a large file has made grow past this ends, and the next request starts another. */
const MOST_MEGABYTES = 400;

export function serve(socketPath: string): Promise<never> {
  const resident = new Resident(socketPath);
  tuneForResidence();
  let last = Promise.resolve();
  // The folder and the environment are the process's, so requests take turns. Any fault of ours ends the process, and
  // the client then meets it again in a plain one, which reports it.
  return new Promise((_, reject) => {
    const take = (socket: Socket) => void (last = last.then(() => resident.attend(socket)).catch(reject));
    createServer({ pauseOnConnect: true }, take).on('error', reject).listen({ fd: LISTENER });
  });
}

class Resident {
  private commands = 0;
  private readonly idleTimer: NodeJS.Timeout;

  constructor(private readonly socketPath: string) {
    const seconds = Number(process.env.PLACEMENT_RESIDENT_IDLE || USUAL_IDLE_SECONDS);
    this.idleTimer = setTimeout(() => this.end(), Math.min(seconds * 1000, 2 ** 31 - 1));
  }

  async attend(socket: Socket): Promise<void> {
    const connection = new Connection(socket);
    try {
      const wish = connection.receive().toString();
      if (wish === 'stop') this.end();
      else if (wish === 'status') connection.send(this.describe());
      else {
        this.commands++;
        await answerRequest(connection).finally(() => this.idleTimer.refresh());
      }
    } catch (error) {
      if (!(error instanceof HungUp)) throw error;
    }
    socket.destroy();
    if (megabytes() > MOST_MEGABYTES) this.end();
  }

  private describe(): string {
    const root = fileURLToPath(new URL('../..', import.meta.url));
    return `process ${process.pid}: ${this.commands} commands, ${megabytes()} MB, from ${root}`;
  }

  /** A client that has connected already finds the socket closed, and compiles on its own. */
  private end(): never {
    rmSync(this.socketPath, { force: true });
    process.exit(0);
  }
}

function megabytes(): number {
  return Math.round(process.memoryUsage.rss() / 1e6);
}
