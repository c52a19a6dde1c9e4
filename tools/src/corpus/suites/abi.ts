/** A wrong ABI passes when caller and callee are wrong alike, so here a peer compiles one of the two. */
import { abiProgram } from '../../abi/program.js';
import { FLOATS, VECTORS, WIDE_FLOATS } from '../../abi/types.js';
import { stored } from '../../system/cache.js';
import { type CSource, llvmIr, type Peer, PEER_CLANG, peerObject, withFlags } from '../../system/toolchain.js';
import type { Case, Suite } from '../suite.js';
import { expectedOf, trialOf } from '../trial.js';

const FILES = 19;
/** From this seed on, signatures have `long double` and its kin too. */
const FIRST_WIDE_SEED = 11;
/** From this one on, they have vectors instead. */
const FIRST_VECTOR_SEED = 16;
const SIGNATURES_A_FILE = 32;
const PEERS: readonly Peer[] = ['gcc', 'clang'];
const DIRECTIONS = [
  { name: 'calling', ours: '-DCALLER_ONLY', theirs: '-DCALLEES_ONLY' },
  { name: 'called-by', ours: '-DCALLEES_ONLY', theirs: '-DCALLER_ONLY' },
];

interface Halves {
  readonly source: CSource;
  readonly expected: string;
  readonly peerLevel?: string;
}

function casesOf(program: string, level: string, sampled: boolean, halves: () => Halves): Case[] {
  return PEERS.flatMap((peer) =>
    DIRECTIONS.map(({ name, ours, theirs }) => ({
      program,
      variant: `${name}-${peer}`,
      sampled,
      contrarian: true,
      prepare(target) {
        const { source, expected, peerLevel = '-O1' } = halves();
        const linkWith = [
          peerObject(withFlags(source, peerLevel, theirs), target, peer),
          peerObject({ path: `corpus/abi/guard-${target}.S`, flags: [] }, target, 'gcc'),
        ];
        return trialOf({ input: llvmIr(withFlags(source, level, ours), target), linkWith, expected }, target);
      },
    })),
  );
}

function structAbi(): Halves {
  const path = 'corpus/cases/struct_abi.c';
  return { source: { path, flags: [] }, expected: expectedOf(path) };
}

function randomSignatures(seed: number): Halves {
  const floats = seed < FIRST_WIDE_SEED ? FLOATS : [...FLOATS, ...(seed < FIRST_VECTOR_SEED ? WIDE_FLOATS : VECTORS)];
  const { source, expected } = abiProgram(seed, SIGNATURES_A_FILE, floats);
  const path = stored(`abi/signatures-${seed}.c`, source);
  // gcc 12 for AArch64 crashes as it optimises the callers that fill vectors.
  const peerLevel = seed < FIRST_VECTOR_SEED ? '-O1' : '-O0';
  return { source: { path, flags: ['-I', 'corpus/abi'], includes: ['corpus/abi/guard.h'] }, expected, peerLevel };
}

export const abi: Suite = {
  name: 'abi',
  packages: [PEER_CLANG],
  cases: () => [
    ...casesOf('struct_abi', '-O2', true, structAbi),
    ...Array.from({ length: FILES }, (_, index) => index + 1).flatMap((seed) =>
      casesOf(
        `signatures-${seed}`,
        seed % 4 === 0 ? '-O0' : '-O2',
        [1, FIRST_WIDE_SEED, FIRST_VECTOR_SEED + 1].includes(seed),
        () => randomSignatures(seed),
      ),
    ),
  ],
};
