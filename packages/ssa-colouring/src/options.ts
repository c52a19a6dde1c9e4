import { type FieldKinds, Fields } from '@placement/contracts';

/** What can be tuned. All are finite numbers, and none is negative. */
export interface SsaColouringOptions {
  /** What an instruction costs by its bytes alone, beside the entry's frequency. */
  readonly sizeCost?: number;
  /** The instructions that an edge adds to a distance, each time that the chance of taking it halves. */
  readonly coldLength?: number;
  /** How much nearer a value seems if evicting it takes a store as well as a reload. At 0 the rule is Belady's. */
  readonly storeBias?: number;
  /** What one more callee-saved register is taken to save at each call that could use it. */
  readonly callSaving?: number;
  /** The share of the registers that is left free at an instruction with a group. */
  readonly groupSlack?: number;
  /** How many further stays count where a chunk's colour is chosen again. */
  readonly lookAhead?: number;
  /** How many registers are tried where their holders would have to move aside. */
  readonly mostContested?: number;
  /** The steps that the search for next uses may take, and likewise pruning and the rewriter's walk. */
  readonly stepsPerInstruction?: number;
  /** For that bound, each function counts as this many instructions longer than it is. */
  readonly spareInstructions?: number;
}

export type Settings = Required<SsaColouringOptions>;

/** What each option is unless it is given. */
export const DEFAULTS: Settings = {
  sizeCost: 0.05,
  coldLength: 20,
  storeBias: 1,
  callSaving: 2,
  groupSlack: 1 / 16,
  lookAhead: 12,
  mostContested: 16,
  stepsPerInstruction: 20,
  spareInstructions: 50_000,
};

export function settingsOf(options: SsaColouringOptions): Settings {
  const keys = Object.keys(DEFAULTS) as (keyof Settings)[];
  const kinds = Object.fromEntries(keys.map((key) => [key, 'number'])) as FieldKinds<SsaColouringOptions>;
  new Fields<SsaColouringOptions>(kinds).check('options of createSsaColouring', options);
  const settings = { ...DEFAULTS };
  for (const key of keys) {
    const setting = (settings[key] = options[key] ?? DEFAULTS[key]);
    if (!(setting >= 0 && setting < Infinity))
      throw new RangeError(`${key} must be finite and at least 0, not ${setting}`);
  }
  return settings;
}
