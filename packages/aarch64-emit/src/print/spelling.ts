import type { RegisterId } from '@placement/contracts';
import type { View } from '../code.js';
import { REGISTER_COUNT, V0 } from '../machine.js';

/** By view, from its first use. */
const NAMES = new Map<View, readonly string[]>();

function namesIn(view: View): readonly string[] {
  const suffix = view === 'v8' ? '.8b' : view === 'v16' ? '.16b' : '';
  const names = Array.from({ length: REGISTER_COUNT }, (_, id) => `${view[0]}${id < V0 ? id : id - V0}${suffix}`);
  NAMES.set(view, names);
  return names;
}

export function spell(register: RegisterId, view: View): string {
  return (NAMES.get(view) ?? namesIn(view))[register];
}
