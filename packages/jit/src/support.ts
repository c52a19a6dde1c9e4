/** What a linker would take from the C library's static part, since the shared one lacks it. */
import { compileToObject } from '@placement/compiler';
import { parseModule } from '@placement/ir';
import { forThisProcess, loadableTarget, type Unit } from './unit.js';

const NAMES = ['atexit', 'at_quick_exit', 'pthread_atfork'];
const TEXT = `
declare @__dso_handle

weak function @atexit(%handler: ptr) -> i32 {
  %status: i32 = call @__cxa_atexit(%handler, null, @__dso_handle)
  return %status
}

weak function @at_quick_exit(%handler: ptr) -> i32 {
  %status: i32 = call @__cxa_at_quick_exit(%handler, @__dso_handle)
  return %status
}

weak function @pthread_atfork(%before: ptr, %parent: ptr, %child: ptr) -> i32 {
  %status: i32 = call @__register_atfork(%before, %parent, %child, @__dso_handle)
  return %status
}`;

let support: Unit | undefined;

export function unitOf(file: string, text: string): Unit {
  const module = forThisProcess(parseModule({ file, text }));
  return { module, object: compileToObject(module, { target: loadableTarget() }).object };
}

export function withSupport(units: readonly Unit[]): readonly Unit[] {
  const isNeeded = units.some(({ object }) =>
    object.symbols.some(({ name, section }) => !section && NAMES.includes(name)),
  );
  return isNeeded ? [...units, (support ??= unitOf('support.pir', TEXT))] : units;
}
