import { Reference } from './format.js';
import { ObjectWriter } from './object-writer.js';
import { SectionFlag, SectionType } from './section.js';

/** A jump is its distance alone, in one byte or in two. */
const FORMAT = {
  machine: 0,
  encoder: {
    jumps: {
      sizeOf: (_, isLong) => (isLong ? 2 : 1),
      isShort: (_, distance) => distance >= -128 && distance < 128,
      write: (bytes, at, _, distance, isLong) => bytes.set(isLong ? [distance, distance >> 8] : [distance], at),
    },
    pad: (bytes, at, count) => bytes.fill(0x90, at, at + count),
  },
  instructionAlign: 1,
  address: { 4: 1, 8: 2 },
  distance: { 4: 3, 8: 4 },
  referenceOf: () => Reference.Address,
  toLocal: (type) => type,
  settle: () => false,
};
const TEXT = { name: '.text', type: SectionType.Bits, flags: SectionFlag.Loaded | SectionFlag.Executable };
const DATA = { name: '.data', type: SectionType.Bits, flags: SectionFlag.Loaded };

function jump(out, label) {
  out.integer(1, 0);
  out.jump(out.code.length - 1, 0, out.labelNamed(label), 0);
}

/** Each jump just reaches over the next while that is short, and the last is too far. */
function chainOf(count) {
  const out = new ObjectWriter(FORMAT);
  out.enter(TEXT);
  for (let index = 0; index < count; index++) {
    jump(out, `.L${index}`);
    if (index > 0) out.label(`.L${index - 1}`);
    out.zeros(125);
  }
  out.zeros(2);
  out.label(`.L${count - 1}`);
  return out.finish().sections[0];
}

test.each([3, 5000])('each of %i jumps grows because the next one does', (count) => {
  const { size, bytes } = chainOf(count);
  expect(size).toBe(count * 127 + 2);
  for (let index = 0; index < count; index++) expect(bytes[index * 127] + 256 * bytes[index * 127 + 1]).toBe(129);
});

test('a distance in LEB128 may span itself', () => {
  const out = new ObjectWriter(FORMAT);
  out.enter(DATA);
  out.label('.Lfrom');
  out.unsignedDistance('.Lto', '.Lfrom');
  out.zeros(127);
  out.label('.Lto');
  expect([...out.finish().sections[0].bytes.subarray(0, 3)]).toEqual([0x81, 0x01, 0]);
});

test('parts are joined by their labels and sections, and padded where they then lie', () => {
  const [out, other] = [new ObjectWriter(FORMAT), new ObjectWriter(FORMAT)];
  out.enter(TEXT);
  jump(out, '"the end"');
  other.enter(DATA);
  other.address(8, '"the end"', -1);
  other.enter({ ...TEXT });
  other.align(4);
  other.label('"the end"');
  other.bind('"the end"', 'global');
  out.append(other.take());
  const { sections, symbols } = out.finish();
  expect([...sections[0].bytes]).toEqual([4, 0x90, 0x90, 0x90]);
  expect(symbols).toMatchObject([{ name: 'the end', binding: 'global', section: sections[0], value: 4 }]);
  expect(sections[1].relocations).toEqual([{ offset: 0, type: 2, symbol: symbols[0], addend: -1 }]);
});

test('a label that is defined twice, or is local and never defined, is refused', () => {
  const out = new ObjectWriter(FORMAT);
  out.enter(DATA);
  out.label('twice');
  expect(() => out.label('twice')).toThrow('the label `twice` is defined twice');
  out.address(8, '.Lnever');
  expect(() => out.finish()).toThrow('the label `.Lnever` is not defined');
});
