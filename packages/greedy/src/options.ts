import { type FieldKinds, Fields } from '@placement/contracts';

/** What can be tuned. All are numbers, and none is negative. */
export interface GreedyOptions {
  /** What an instruction costs by its bytes alone, beside the entry's frequency. At 0, cold code fills with edits. */
  readonly sizeCost?: number;
  /** How much dearer an edit is on an edge that needs a block of its own, since it brings a share of a jump. */
  readonly ownBlockFactor?: number;
  /** The chance that a move to or from a partner is saved. Its register is not known yet, and may not be free. */
  readonly partnerOdds?: number;
  /** How many moves a group's member that is out of line counts for. The rewriter may borrow registers for them all. */
  readonly groupStake?: number;
  /** The share of a save's price that a piece must be worth to open a callee-saved register. Later pieces use it too. */
  readonly saveShare?: number;
  /** The share of that again, for a piece that lives over no call. Others that are crowded out will use it too. */
  readonly crowdedShare?: number;
  /** The share of it for the first of two registers that one instruction saves. The second is free. */
  readonly pairShare?: number;
  /** Where saves are pushed or paired: what a spill around calls costs by being the longer code. */
  readonly spillSizeCost?: number;
  /** How many times as much that is in a function that can't return without a call. */
  readonly callerFactor?: number;
  /** The chance that a piece which did without that register could have shared it. So much of its loss counts too. */
  readonly sharingOdds?: number;
  /** A piece that is worth this many saves, and lives over a hot call, opens such a register without trying a cut. */
  readonly sureMargin?: number;
  /** Added to a piece's length, so that a short piece's weight depends more on its uses than on its exact length. */
  readonly lengthBias?: number;
  /** A piece that would evict more than this many from a register looks elsewhere. */
  readonly mostVictims?: number;
  /** How many registers one search for an eviction tries, in a wide class or for a whole group. */
  readonly mostContested?: number;
  /** In code no hotter than the entry, stretches that admit the same registers are one part, up to this many instructions. */
  readonly grain?: number;
  /** How many registers one split tries, of those that promise most. */
  readonly mostCandidates?: number;
  /** A piece gets a further cut only if that may save this much, times the root of its number of parts. */
  readonly leastStake?: number;
  /** A free region that saves this share of a piece's benefit is taken without a search for a dense one. */
  readonly goodShare?: number;
  /** A dense region is at least this much heavier than its piece, so repeated splits soon end. */
  readonly densityStep?: number;
  /** A dense region has still to win a register, so it must promise this many times what the free one saves. */
  readonly denseMargin?: number;
  /** A piece that is idle in a loop is split around a lighter one there, if it loses at most this share of that one's loss. */
  readonly yieldShare?: number;
  /** How often recolouring goes through the pieces, at most. */
  readonly recolourRounds?: number;
  /** How many pieces recolouring may move aside for one. */
  readonly mostDisplaced?: number;
  /** Each eviction is of a lighter piece, so they end; this bounds how long that takes. */
  readonly evictionsPerInstruction?: number;
  /** The parts that a function's cuts may visit. Past that, what finds no register goes to the stack whole. */
  readonly workPerInstruction?: number;
  /** Likewise the parts that it may make, which bounds the memory where many values live through many blocks. */
  readonly partsPerInstruction?: number;
  /** For those two bounds, each function counts as this many instructions longer than it is. */
  readonly spareInstructions?: number;
}

export type Settings = Required<GreedyOptions>;

/** What each option is unless it is given. */
export const DEFAULTS: Settings = {
  sizeCost: 0.2,
  ownBlockFactor: 1.5,
  partnerOdds: 0.5,
  groupStake: 10,
  saveShare: 0.9,
  crowdedShare: 0.5,
  pairShare: 0.79,
  spillSizeCost: 1.7,
  callerFactor: 2,
  sharingOdds: 0.3,
  sureMargin: 2,
  lengthBias: 50,
  mostVictims: 24,
  mostContested: 8,
  grain: 8,
  mostCandidates: 3,
  leastStake: 0.4,
  goodShare: 0.7,
  densityStep: 2,
  denseMargin: 1.3,
  yieldShare: 0.7,
  recolourRounds: 1,
  mostDisplaced: 3,
  evictionsPerInstruction: 8,
  workPerInstruction: 100,
  partsPerInstruction: 4,
  spareInstructions: 50_000,
};

/** A factor below 1 would let splits go on without end, or make a block of its own a gain. */
const LEAST: GreedyOptions = { densityStep: 1, ownBlockFactor: 1 };

export function settingsOf(options: GreedyOptions): Settings {
  const keys = Object.keys(DEFAULTS) as (keyof Settings)[];
  const kinds = Object.fromEntries(keys.map((key) => [key, 'number'])) as FieldKinds<GreedyOptions>;
  new Fields<GreedyOptions>(kinds).check('options of createGreedy', options);
  const settings = { ...DEFAULTS };
  for (const key of keys) {
    const least = LEAST[key] ?? 0;
    const setting = (settings[key] = options[key] ?? DEFAULTS[key]);
    if (!(setting >= least && setting < Infinity))
      throw new RangeError(`${key} must be finite and at least ${least}, not ${setting}`);
  }
  return settings;
}
