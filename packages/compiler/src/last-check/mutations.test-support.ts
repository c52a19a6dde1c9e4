/** Faults that a finisher or a pass could make. Each is made at a line that has run, or gives nothing if it can't be. */
import { isSlot, NONE, slotAt } from '@placement/contracts';
import {
  Access,
  Argument,
  type CheckSubject,
  type FinishedFunction,
  Flags,
  immediate,
  Kind,
  label,
  Line,
  Meaning,
  type Opcode,
  register,
  Stepping,
} from '@placement/machine-ir';
import { LABEL, STACK_MAP } from '@placement/machine-ir/internal';
import type { Random } from '@placement/testing';

export interface Site {
  readonly subject: CheckSubject;
  readonly at: number;
  readonly line: Line;
  /** The lines that ran before it, the latest last. */
  readonly before: readonly number[];
  /** Each row that the target's functions have. */
  readonly rows: readonly Opcode[];
  readonly random: Random;
}

interface Mutation {
  fits(line: Line, at: number, subject: CheckSubject): boolean;
  make(site: Site): FinishedFunction | undefined;
}

const is = (line: Line, ...meanings: Meaning[]): boolean => meanings.includes(line.opcode.meaning);
const isWork = (line: Line): boolean => line.opcode.meaning < Meaning.Jump;
const isPair = (line: Line): boolean => is(line, Meaning.LoadPair, Meaning.StorePair);
const memoryOf = (line: Line): Argument | undefined => line.args.find(({ kind }) => kind === Kind.Memory);
const isLoad = (line: Line): boolean => is(line, Meaning.Move) && line.args[1].kind === Kind.Memory;
const isEdit = (line: Line, at: number, subject: CheckSubject): boolean =>
  isWork(line) && line.origin === NONE && !isFrameCode(at, subject);

/** The prologue, or a write just before an exit to a register that carries no result. */
function isFrameCode(at: number, { machine, finished: { lines, bodyStart } }: CheckSubject): boolean {
  if (at < bodyStart) return true;
  let end = at;
  while (end < lines.length - 1 && lines[end].origin === NONE && !is(lines[end], Meaning.Label, Meaning.Jump)) end++;
  const [target] = lines[at].args;
  if (end === at || !is(lines[end], Meaning.Exit) || target?.kind !== Kind.Register) return false;
  const written = machine.registers.at(target.id);
  return written?.allocatable !== true || written.savedSize > 0;
}

/** It moves between the two places of some edit on an edge. */
function isEdgeEdit(line: Line, at: number, subject: CheckSubject): boolean {
  if (!is(line, Meaning.Move) || !isEdit(line, at, subject)) return false;
  const { allocation, finished } = subject;
  const isAt = ({ kind, id, offset }: Argument, location: number): boolean =>
    isSlot(location)
      ? kind === Kind.Memory && offset === finished.frame.slotOffsets[slotAt(location)]
      : kind === Kind.Register && id === location;
  for (let edit = allocation.firstEdit(allocation.gapOn(0)); edit < allocation.editCount; edit++) {
    if (isAt(line.args[0], allocation.to(edit)) && isAt(line.args[1], allocation.from(edit))) return true;
  }
  return false;
}

function changed(
  { kind, id, offset, base, index, mode, stepping, symbol, wide }: Argument,
  changes: Partial<Argument>,
) {
  return Object.assign(new Argument(kind, id, offset, base, index, mode, stepping, symbol, wide), changes);
}

function spliced(finished: FinishedFunction, at: number, count: number, ...added: Line[]): FinishedFunction {
  const bodyStart = finished.bodyStart + (at < finished.bodyStart ? added.length - count : 0);
  return { ...finished, bodyStart, lines: finished.lines.toSpliced(at, count, ...added) };
}

const lost = ({ subject, at }: Site) => spliced(subject.finished, at, 1);
const restated = ({ subject, at, line }: Site, opcode: Opcode, args: readonly Argument[]) =>
  spliced(subject.finished, at, 1, line.restated(opcode, args));

function withArgument(site: Site, isChosen: (argument: Argument) => boolean, change: (argument: Argument) => Argument) {
  const { opcode, args } = site.line;
  const at = site.random.pick([...args.keys()].filter((each) => isChosen(args[each])));
  return restated(site, opcode, args.with(at, change(args[at])));
}

function withMemory(site: Site, change: (memory: Argument) => Partial<Argument>) {
  return withArgument(
    site,
    ({ kind }) => kind === Kind.Memory,
    (memory) => changed(memory, change(memory)),
  );
}

const shifted = (site: Site) =>
  withMemory(site, ({ offset }) => ({ offset: offset + site.random.pick([-16, -8, 4, 8, 16]) }));

