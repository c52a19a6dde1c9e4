/** The functions that the bridge can't carry. */
import type { CarriedFunction } from '@placement/llvm-bridge';
import { type LeftFunction, printable } from '../build/report.js';
import { Failure } from '../failure.js';
import { counted, figure } from '../lab/wording.js';
import type { Program } from './program.js';

const MOST_NAMED = 3;

export interface Division {
  readonly carried: readonly CarriedFunction[];
  readonly left: readonly LeftFunction[];
  /** Whether llc must compile the file from its IR, with no stop. */
  readonly isWhole: boolean;
}

/** Without `keepGoing`, any function that would be left to LLVM is an error. */
export function divideFunctions({ file, module }: Program, keepGoing: boolean | undefined): Division {
  const refused = module.functions.filter((each) => each.kind === 'refused');
  if (refused.length > 0 && !keepGoing) throw refusal(file, refused);
  const culprit = refused.find(({ needsWholeRun }) => needsWholeRun);
  const carried = module.functions.filter((each) => each.kind === 'carried');
  const left = refused.map(({ name, cause }) => ({ name, cause }));
  if (culprit === undefined) return { carried, left, isWhole: false };
  const cause = `it shares a file with \`${culprit.name}\`, which llc can't read back`;
  return { carried: [], left: [...left, ...carried.map(({ name }) => ({ name, cause }))], isWhole: true };
}

export function refusal(file: string, left: readonly LeftFunction[]): Failure {
  const lines = causesOf(left).map((line) => `${file}: ${line}`);
  return new Failure([...lines, `With --keep-going, LLVM allocates ${left.length > 1 ? 'them' : 'it'}.`].join('\n'));
}

/** Nothing if none is left, since `configure` scripts take any remark for a fault. */
export function noteOnLeft({ file, module }: Program, left: readonly LeftFunction[]): string {
  if (left.length === 0) return '';
  const share = `${figure(left.length)} of ${counted(module.functions.length, 'function')}`;
  return [`${file}: note: ${share} left to LLVM's allocator`, ...causesOf(left)].join('\n  ') + '\n';
}

function causesOf(left: readonly LeftFunction[]): string[] {
  const named = left.slice(0, MOST_NAMED).map(({ name, cause }) => `function \`${printable(name)}\`: ${cause}`);
  return left.length > MOST_NAMED ? [...named, `and ${figure(left.length - MOST_NAMED)} more`] : named;
}
