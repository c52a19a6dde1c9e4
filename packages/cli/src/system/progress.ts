import { served } from './client.js';

const MILLISECONDS_BETWEEN_UPDATES = 100;
/** A compile that is over so soon shows no progress. */
export const QUICK_COMPILE_MILLISECONDS = 500;

/** `performance.now()` would first load a dozen of Node's modules. */
const now = () => process.uptime() * 1000;

/** One line of standard error that rewrites itself. It shows only on a terminal. */
export class Progress {
  private isShown = false;
  private nextUpdate: number;

  /** Work that ends within `quietMilliseconds` shows nothing. */
  constructor(quietMilliseconds = 0) {
    this.nextUpdate = now() + quietMilliseconds;
  }

  show(text: string): void {
    if (now() < this.nextUpdate) return;
    this.nextUpdate = now() + MILLISECONDS_BETWEEN_UPDATES;
    // The next request would wait for work that nobody wants.
    served.client?.confirm();
    if (!process.stderr.isTTY) return;
    this.isShown = true;
    this.write(text.replace(/\p{C}/gu, '?').slice(0, (process.stderr.columns || Infinity) - 1));
  }

  clear(): void {
    if (this.isShown) this.write('');
    this.isShown = false;
  }

  private write(text: string): void {
    process.stderr.cursorTo(0);
    process.stderr.write(text);
    process.stderr.clearLine(1);
  }
}