/** Puts the line before another, by the other's present index. */
function moved({ subject, at, line }: Site, to: number | undefined) {
  if (to === undefined || to < subject.finished.bodyStart) return undefined;
  return spliced(spliced(subject.finished, at, 1), to > at ? to - 1 : to, 0, line);
}

function otherRegister({ subject: { machine }, random }: Site, id: number, savedSize?: number): number {
  const { order } = machine.classes[machine.registers.at(id)?.classId ?? 0];
  return random.pick(
    order.filter(
      (other) =>
        other !== id && (savedSize ?? machine.registers[other].savedSize) === machine.registers[other].savedSize,
    ),
  );
}

function otherLabel({ subject, random }: Site): number {
  return random.pick(subject.finished.lines.filter(({ opcode }) => opcode === LABEL)).args[0].id;
}

/** The layout gives a slot another offset, and each line keeps to it. */
function slotMoved({ subject: { finished }, line }: Site, to: number): FinishedFunction {
  const from = memoryOf(line)?.offset;
  const { frame } = finished;
  const move = (argument: Argument) =>
    argument.kind === Kind.Memory && argument.id === frame.base && argument.offset === from
      ? changed(argument, { offset: to })
      : argument;
  return {
    ...finished,
    frame: { ...frame, slotOffsets: frame.slotOffsets.map((offset) => (offset === from ? to : offset)) },
    lines: finished.lines.map((each) => each.restated(each.opcode, each.args.map(move))),
  };
}

const isSpill = (line: Line, at: number, subject: CheckSubject): boolean =>
  is(line, Meaning.Move) && line.args[0].kind === Kind.Memory && isEdit(line, at, subject);
const isSaveOrRestore = (line: Line, at: number, subject: CheckSubject): boolean =>
  (isPair(line) || is(line, Meaning.Move)) && memoryOf(line) !== undefined && isFrameCode(at, subject);
/** Keeps the stack pointer's steps, so that only the one register is lost. */
const withOtherData = (site: Site) =>
  withArgument(
    site,
    ({ kind }) => kind === Kind.Register,
    ({ id }) => register(otherRegister(site, id, 0)),
  );

