/** Refuses what a back end says of its code, where a key is unknown or a number leads nowhere. */
import type { DebugInfo, DebugPiece } from '@placement/ir';
import { checkFields, type Fields, optional } from '@placement/ir/internal';
import type { FunctionCode, Place, PlaceRange, ScopeSpan, Storage, VariablePlaces } from './code.js';

const CODE: Fields<FunctionCode> = {
  subprogram: ['integer'],
  labels: ['array'],
  frameBase: optional('integer'),
  spans: ['array'],
  variables: ['array'],
};
const SPAN: Fields<ScopeSpan> = { from: ['integer'], location: ['integer'] };
const VARIABLE: Fields<VariablePlaces> = {
  variable: ['integer'],
  inlinedAt: optional('integer'),
  homes: optional('array'),
  ranges: optional('array'),
};
const HOME: Fields<Place> = {
  storage: ['object'],
  offsets: optional('array'),
  addend: optional('integer'),
  piece: optional('object'),
};
const RANGE: Fields<PlaceRange> = { ...HOME, from: ['integer'], to: ['integer'] };
const PIECE: Fields<DebugPiece> = { bitOffset: ['integer'], bits: ['integer'] };
const STORAGE: { readonly [Each in Storage as Each['kind']]: Fields<Each> } = {
  register: { kind: ['string'], register: ['integer'] },
  frame: { kind: ['string'], offset: ['integer'] },
  frameAddress: { kind: ['string'], offset: ['integer'] },
  constant: { kind: ['string'], value: ['bigint'] },
  symbolAddress: { kind: ['string'], symbol: ['string'], offset: ['integer'] },
};

export function checkCode(info: DebugInfo, code: FunctionCode): void {
  checkFields("a function's code", code, CODE);
  const { subprogram, labels, spans, variables } = code;
  if (labels.length < 2) throw new RangeError('a function needs a label at its start and one at its end');
  const fail = (reason: string): never => {
    throw new RangeError(`at ${labels[0]}, ${reason}`);
  };
  const checkOrder = (from: number, to: number): void => {
    if (from >= 0 && from <= to && to < labels.length) return;
    fail(`points ${from} and ${to} are not in order among ${labels.length} labels`);
  };
  const checkLocation = (id: number | undefined): void => {
    if (id !== undefined && info.locations[id] === undefined) fail(`location ${id} is not defined`);
  };

  if (info.scopes[subprogram]?.kind !== 'subprogram') fail(`scope ${subprogram} is no subprogram`);
  spans.forEach((span, index) => {
    checkFields('a span', span, SPAN, fail);
    checkLocation(span.location);
    checkOrder(index === 0 ? span.from : spans[index - 1].from, span.from);
  });
  for (const places of variables) {
    checkFields("a variable's places", places, VARIABLE, fail);
    if (info.variables[places.variable] === undefined) fail(`variable ${places.variable} is not defined`);
    checkLocation(places.inlinedAt);
    for (const home of places.homes ?? []) checkPlace('a home', home, HOME, fail);
    for (const range of places.ranges ?? []) {
      checkPlace('a range', range, RANGE, fail);
      checkOrder(range.from, range.to);
    }
  }
}

function checkPlace(subject: string, place: Place, fields: Fields<Place>, fail: (reason: string) => never): void {
  checkFields(subject, place, fields, fail);
  const { storage, offsets, addend = 0, piece } = place;
  if (offsets !== undefined && addend !== 0) fail(`${subject} has both \`offsets\` and an \`addend\``);
  if (piece !== undefined) checkFields('a piece', piece, PIECE, fail);
  if (!Object.hasOwn(STORAGE, storage.kind)) {
    const given =
      'kind' in storage ? `the kind \`${storage.kind}\`` : `only the keys ${Object.keys(storage).join(', ')}`;
    fail(`a storage has ${given}; choose its \`kind\` from ${Object.keys(STORAGE).join(', ')}`);
  }
  checkFields('a storage', storage, STORAGE[storage.kind], fail);
}
