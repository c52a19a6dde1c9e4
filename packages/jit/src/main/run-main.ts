import { ModuleError } from '@placement/ir';
import koffi from 'koffi';
import { Image } from '../image.js';
import { Libraries } from '../libraries.js';
import { shareStreams } from '../streams.js';
import { unitOf } from '../support.js';
import type { Unit } from '../unit.js';
import { START } from './start.js';

/** The most that koffi gives. */
const STACK_BYTES = 16 << 20;

/** Runs the program in a fork of this process, as if it had been started with these words. This one ends as that does. */
export function runMain(units: readonly Unit[], words: readonly string[], libraryNames: readonly string[] = []): never {
  koffi.config({ sync_stack_size: STACK_BYTES });
  shareStreams([0, 1, 2]);
  const libraries = new Libraries();
  const start = new Image([unitOf('start.pir', START)], (name) => libraries.find(name));
  koffi.call(start.find('prepare')?.address, koffi.proto('void', []));
  for (const name of libraryNames) libraries.open(name);
  const image = new Image(units, (name) => libraries.find(name));
  const main = image.find('main');
  if (main === undefined) throw new ModuleError(units[0].module.source, 0, 'no file defines `main`');

  const copyOf: (word: string) => bigint = koffi.load('libc.so.6').func('void *strdup(const char *)');
  const vector = BigUint64Array.from([...words.map((word) => copyOf(word)), 0n]);
  const constructors = BigUint64Array.from([...image.constructors(), 0n]);
  image.registerDestructors();
  const type = koffi.proto('void', ['int', 'void *', 'void *', 'void *']);
  koffi.call(start.find('start')?.address, type, words.length, vector, constructors, main.address);
  throw new RangeError(`the system does not let the program have a process (errno ${koffi.errno()})`);
}