export const MUTATIONS: Record<string, Mutation> = {
  'lost edge edit': { fits: isEdgeEdit, make: lost },
  'misplaced edge edit': {
    fits: isEdgeEdit,
    make(site) {
      const { lines } = site.subject.finished;
      const aboveBranch = site.before.findLast((at) => is(lines[at], Meaning.Branch));
      const pastLabel = lines.findIndex((line, at) => at > site.at && line.opcode === LABEL) + 1;
      return moved(site, site.random.pick([aboveBranch, pastLabel, site.at - 1]));
    },
  },
  'lost edit': { fits: isEdit, make: lost },
  'lost instruction': { fits: (line) => line.origin !== NONE && line.opcode.meaning < Meaning.Label, make: lost },
  'lost jump': { fits: (line) => is(line, Meaning.Jump), make: lost },
  'lines out of order': { fits: isWork, make: (site) => moved(site, site.at - site.random.between(1, 3)) },
  'wrong frame offset': {
    fits: (line, _, { finished }) => isWork(line) && memoryOf(line)?.id === finished.frame.base,
    make: shifted,
  },
  'slots that overlap': {
    fits: isSpill,
    make: (site) =>
      slotMoved(site, site.random.pick(site.subject.finished.frame.slotOffsets) + site.random.pick([0, 4])),
  },
  'slot beyond the frame': {
    fits: isSpill,
    make(site) {
      const { depth, slotOffsets, objectOffsets } = site.subject.finished.frame;
      const lowest = Math.min(...slotOffsets, ...objectOffsets);
      return slotMoved(site, site.random.pick([lowest - 8, lowest - 136, depth - 8, depth - 16, depth]));
    },
  },
  'narrow spill': {
    fits: isSpill,
    make(site) {
      const { parameters } = site.line.opcode;
      const isNarrower = ({ meaning, parameters: [to, from, further] }: Opcode) =>
        meaning === Meaning.Move &&
        further === undefined &&
        to.view.size < parameters[0].view.size &&
        from.access === Access.Reads;
      return restated(site, site.random.pick(site.rows.filter(isNarrower)), site.line.args);
    },
  },
  'missing save': {
    fits: (line, at, subject) => at < subject.finished.bodyStart && isSaveOrRestore(line, at, subject),
    make: withOtherData,
  },
  'missing restore': {
    fits: (line, at, subject) => at >= subject.finished.bodyStart && isSaveOrRestore(line, at, subject),
    make: (site) => (site.random.chance(0.5) ? lost(site) : withOtherData(site)),
  },
  // A frame that is 16 bytes larger may be right, though the executor would see `alloca` give other addresses.
  'wrong frame size': {
    fits: (line, at, subject) =>
      is(line, Meaning.Add, Meaning.Subtract) && line.args[2].kind === Kind.Immediate && isFrameCode(at, subject),
    make: (site) =>
      withArgument(
        site,
        ({ kind }) => kind === Kind.Immediate,
        ({ offset }) => immediate(offset + site.random.pick([-16, -8, 8])),
      ),
  },
  'wrongly paired load': {
    fits: (line, at, { finished: { lines } }) => isLoad(line) && at + 1 < lines.length && isLoad(lines[at + 1]),
    make({ subject: { finished }, at, line, rows, random }) {
      const { view } = line.opcode.parameters[0];
      const pair = rows.find(({ meaning, parameters }) => meaning === Meaning.LoadPair && parameters[0].view === view);
      const second = finished.lines[at + 1];
      return (
        pair &&
        spliced(
          finished,
          at,
          2,
          line.restated(pair, [line.args[0], second.args[0], random.pick([line, second]).args[1]]),
        )
      );
    },
  },
  'pair the wrong way round': {
    fits: isPair,
    make(site) {
      const [first, second, third] = site.line.args;
      return restated(
        site,
        site.line.opcode,
        is(site.line, Meaning.LoadPair) ? [second, first, third] : [first, third, second],
      );
    },
  },
  'wrong stepping': {
    fits: (line) => line.args.some(({ stepping }) => stepping !== Stepping.Never),
    make: (site) => withMemory(site, ({ stepping }) => ({ stepping: (stepping + site.random.between(1, 2)) % 3 })),
  },
  'clobbered flags': {
    fits: ({ opcode }) => (opcode.flags & Flags.Read) !== 0,
    make({ subject: { finished }, at, rows, random }) {
      const zero = rows.find(({ meaning, flags }) => meaning === Meaning.Zero && flags === Flags.Written);
      const setters = finished.lines.filter(
        ({ opcode }) => opcode.flags === Flags.Written && opcode.meaning < Meaning.Jump,
      );
      const setter = random.pick(setters);
      // As if a move of zero that stands before the reader had become an `xor`.
      const move = finished.lines[at - 1];
      if (zero && is(move, Meaning.Move) && move.args[1].kind === Kind.Immediate && move.args[1].offset === 0) {
        return spliced(
          finished,
          at - 1,
          1,
          move.restated(
            zero,
            zero.parameters.map(() => move.args[0]),
          ),
        );
      }
      return spliced(finished, at, 0, new Line(setter.opcode, setter.args));
    },
  },
  'wrong branch sense': {
    fits: ({ opcode }) => opcode.opposite !== undefined,
    make: (site) => restated(site, site.line.opcode.opposite?.() ?? site.line.opcode, site.line.args),
  },
  'wrong label': {
    fits: (line) => is(line, Meaning.Jump, Meaning.Branch) && line.args.at(-1)?.kind === Kind.Label,
    make: (site) =>
      withArgument(
        site,
        ({ kind }) => kind === Kind.Label,
        () => label(otherLabel(site)),
      ),
  },
  'wrong jump table': {
    fits: (line, _, { finished }) =>
      line.opcode === LABEL && finished.jumpTables.some(({ labels }) => labels.includes(line.args[0].id)),
    make(site) {
      const { finished } = site.subject;
      const redirect = (entry: number) => (entry === site.line.args[0].id ? otherLabel(site) : entry);
      return {
        ...finished,
        jumpTables: finished.jumpTables.map(({ symbol, labels }) => ({ symbol, labels: labels.map(redirect) })),
      };
    },
  },
  'wrong stack map': {
    fits: ({ opcode, args }) => opcode === STACK_MAP && args.length > 0,
    make: (site) => (site.random.chance(0.3) ? restated(site, STACK_MAP, site.line.args.slice(1)) : shifted(site)),
  },
  'wrong register': {
    fits: (line) => line.opcode.meaning < Meaning.Label && line.args.some(({ kind }) => kind === Kind.Register),
    make: (site) =>
      withArgument(
        site,
        ({ kind }) => kind === Kind.Register,
        ({ id }) => register(otherRegister(site, id)),
      ),
  },
  'wrong immediate': {
    fits: (line) => isWork(line) && line.args.some(({ kind }) => kind === Kind.Immediate),
    make: (site) =>
      withArgument(
        site,
        ({ kind }) => kind === Kind.Immediate,
        ({ offset }) => immediate(offset + 1),
      ),
  },
};
