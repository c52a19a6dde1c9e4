/**
 * What an `ObjectWriter` has been told, as plain data that can cross threads. The bytes of all sections lie in one
 * stream, in the order of writing. A span stands between two of them wherever the section changes or the size of
 * something is not yet known. So a place is a span's index and an offset from that span's end.
 */
import type { Section } from './section.js';
import type { Binding, Visibility } from './writer.js';

export const NOWHERE = -1;

/**
 * Where a label stands before the layout is known: `offset` bytes into the fixed stretch of code or data that is
 * `span`.
 */
export interface Place {
  span: number;
  offset: number;
}

/** A place that jumps and data can refer to before it is known. Its span is -1 until it is defined. */
export interface Label extends Place {
  /** Empty for one that is never asked for by name. */
  readonly name: string;
  /** @internal */
  attributes: Attributes | undefined;
  /** Set when recordings are joined: the earlier label of its name, which replaces it. @internal */
  replacement: Label | undefined;
}

export interface Attributes {
  binding?: Binding;
  visibility?: Visibility;
  type?: 'function' | 'object';
  size?: number;
  end?: Label;
  commonAlign?: number;
}

export enum SpanKind {
  /** `value` is the section's index. */
  Enter,
  /** To a multiple of `value`, unless that takes more bytes than `detail`. */
  Align,
  /** `value` of them. */
  Zeros,
  /** What the long form adds to a jump to `label` plus `value`. The short form's gap precedes it. `detail` is the form. */
  Jump,
  /** The distance from `from` to `label`, plus `value`, in LEB128. */
  Distance,
}

export interface Span {
  readonly kind: SpanKind;
  /** In the stream. */
  position: number;
  value: number;
  readonly detail: number;
  label: Label | undefined;
  from: Label | undefined;
}

/** A field whose value is that of `label` plus `addend`, less that of `from` if there is one. */
export interface Fixup extends Place {
  readonly type: number;
  label: Label;
  readonly addend: number;
  from: Label | undefined;
  /** Of a distance. */
  readonly size: number;
}

export interface Alias {
  label: Label;
  target: Label;
  readonly offset: number;
}

export interface Frame {
  readonly start: Label;
  readonly end: Label;
  personalityPointer: Label | undefined;
  table: Label | undefined;
  /** For each, `RULE_WORDS` numbers: how many spans after the start's it stands, its offset, the rule and two operands. */
  readonly rules: number[];
}

export const RULE_WORDS = 5;
/** A row of the line table is its span, offset, file, line, column and flags. */
export const ROW_WORDS = 6;

export interface Recording {
  readonly sections: Section[];
  readonly spans: Span[];
  readonly named: Map<string, Label>;
  readonly unnamed: Label[];
  readonly fixups: Fixup[];
  readonly aliases: Alias[];
  readonly frames: Frame[];
  readonly rows: number[];
  /** Where code or data starts, in executable sections. */
  readonly mappings: { readonly place: Label; readonly isCode: boolean }[];
}

/** A part of an object, from `take`. It can be appended once. */
export interface ObjectPart {
  /** @internal */
  readonly recording: Recording;
  readonly stream: Uint8Array;
}

export function newRecording(): Recording {
  return {
    sections: [],
    spans: [],
    named: new Map(),
    unnamed: [],
    fixups: [],
    aliases: [],
    frames: [],
    rows: [],
    mappings: [],
  };
}

export function newLabel(name: string): Label {
  return { span: NOWHERE, offset: 0, name, attributes: undefined, replacement: undefined };
}

/** Moves all of `later` to the end of `whole`. Its bytes start at `position`, and `sections` gives its sections' indices. */
export function join(whole: Recording, later: Recording, position: number, sections: readonly number[]): void {
  const spansBefore = whole.spans.length;
  for (const label of later.unnamed) {
    label.span += spansBefore;
    whole.unnamed.push(label);
  }
  for (const label of later.named.values()) {
    if (label.span !== NOWHERE) label.span += spansBefore;
    const known = whole.named.get(label.name);
    if (known === undefined) whole.named.set(label.name, label);
    else replace(label, known);
  }
  for (const span of later.spans) {
    span.position += position;
    if (span.kind === SpanKind.Enter) span.value = sections[span.value];
    span.label &&= current(span.label);
    span.from &&= current(span.from);
    whole.spans.push(span);
  }
  for (const fixup of later.fixups) {
    fixup.span += spansBefore;
    fixup.label = current(fixup.label);
    fixup.from &&= current(fixup.from);
    whole.fixups.push(fixup);
  }
  for (const { label, target, offset } of later.aliases) {
    whole.aliases.push({ label: current(label), target: current(target), offset });
  }
  for (const frame of later.frames) {
    frame.personalityPointer &&= current(frame.personalityPointer);
    frame.table &&= current(frame.table);
    whole.frames.push(frame);
  }
  later.rows.forEach((word, index) => whole.rows.push(index % ROW_WORDS === 0 ? word + spansBefore : word));
  for (const mapping of later.mappings) whole.mappings.push(mapping);
}

function replace(label: Label, known: Label): void {
  label.replacement = known;
  if (label.attributes !== undefined) known.attributes = { ...known.attributes, ...label.attributes };
  if (label.span !== NOWHERE) define(known, label.span, label.offset);
}

function current(label: Label): Label {
  return label.replacement ?? label;
}

export function define(label: Label, span: number, offset: number): void {
  if (label.span !== NOWHERE) throw new RangeError(`the label \`${label.name}\` is defined twice`);
  label.span = span;
  label.offset = offset;
}
