import { GIVEN, immediate, Line, memoryAtRegister, register, spellLine, Stepping } from '@placement/machine-ir';
import { compareWithAssembler, each, takenOf } from '@placement/machine-ir/test-support';
import { Random } from '@placement/testing';
import { ENCODER } from '../../encode/encoder.js';
import { V0, vs, xs } from '../../registers.js';
import { instructionSet } from '../instruction-set.js';
import { YIELD } from '../table.js';
import { half, lowHalf, whole } from './lanes.js';
import * as rows from './table.js';

const random = new Random(1);
const upTo = (end) => Array.from({ length: end }, (_, index) => index);
const WIDTHS = [8, 16, 32, 64];
const LANES = each(WIDTHS, [false, true]).map(([bits, isWhole]) => half(bits, isWhole));
const VECTORS = LANES.filter((lanes) => lanes !== lowHalf(64));
const BYTES = [lowHalf(8), whole(8)];
const COUNTS = [1, 2, 3, 4];
const ONE_LANE = WIDTHS.flatMap((bits) => each([bits], COUNTS, upTo(128 / bits)));
const BYTE_SHIFTS = VECTORS.flatMap((lanes) => upTo(lanes.bits < 64 ? lanes.bits / 8 : 0).map((at) => [lanes, at * 8]));

const KEYS = {
  'DUP DUP_LANE': each(VECTORS),
  'LANE_TO_FLOAT UMOV INS INS_LANE': each(WIDTHS),
  SMOV: each([8, 16]),
  EXT: each(BYTES),
  MOVE_BYTE: BYTE_SHIFTS.flatMap((keys) => [['movi', ...keys], ...(keys[0].bits > 8 ? [['mvni', ...keys]] : [])]),
  MOVE_MASK: each([lowHalf(64), whole(64)]),
  MOVE_FLOAT: each([lowHalf(32), whole(32), whole(64)], upTo(256)).filter(([, byte]) => byte % 5 === 0),
  BY_LANE: each(['fmul', 'fmla', 'fmls'], [whole(32), whole(64)]),
  'LOAD_WOVEN STORE_WOVEN': each(COUNTS, VECTORS),
  'LOAD_END_TO_END STORE_END_TO_END LOAD_ALL_LANES': each(COUNTS, LANES),
  'LOAD_LANE STORE_LANE': ONE_LANE,
  'TBL TBX': each(COUNTS, BYTES),
};

function argumentFor({ parameters, encoding }, position, earlier) {
  const { names, size } = parameters[position].view;
  if (parameters[position] === GIVEN) {
    if (encoding.includes('bytemask'))
      return immediate(
        BigInt(
          `0x${upTo(8)
            .map(() => random.pick(['00', 'ff']))
            .join('')}`,
        ),
      );
    return immediate(random.below(encoding.includes('imm8') ? 256 : random.pick([2, 17, 66])));
  }
  if (names.length === 0) {
    return random.below(2) === 0
      ? memoryAtRegister(random.below(V0))
      : memoryAtRegister(random.below(V0), size, Stepping.After);
  }
  if (/^[wx]/.test(names[0])) return register(random.below(V0));
  const follows = position > 0 && encoding.includes('+1') && random.below(8) > 0;
  return register(V0 + (follows ? (earlier.at(-1).id - V0 + 1) % 32 : random.below(32)));
}

/** No lane is twice as wide as one of 64 bits. */
function arrangementsOf(group) {
  const [mnemonic] = Object.keys(group.table);
  const keepsWidth =
    new Set(group(mnemonic, whole(8)).parameters.flatMap(({ view }) => view.names[V0] ?? [])).size === 1;
  return LANES.filter(({ bits }) => keepsWidth || bits < 64);
}

/** Those that the assembler knows, since no mnemonic has each arrangement. */
function existing(candidates) {
  const spell = (row) => {
    const args = row.parameters.map((parameter) => (parameter === GIVEN ? immediate(1) : register(V0)));
    return spellLine(new Line(row, args), instructionSet, '');
  };
  const taken = new Set(takenOf('aarch64-linux-gnu', candidates.map(spell)));
  return candidates.filter((row) => taken.has(spell(row)));
}

test('each row gives the bytes that GNU as gives for its spelling', () => {
  const keys = Object.fromEntries(
    Object.entries(KEYS).flatMap(([names, all]) => names.split(' ').map((name) => [name, all])),
  );
  const byMnemonic = Object.values(rows).flatMap((group) =>
    Object.keys(group.table ?? {}).map((mnemonic) => arrangementsOf(group).map((lanes) => group(mnemonic, lanes))),
  );
  const known = new Set(existing(byMnemonic.flat()));
  expect(byMnemonic.filter((forms) => !forms.some((row) => known.has(row))).map(([{ name }]) => name)).toEqual([]);
  const others = Object.entries(rows)
    .filter(([, family]) => typeof family === 'function' && family.table === undefined)
    .flatMap(([name, family]) =>
      keys[name].map((tuple) => (tuple.length === 3 ? family(tuple[0])(...tuple.slice(1)) : family(...tuple))),
    );
  const subject = {
    triple: 'aarch64-linux-gnu',
    set: instructionSet,
    encoder: ENCODER,
    random,
    argumentFor,
    classes: [xs(0, 30), vs(0, 31)],
    end: YIELD,
  };
  expect(compareWithAssembler({ ...subject, distances: [0] }, [...known, ...others])).toEqual([]);
});
