/**
 * Gives each span its size and address. Jumps start short and grow until each reaches. With alignments among them there
 * is more than one such layout, and this finds the one that GNU as does, so that both give the same bytes.
 */
import { alignUp, type Jumps } from '@placement/machine-ir';
import { unsignedLeb128 } from './bytes.js';
import { ObjectError } from './object.js';
import { type Alias, type Label, NOWHERE, type Place, type Recording, type Span, SpanKind } from './recording.js';

/** Jumps can be made so that each round lengthens only one. Programs take fewer than ten rounds. */
const MOST_ROUNDS = 64;

export class Layout {
  /** By section, as far as it is laid out. */
  readonly sizes: number[] = [];
  readonly aligns: number[] = [];
  /** The spans before this one have their final addresses. */
  private settled = 0;
  private readonly spans: readonly Span[];

  constructor(
    private readonly recording: Recording,
    private readonly jumps: Jumps,
  ) {
    this.spans = recording.spans;
  }

  isSettled({ span }: Label): boolean {
    return span !== NOWHERE && span < this.settled;
  }

  addressOf({ span, offset }: Place): number {
    return this.spans[span].end + offset;
  }

  /** `NOWHERE` for a label that is not defined. */
  sectionOf({ span }: Place): number {
    return span === NOWHERE ? NOWHERE : this.spans[span].section;
  }

  distance(to: Label, from: Label): number {
    if (to.span === NOWHERE || this.sectionOf(to) !== this.sectionOf(from))
      throw new ObjectError(`\`${to.name}\` and \`${from.name}\` are not in one section`);
    return this.addressOf(to) - this.addressOf(from);
  }

  /** Whether the jump's distance is known here. A weak symbol may be replaced. */
  reaches({ section }: Span, target: Label): boolean {
    return this.sectionOf(target) === section && target.attributes?.binding !== 'weak';
  }

  /** Lays out the spans since the last call. They end with the stream's last byte before `position`. */
  extend(position: number): void {
    defineAliases(this.recording.aliases);
    this.findSections();
    const starts = this.sizes.slice();
    for (let round = 0; this.place(starts, position, round) || round === 0; round++);
    this.settled = this.spans.length;
  }

  private findSections(): void {
    const { spans, sizes, aligns } = this;
    const regions = this.recording.sections.map(() => 0);
    while (sizes.length < regions.length) [sizes[sizes.length], aligns[aligns.length]] = [0, 1];
    for (let index = this.settled, section = 0; index < spans.length; index++) {
      const span = spans[index];
      if (span.kind === SpanKind.Enter) section = span.value;
      if (span.kind === SpanKind.Align) {
        regions[section]++;
        aligns[section] = Math.max(aligns[section], span.value);
      }
      span.section = section;
      span.region = regions[section];
    }
  }

  /** Round 0 only gives each label an address. Says whether any size has changed. */
  private place(starts: readonly number[], position: number, round: number): boolean {
    const { spans, sizes } = this;
    for (let section = 0; section < starts.length; section++) sizes[section] = starts[section];
    let hasChanged = false;
    for (let index = this.settled; index < spans.length; index++) {
      const span = spans[index];
      const address = sizes[span.section];
      const size = this.sizeAt(span, index, address, round);
      hasChanged ||= size !== span.size;
      span.size = size;
      span.end = address + size;
      sizes[span.section] =
        span.end + (index + 1 < spans.length ? spans[index + 1].position : position) - span.position;
    }
    return hasChanged;
  }

  private sizeAt(span: Span, index: number, address: number, round: number): number {
    const { kind, value, detail, label, from } = span;
    if (kind === SpanKind.Align) {
      const padding = alignUp(address, value) - address;
      return padding > detail ? 0 : padding;
    }
    if (label === undefined) return kind === SpanKind.Zeros ? value : 0;
    if (from !== undefined) {
      // Never smaller than before, so that the rounds end.
      return round === 0 ? 1 : Math.max(span.size, unsignedLeb128(this.distance(label, from) + value).length);
    }
    if (span.size > 0) return span.size;
    const isShort =
      round === 0 ? this.reaches(span, label) : round < MOST_ROUNDS && this.isNear(span, label, index, address);
    return isShort ? 0 : this.jumps.sizeOf(detail, true) - this.jumps.sizeOf(detail, false);
  }

  private isNear(jump: Span, label: Label, index: number, address: number): boolean {
    const before = this.spans[label.span];
    const start = address - this.jumps.sizeOf(jump.detail, false);
    let target = before.end + label.offset + jump.value;
    const moved = address - jump.end;
    if (moved !== 0 && label.span >= index) {
      // The target has yet to move in this round. It will follow the jump, unless an alignment on the way gives.
      if (moved < 0 || before.region === jump.region) target += moved;
      else if (target <= start) return true;
    }
    return this.jumps.isShort(jump.detail, target - start);
  }
}

/** An alias has its target's place, and also the type and size of that. */
function defineAliases(aliases: Alias[]): void {
  const waiting = new Map<Label, Alias>();
  for (const alias of aliases.splice(0)) waiting.set(alias.label, alias);
  for (const first of waiting.values()) {
    const chain: Alias[] = [];
    for (let alias: Alias | undefined = first; alias !== undefined; alias = waiting.get(alias.target)) {
      waiting.delete(alias.label);
      chain.push(alias);
    }
    for (const { label, target, offset } of chain.reverse()) {
      if (target.span === NOWHERE)
        throw new ObjectError(`\`${label.name}\` stands for \`${target.name}\`, which has no place here`);
      label.span = target.span;
      label.offset = target.offset + offset;
      if (target.attributes === undefined) continue;
      const { type, size, end } = target.attributes;
      // The end moves with the start.
      label.attributes = { type, size, end: end && { ...end, offset: end.offset + offset }, ...label.attributes };
    }
  }
}
