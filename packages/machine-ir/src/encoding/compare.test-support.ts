/** Holds an encoder to GNU as: each row, with random arguments, must give the bytes and relocations of its spelling. */
import { Argument, immediate, Kind, register } from '../argument.js';
import { Line } from '../line.js';
import type { Opcode } from '../opcode.js';
import { spellLine } from '../spell.js';
import { CodeBuffer, type CodeRelocation } from './code-buffer.js';
import { assemble, takenOf } from './gnu-as.test-support.js';
import { type Sample, samplesOf, STRIDE, type Subject } from './samples.test-support.js';

/** It gives the first line of each row that comes out wrong, and the lines that are refused for no cause. */
export function compareWithAssembler(subject: Subject, rows: readonly Opcode[]): string[] {
  const faults = new Map<Opcode, string>();
  const samples = rows.flatMap((row) => samplesOf(subject, row, faults));
  const texts = samples.map(({ text, distance }, index) => {
    const label = `.L${index}_0`;
    const lines = [`${label} = . + ${distance}`, '1:', text.replaceAll('.L0', label), '1:', subject.end.spelling];
    return `${lines.join('\n')}\n.org ${(index + 1) * STRIDE}`;
  });
  const theirs = assemble(subject.triple, texts.join('\n'));
  const relocations = samples.map((): CodeRelocation[] => []);
  for (const { at, ...rest } of theirs.relocations)
    relocations[Math.floor(at / STRIDE)].push({ at: at % STRIDE, ...rest });
  samples.forEach((sample, index) => {
    const ours = describe(sample.bytes, sample.relocations);
    const right = describe(theirs.bytes.subarray(index * STRIDE, (index + 1) * STRIDE), relocations[index]);
    if (ours !== right && !faults.has(sample.row)) faults.set(sample.row, `${sample.text}: ${ours}, not ${right}`);
  });
  const taken = takenOf(subject.triple, refusedNeighboursOf(subject, samples));
  return [...faults.values(), ...taken.map((text) => `${text}: refused, though GNU as takes it`)];
}

function describe(bytes: Buffer, relocations: readonly CodeRelocation[]): string {
  const named = relocations.map(({ at, type, symbol, addend }) => ` @${at} type ${type} ${symbol} ${addend}`);
  return bytes.toString('hex').replace(/(00)+$/, '') + named.join('');
}

/** Each side of where a field of an offset may end, for each size of access. */
const OFFSETS = [
  ...new Set([6, 8, 12].flatMap((bits) => [1, 2, 4, 8, 16].flatMap((size) => [-size << bits, (size << bits) - size]))),
]
  .flatMap((edge) => [edge - 1, edge, edge + 1])
  .sort((one, other) => one - other);

/** In order: the other registers of its kind, the small numbers, or other offsets. */
function alternativesTo(argument: Argument, { classes }: Subject): Argument[] {
  const { kind, id, base, index, mode, stepping, symbol } = argument;
  if (kind === Kind.Register) return (classes.find((ids) => ids.includes(id)) ?? []).map(register);
  if (kind === Kind.Immediate) return Array.from({ length: 66 }, (_, value) => immediate(value));
  if (kind !== Kind.Memory || symbol !== '' || index >= 0) return [];
  return OFFSETS.map((offset) => new Argument(kind, id, offset, base, index, mode, stepping, symbol, undefined));
}

/** A sample of each shape has one argument changed at a time. These are the refused lines next to one that is taken. */
function refusedNeighboursOf(subject: Subject, samples: readonly Sample[]): string[] {
  const code = new CodeBuffer(subject.encoder.jumps);
  const texts: string[] = [];
  const seen = new Set<string>();
  for (const { row, args } of samples) {
    const kinds = row.template.holes.map((hole) => [args[hole].kind, args[hole].stepping]);
    const shape = [row.spelling, row.encoding, row.parameters.map(({ view }) => view.size), kinds].join();
    // The number of a local label is no operand.
    if (seen.has(shape) || /(\}|\b\d)[bf:]/.test(row.spelling)) continue;
    seen.add(shape);
    for (const hole of new Set(row.template.holes)) {
      const lines = alternativesTo(args[hole], subject).map((argument) => args.with(hole, argument));
      const fits = lines.map((line) => row.forms?.every((forms) => forms.some((form) => form.encode(line, code))));
      code.clear();
      const edges = lines.filter((_, index) => !fits[index] && (fits[index - 1] || fits[index + 1]));
      texts.push(...edges.map((line) => spellLine(new Line(row, line), subject.set, '.L')));
    }
  }
  return texts;
}
