import { ModuleError } from '@placement/ir';
import { BAD_INPUT, Failure } from './failure.js';
import { printAside } from './system/print.js';

/** Prints the message of a failure that is the input's or the user's, and gives its status. Others are thrown. */
export async function reportFailure(command: () => Promise<void>): Promise<number | undefined> {
  try {
    await command();
    return undefined;
  } catch (error) {
    if (!(error instanceof Failure || error instanceof ModuleError)) throw error;
    if (error.message !== '') printAside(`${error.message}\n`);
    return error instanceof Failure ? error.status : BAD_INPUT;
  }
}
