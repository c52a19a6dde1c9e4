import * as allocate from '@placement/allocate';
import * as colouring from '@placement/colouring';
import * as contracts from '@placement/contracts';
import * as contrarian from '@placement/contrarian';
import * as costs from '@placement/costs';
import * as flow from '@placement/flow';
import * as greedy from '@placement/greedy';
import * as hints from '@placement/hints';
import * as interference from '@placement/interference';
import * as lab from '@placement/lab';
import * as leaveSsa from '@placement/leave-ssa';
import * as linearScan from '@placement/linear-scan';
import * as liveness from '@placement/liveness';
import * as loopWeights from '@placement/loop-weights';
import * as optimal from '@placement/optimal';
import * as rewrite from '@placement/rewrite';
import * as scratchPass from '@placement/scratch-pass';
import * as slots from '@placement/slots';
import * as splitting from '@placement/splitting';
import * as ssaColouring from '@placement/ssa-colouring';
import * as testing from '@placement/testing';
import * as verifier from '@placement/verifier';

const BY_NAME = {
  allocate,
  colouring,
  contracts,
  contrarian,
  costs,
  flow,
  greedy,
  hints,
  interference,
  lab,
  'leave-ssa': leaveSsa,
  'linear-scan': linearScan,
  liveness,
  'loop-weights': loopWeights,
  optimal,
  rewrite,
  'scratch-pass': scratchPass,
  slots,
  splitting,
  'ssa-colouring': ssaColouring,
  testing,
  verifier,
};

/** An install from a git URL has them as `placement/NAME`. */
const SCOPES = ['@placement', 'placement'];

/** What a plug-in may import, whether or not its folder has these packages. */
export const LIBRARIES: Record<string, unknown> = Object.fromEntries(
  SCOPES.flatMap((scope) => Object.entries(BY_NAME).map(([name, library]) => [`${scope}/${name}`, library])),
);
