/** Random lines of a row, with what the encoder makes of them. */
import { type Argument, immediate, Kind, label } from '../argument.js';
import type { Encoder, InstructionSet } from '../instruction-set.js';
import { Line } from '../line.js';
import type { Opcode } from '../opcode.js';
import { spellLine } from '../spell.js';
import { CodeBuffer, type CodeRelocation, type Jumps } from './code-buffer.js';
import { encodeLine } from './encode-line.js';

interface Random {
  below(end: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

export interface Subject {
  /** What the names of the target's binutils start with. */
  readonly triple: string;
  readonly set: InstructionSet;
  readonly encoder: Encoder;
  readonly random: Random;
  /** Of any kind and size: those that the encoder refuses are dropped. `earlier` has the arguments before it. */
  argumentFor(row: Opcode, position: number, earlier: readonly Argument[]): Argument;
  /** The ids of the registers that may stand for one another. */
  readonly classes: readonly (readonly number[])[];
  /** A row with no holes, which ends each sample: the zeros that follow would hide a wrong length. */
  readonly end: Opcode;
  /** From a line to its label, for a jump. */
  readonly distances: readonly number[];
}

/** Each line has this many bytes to itself. */
export const STRIDE = 64;
const SAMPLES_OF_A_FORM = 12;
const LEAST_TRIES = 200;
const MOST_TRIES = 40_000;

/** Near the edges of fields of each width, signed and unsigned, and beyond them. */
export function randomImmediate(random: Random): Argument {
  if (random.below(3) === 0) return immediate(random.below(random.pick([2, 5, 9, 17, 33, 66])));
  const edge = 1n << BigInt(random.pick([5, 6, 7, 8, 12, 15, 16, 24, 31, 32, 63, 64, random.below(64)]));
  const within = (edge * BigInt(random.below(2 ** 32))) >> 32n;
  const magnitude = random.pick([edge, edge - 1n, edge + 1n, edge - 128n, edge - 129n, within]);
  return immediate(random.below(3) === 0 ? -magnitude : magnitude);
}

export interface Sample {
  readonly row: Opcode;
  readonly args: readonly Argument[];
  readonly text: string;
  readonly distance: number;
  readonly bytes: Buffer;
  readonly relocations: CodeRelocation[];
}

/** Beyond a few samples of each form, one is kept only for a new kind of address or of symbol. */
function shapeOf({ kind, base, mode, stepping }: Argument): string {
  return `${kind} ${base} ${mode} ${stepping}`;
}

/** A form that takes nothing is noted in `faults`. */
export function samplesOf(subject: Subject, row: Opcode, faults: Map<Opcode, string>): Sample[] {
  const { set, encoder, random } = subject;
  const instructions = (row.forms ??= encoder.compile(row));
  const wanted = row.template.holes.length === 0 ? 1 : SAMPLES_OF_A_FORM;
  const counts = instructions.map((forms) => forms.map(() => 0));
  const samples: Sample[] = [];
  const code = new CodeBuffer(encoder.jumps);
  const shapes = new Set<string>();
  const isShort = () => counts.some((list) => list.some((count) => count < wanted));
  for (let tries = 0; tries < (isShort() ? MOST_TRIES : LEAST_TRIES); tries++) {
    const args: Argument[] = [];
    for (let position = 0; position < row.parameters.length; position++) {
      const argument = subject.argumentFor(row, position, args);
      args.push(argument.kind === Kind.Label ? label(0) : argument);
    }
    code.defineLocal(1);
    const picked = instructions.map((forms) => forms.findIndex((form) => form.encode(args, code)));
    code.defineLocal(1);
    const shape = picked.includes(-1) ? undefined : row.template.holes.map((hole) => shapeOf(args[hole])).join();
    if (shape !== undefined && (!shapes.has(shape) || picked.some((form, index) => counts[index][form] < wanted))) {
      shapes.add(shape);
      encodeLine(new Line(subject.end, []), set, code);
      const distance = random.pick(subject.distances);
      const laidOut = layOut(code, encoder.jumps, distance);
      const text = spellLine(new Line(row, args), set, '.L');
      if (laidOut !== undefined) samples.push({ row, args, text, distance, ...laidOut });
      if (laidOut !== undefined) picked.forEach((form, index) => counts[index][form]++);
    }
    code.clear();
  }
  const missed = counts.flat().indexOf(0);
  if (missed >= 0) faults.set(row, `${row.spelling}: nothing fits \`${row.encoding?.split(/; | \| /)[missed]}\``);
  return samples;
}

/** With its label at this distance from its start. It gives nothing if a jump can't reach that. */
function layOut(code: CodeBuffer, jumps: Jumps, distance: number): Pick<Sample, 'bytes' | 'relocations'> | undefined {
  const bytes = Buffer.alloc(STRIDE);
  const relocations = [...code.relocations];
  let [from, to] = [0, 0];
  for (let jump = 0; jump < code.jumpCount; jump++) {
    const [place, form, target] = [code.jumpPlaces[jump], code.jumpForms[jump], code.jumpTargets[jump]];
    bytes.set(code.bytes.subarray(from, place), to);
    to += place - from;
    const isLong = target.kind === Kind.Symbol || !jumps.isShort(form, distance - to);
    if (isLong && jumps.sizeOf(form, true) === jumps.sizeOf(form, false)) return undefined;
    if (target.kind === Kind.Label) jumps.write(bytes, to, form, distance - to, isLong);
    else if (jumps.writeRelocated)
      relocations.push(jumps.writeRelocated(bytes, to, form, target.symbol, target.offset));
    [from, to] = [place + jumps.sizeOf(form, false), to + jumps.sizeOf(form, isLong)];
  }
  bytes.set(code.bytes.subarray(from, code.length), to);
  return { bytes, relocations };
}
