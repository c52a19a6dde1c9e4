/**
 * Gives each span its size and address. Jumps start short and grow until each reaches. With alignments among them there
 * is more than one such layout, and this finds the one that GNU as does, so that both give the same bytes.
 */
import { alignUp, type Jumps } from '@placement/machine-ir';
import { defineAliases } from './aliases.js';
import { unsignedLeb128 } from './bytes.js';
import { ObjectError } from './object.js';
import { type Label, NOWHERE, type Place, type Recording, type Span, SpanKind } from './recording.js';

/** Jumps can be made so that each round lengthens only one. Programs take about ten rounds. */
const MOST_ROUNDS = 64;

/** What a round has to do for a span. */
enum Task {
  Nothing,
  Align,
  Distance,
  /** A jump that is still short; and one with an alignment on the way to its target. */
  Jump,
  JumpOverAlign,
}

/** What the rounds read of the spans, in columns: to visit the spans themselves each time takes several times as long. */
class Work {
  readonly tasks: Uint8Array;
  /** The bytes from the span to the next. */
  readonly runs: Int32Array;
  /** Of a jump: its form; the span before its target; and from that span's end to the target, plus the jump's size. */
  readonly forms: Int32Array;
  readonly targets: Int32Array;
  readonly offsets: Float64Array;

  constructor(count: number) {
    this.tasks = new Uint8Array(count);
    this.runs = new Int32Array(count);
    this.forms = new Int32Array(count);
    this.targets = new Int32Array(count);
    this.offsets = new Float64Array(count);
  }
}

export class Layout {
  /** By section, as far as it is laid out. */
  readonly sectionSizes: number[] = [];
  readonly sectionAligns: number[] = [];
  /** By span. An end counts from the section's start. */
  sections = new Int32Array(0);
  sizes = new Float64Array(0);
  ends = new Float64Array(0);
  /** The spans before this one have their final addresses. */
  private settled = 0;

  constructor(
    private readonly recording: Recording,
    private readonly jumps: Jumps,
  ) {}

  isSettled({ span }: Label): boolean {
    return span !== NOWHERE && span < this.settled;
  }

  addressOf({ span, offset }: Place): number {
    return this.ends[span] + offset;
  }

  /** `NOWHERE` for a label that is not defined. */
  sectionOf({ span }: Place): number {
    return span === NOWHERE ? NOWHERE : this.sections[span];
  }

  distance(to: Label, from: Label): number {
    if (to.span === NOWHERE || this.sectionOf(to) !== this.sectionOf(from))
      throw new ObjectError(`\`${to.name}\` and \`${from.name}\` are not in one section`);
    return this.addressOf(to) - this.addressOf(from);
  }

  /** Whether the distance of that span's jump is known here. A weak symbol may be replaced. */
  reaches(span: number, target: Label): boolean {
    return this.sectionOf(target) === this.sections[span] && target.attributes?.binding !== 'weak';
  }

  /** Lays out the spans since the last call, which end where the stream does now. */
  extend(streamLength: number): void {
    const { spans, aliases } = this.recording;
    defineAliases(aliases);
    const work = this.plan(this.findSections(), streamLength);
    const starts = this.sectionSizes.slice();
    for (let round = 0; this.place(work, starts, round) || round === 0; round++);
    this.settled = spans.length;
  }

  /** Gives, by span, how many alignments precede it in its section. */
  private findSections(): Int32Array {
    const { sectionSizes, sectionAligns } = this;
    const { spans } = this.recording;
    const counts = this.recording.sections.map(() => 0);
    while (sectionSizes.length < counts.length) {
      sectionSizes.push(0);
      sectionAligns.push(1);
    }
    const sections = (this.sections = extended(this.sections, new Int32Array(spans.length)));
    this.sizes = extended(this.sizes, new Float64Array(spans.length));
    this.ends = extended(this.ends, new Float64Array(spans.length));
    const regions = new Int32Array(spans.length);
    for (let index = this.settled, section = 0; index < spans.length; index++) {
      const { kind, value } = spans[index];
      if (kind === SpanKind.Enter) section = value;
      if (kind === SpanKind.Align) {
        counts[section]++;
        sectionAligns[section] = Math.max(sectionAligns[section], value);
      }
      sections[index] = section;
      regions[index] = counts[section];
    }
    return regions;
  }

