import { channel } from 'node:diagnostics_channel';
import { setFlagsFromString } from 'node:v8';

/** The passes of V8's optimiser that cost more time in one compile than the code that they improve gives back. */
const UNPROFITABLE_PASSES = [
  'allocation-folding',
  'cf-optimization',
  'escape',
  'inline-array-builtins',
  'jt',
  'load-elimination',
  'loop-peeling',
  'loop-rotation',
  'loop-variable',
  'move-optimization',
  'splitting',
  'store-elimination',
];

/** Accessors are worth inlining, and little else. */
const INLINING = [
  '--max-inlined-bytecode-size-cumulative=100',
  '--max-inlined-bytecode-size-small=60',
  '--no-polymorphic-inlining',
];

/** Little survives a young collection, so helper threads would only spin, and pretenuring only discards code. */
const COLLECTION = ['--no-parallel-scavenge', '--no-allocation-site-pretenuring', '--heap-growing-percent=200'];

/** What V8 has for those two groups. */
const USUAL_SETTINGS = [
  '--max-inlined-bytecode-size-cumulative=920 --max-inlined-bytecode-size-small=27 --polymorphic-inlining',
  '--parallel-scavenge --allocation-site-pretenuring --heap-growing-percent=0',
];

/** How many bytes of bytecode a function runs between V8's looks at it. A higher figure puts off optimising it. */
const [USUAL_BUDGET, BUDGET_FOR_SMALL_INPUT] = [67_584, 1_000_000];
/** In characters. Beyond about this, the optimised code runs long enough to pay for being made early. */
const LARGEST_SMALL_INPUT = 1_500_000;

/** Tells the launcher, if that started this process, how long the text is that is about to be compiled. */
export const inputLengths = channel('placement:input-length');

/**
 * A compile is over in seconds, so V8's optimiser has little time to earn its keep: left alone, it takes as much CPU
 * time as the compile itself.
 */
export function tuneForShortRun(): void {
  const passes = UNPROFITABLE_PASSES.map((pass) => `--no-turbo-${pass}`);
  setFlagsFromString([...passes, ...INLINING, ...COLLECTION].join(' '));
  let total = 0;
  inputLengths.subscribe((length) => {
    total += Number(length);
    setBudget(total <= LARGEST_SMALL_INPUT ? BUDGET_FOR_SMALL_INPUT : USUAL_BUDGET);
  });
}

/** A resident compiler runs long enough for more of the optimiser to pay, whatever the size of its inputs. */
export function tuneForResidence(): void {
  setFlagsFromString('--turbo-load-elimination --polymorphic-inlining --max-inlined-bytecode-size-cumulative=300');
  inputLengths.publish(Infinity);
}

/** It costs CPU time. But a debug build of a huge function keeps so much that the heap must not grow to thrice that. */
export function collectSooner(): void {
  setFlagsFromString('--heap-growing-percent=10');
}

/** A new thread starts in half the time under V8's own settings, as Node's saved bytecode is for those. */
export function undoTuning(): void {
  const passes = UNPROFITABLE_PASSES.map((pass) => `--turbo-${pass}`);
  setFlagsFromString([...passes, ...USUAL_SETTINGS].join(' '));
  setBudget(USUAL_BUDGET);
}

function setBudget(budget: number): void {
  // After Node 20's, V8 has no such flag, and would complain on standard error.
  if (process.versions.v8.startsWith('11.')) setFlagsFromString(`--interrupt-budget=${budget}`);
}
