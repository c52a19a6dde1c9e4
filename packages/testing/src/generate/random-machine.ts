import { Fields, Machine, type MachineDescription } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { Random } from '../random.js';
import { type Feature, requireFeatures } from './features.js';

type ClassDescription = MachineDescription['classes'][number];
type Size = ClassDescription['size'];

/** How unusual a random Machine may be. */
export interface RandomMachineOptions {
  /** What it may have. Each seed has only some of them. The default is none. */
  readonly features?: readonly Feature[];
}

const OPTIONS = new Fields<RandomMachineOptions>({ features: 'array' });
const MASK_BITS = 32;
const SIZES: readonly Size[] = [1, 2, 4, 8, 16, 32, 64];
const CLASSES = [
  { name: 'int', prefix: 'r', sizes: [8, 8, 4] },
  { name: 'float', prefix: 'f', sizes: [16, 16, 8] },
  { name: 'vector', prefix: 'q', sizes: [16, 32, 64] },
] as const;

/** One to three classes of 3 to 32 allocatable registers each, most often few, with every kind of convention. */
export function randomMachine(seed: number, options: RandomMachineOptions = {}): Machine {
  OPTIONS.check('options of randomMachine', options);
  const { features = [] } = options;
  requireFeatures(features);
  const random = new Random(seed, 'machine');
  const draws = (chance: number, ...needing: Feature[]): boolean =>
    needing.some((feature) => features.includes(feature)) && random.chance(chance);
  const kinds = CLASSES.slice(0, random.pick([1, 1, 2, 2, 3]));
  const classes = kinds.map((kind) => separateClass(random, kind, draws(0.2, 'wide')));
  while (classes.length < 6 && draws(classes.length === kinds.length ? 0.75 : 0.5, 'overlap', 'parts', 'groups')) {
    classes.push(overlappingClass(random, random.pick(classes), classes.length));
  }
  if (draws(0.3, 'unspillable')) classes.push(unspillableClass(random));
  return new Machine({ name: `machine${seed}`, classes });
}

function separateClass(
  random: Random,
  { name, prefix, sizes }: (typeof CLASSES)[number],
  isWide: boolean,
): ClassDescription {
  const size = random.pick(sizes);
  let allocatable = random.chance(0.05) ? MASK_BITS : random.between(3, random.pick([3, 4, 6, 8, 16, 32]));
  let total = Math.min(MASK_BITS, allocatable + random.below(3));
  if (isWide) {
    total = random.chance(0.04) ? 1024 : random.pick([33, 40, 64, 65, 100, 256]);
    // A few that lie far apart give pressure across a set's words.
    if (random.chance(0.6)) allocatable = total - random.below(3);
  }
  const names = between(0, total).map((index) => `${prefix}${index}`);
  const sampled = random.sample(names, allocatable);
  const chosen = new Set(sampled);
  const order = isWide && random.chance(0.5) ? names.filter((register) => chosen.has(register)) : sampled;
  return randomRoles(random, name, size, order, () =>
    names.map((register, index) => ({ name: register, dwarf: random.chance(0.8) ? index : undefined })),
  );
}

/** Tuples of another class's registers, aligned or not, or wider names for them; and perhaps some that stand alone. */
function overlappingClass(random: Random, inner: ClassDescription, index: number): ClassDescription {
  const pieces = inner.registers.map((register) => register.name);
  const fitting = [1, 2, 2, 2, 3, 4, 4].filter((count) => count * inner.size <= 64 && count <= pieces.length);
  const length = areDisjoint(inner) ? random.pick(fitting) : 1;
  const least = SIZES.findIndex((size) => size >= length * inner.size);
  const size = SIZES[Math.min(SIZES.length - 1, least + (length === 1 && random.chance(0.7) ? 1 : 0))];
  const step = random.chance(0.3) ? 1 : length;
  const tuples = between(0, Math.floor((pieces.length - length) / step) + 1).map((tuple) =>
    pieces.slice(tuple * step, tuple * step + length),
  );
  const alone = random.chance(0.3) ? between(0, random.between(1, 2)).map(() => undefined) : [];
  const registers = [...tuples, ...alone].slice(0, 1024).map((madeOf, id) => ({ name: `t${index}_${id}`, madeOf }));
  const allocatable = new Set(inner.order);
  const usable = registers.filter(
    ({ madeOf = [] }) => madeOf.every((piece) => allocatable.has(piece)) || random.chance(0.1),
  );
  const order = (usable.length > 0 ? usable : registers.slice(0, 2)).map((register) => register.name);
  const described = randomRoles(
    random,
    `tuple${index}`,
    size,
    random.chance(0.5) ? order : random.shuffled(order),
    () => registers,
  );
  return random.chance(0.3) ? described : { ...described, calleeSaved: [] };
}

/** Whether its registers are plainly apart: they are units, or made of different ones. */
function areDisjoint({ registers }: ClassDescription): boolean {
  const pieces = registers.flatMap((register) => register.madeOf ?? []);
  const areUnits = pieces.every((piece) => CLASSES.some(({ prefix }) => piece.startsWith(prefix)));
  return areUnits && new Set(pieces).size === pieces.length;
}

function unspillableClass(random: Random): ClassDescription {
  const order = between(0, random.pick([1, 1, 2, 4])).map((index) => `c${index}`);
  const calleeSaved = random.chance(0.5) ? order.map((register) => ({ register, size: 1 as const })) : [];
  return { name: 'flag', size: 1, registers: order.map((name) => ({ name })), order, calleeSaved, spillable: false };
}

/** The order of the draws decides each seed's Machine, so `declare` makes its own when its turn comes. */
function randomRoles(
  random: Random,
  name: string,
  size: Size,
  order: string[],
  declare: () => ClassDescription['registers'],
): ClassDescription {
  const someOf = (registers: string[], most: number): string[] => random.sample(registers, random.between(0, most));
  const saved = someOf(order, random.chance(0.1) ? order.length : Math.ceil(order.length / 2));
  const isSaved = new Set(saved);
  const unsaved = order.filter((register) => !isSaved.has(register));
  const savedSizes = random.chance(0.4) ? ([4, 8, size] as const).filter((width) => width <= size) : [size];
  return {
    name,
    size,
    registers: declare(),
    order,
    calleeSaved: saved.map((register) => ({ register, size: random.pick(savedSizes) })),
    argumentStaging: someOf(unsaved, unsaved.length),
    scratchShared: someOf(random.chance(0.8) ? unsaved : order, Math.min(3, order.length - 1)),
    subsets: between(0, random.below(4)).map((index) => ({
      name: `${name}_subset${index}`,
      registers: random.sample(order, random.between(1, Math.min(order.length, random.pick([2, order.length])))),
    })),
  };
}