  /** It also gives each span its least size. */
  private plan(regions: Int32Array, streamLength: number): Work {
    const { sizes, jumps } = this;
    const { spans } = this.recording;
    const work = new Work(spans.length);
    for (let index = spans.length - 1, next = streamLength; index >= this.settled; index--) {
      const { kind, position, value, detail, label } = spans[index];
      work.runs[index] = next - position;
      next = position;
      if (label === undefined) {
        if (kind === SpanKind.Align) work.tasks[index] = Task.Align;
        if (kind === SpanKind.Zeros) sizes[index] = value;
      } else if (kind === SpanKind.Distance) {
        work.tasks[index] = Task.Distance;
        sizes[index] = 1;
      } else if (this.reaches(index, label)) {
        work.tasks[index] = regions[label.span] === regions[index] ? Task.Jump : Task.JumpOverAlign;
        work.forms[index] = detail;
        work.targets[index] = label.span;
        work.offsets[index] = label.offset + value + jumps.sizeOf(detail, false);
      } else {
        sizes[index] = this.growthOf(detail);
      }
    }
    return work;
  }

  /** Round 0 only gives each label an address. Says whether any size has changed. */
  private place(work: Work, starts: readonly number[], round: number): boolean {
    const { sections, sizes, ends, sectionSizes } = this;
    const { spans } = this.recording;
    const { tasks, runs } = work;
    for (let section = 0; section < starts.length; section++) sectionSizes[section] = starts[section];
    let hasChanged = false;
    for (let index = this.settled; index < spans.length; index++) {
      const address = sectionSizes[sections[index]];
      const task: Task = tasks[index];
      let size = sizes[index];
      if (task === Task.Align) {
        size = paddingOf(spans[index], address);
      } else if (task === Task.Distance && round > 0) {
        // Never smaller than before, so that the rounds end.
        size = Math.max(size, this.digitsOf(spans[index]).length);
      } else if (task >= Task.Jump && round > 0 && (round >= MOST_ROUNDS || !this.isNear(work, index, address))) {
        size = this.growthOf(work.forms[index]);
        tasks[index] = Task.Nothing;
      }
      if (size !== sizes[index]) hasChanged = true;
      sizes[index] = size;
      ends[index] = address + size;
      sectionSizes[sections[index]] = address + size + runs[index];
    }
    return hasChanged;
  }

  /** Of a distance in LEB128. */
  digitsOf({ label, from, value }: Span): number[] {
    return unsignedLeb128(label && from ? this.distance(label, from) + value : value);
  }

  private growthOf(form: number): number {
    return this.jumps.sizeOf(form, true) - this.jumps.sizeOf(form, false);
  }

  private isNear({ tasks, forms, targets, offsets }: Work, jump: number, address: number): boolean {
    let distance = this.ends[targets[jump]] + offsets[jump] - address;
    const moved = address - this.ends[jump];
    if (moved !== 0 && targets[jump] >= jump) {
      // The target has yet to move in this round. It will follow the jump, unless an alignment on the way gives.
      if (moved < 0 || tasks[jump] === Task.Jump) distance += moved;
      else if (distance <= 0) return true;
    }
    return this.jumps.isShort(forms[jump], distance);
  }
}

function paddingOf({ value, detail }: Span, address: number): number {
  const padding = alignUp(address, value) - address;
  return padding > detail ? 0 : padding;
}

function extended<Column extends Int32Array | Float64Array>(old: Column, longer: Column): Column {
  longer.set(old);
  return longer;
}
