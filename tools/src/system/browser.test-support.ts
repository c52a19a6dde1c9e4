import { chromium } from 'playwright-core';
import { locate } from './commands.js';

/** The system's Chromium, headless and off the network. */
export function launchBrowser() {
  const executablePath = locate('chromium');
  if (executablePath === undefined) throw new Error('there is no `chromium` on the PATH; `npm test` installs it');
  const args = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND'];
  return chromium.launch({ executablePath, args });
}
