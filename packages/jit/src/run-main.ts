import { ModuleError } from '@placement/ir';
import koffi from 'koffi';
import { Image } from './image.js';
import { Libraries } from './libraries.js';
import { readBytes } from './memory.js';
import { unitOf } from './support.js';
import type { Unit } from './unit.js';

/** The most that koffi gives. */
const STACK_BYTES = 16 << 20;

/** Undoes what Node has done to the process. It ends it too, since Node's own exit handlers would race with its threads. */
const START = `
declare @stdout

internal function @finish(%status: i32, %unused: ptr) {
  call @fflush(null)
  call @_exit(%status)
  unreachable
}

function @placement.prepare() {
  var %signal: i32
  %signal = copy 1
next:
  call @signal(%signal, null)
  %signal = add %signal, 1
  %more = slt %signal, 32
  branch %more, next, done
done:
  %stream: ptr = load @stdout
  %buffer: ptr = call @malloc(i64 4096)
  %byLines: i32 = call @isatty(i32 1)
  call @setvbuf(%stream, %buffer, %byLines, i64 4096)
  call @on_exit(@finish, null)
  return
}`;

/** Gives this process over to the program, as if it had been started with these words. The program's exit ends it. */
export function runMain(units: readonly Unit[], words: readonly string[], libraryNames: readonly string[] = []): never {
  koffi.config({ sync_stack_size: STACK_BYTES });
  const libraries = new Libraries();
  for (const name of libraryNames) libraries.open(name);
  const image = new Image([...units, unitOf('start.pir', START)], (name) => libraries.find(name));
  const main = image.find('main');
  if (main === undefined) throw new ModuleError(units[0].module.source, 0, 'no file defines `main`');
  const libc = koffi.load('libc.so.6');
  const copyOf: (word: string) => bigint = libc.func('void *strdup(const char *)');
  const vector: bigint = koffi.alloc('void *', words.length + 1);
  koffi.encode(vector, 'void *', [...words.map((word) => copyOf(word)), null], words.length + 1);
  const [environment] = new BigUint64Array(readBytes(libraries.find('environ') ?? 0n, 8).buffer);

  koffi.call(image.find('placement.prepare')?.address, koffi.proto('void', []));
  image.construct(words.length, vector, environment);
  const status: number = koffi.call(
    main.address,
    koffi.proto('int', ['int', 'int64', 'int64']),
    words.length,
    vector,
    environment,
  );
  const exit: (status: number) => never = libc.func('void exit(int)') as unknown as (status: number) => never;
  exit(status);
}
