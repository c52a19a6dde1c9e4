import { TextWriter } from '@placement/elf';
import { describe as describePlaces, listEntries } from './places.js';

const register = (number) => ({ kind: 'register', register: number });
const bytesOf = (description) => {
  const out = new TextWriter();
  description.write(out);
  const [length, ...bytes] = out.take()[0].match(/\d+/g).map(Number);
  expect(length).toBe(bytes.length);
  return bytes;
};

test.each([
  ['a register', { storage: register(3) }, [0x53]],
  ['a high register', { storage: register(72) }, [0x90, 72]],
  ['a slot', { storage: { kind: 'frame', offset: -129 } }, [0x91, 0xff, 0x7e]],
  ['a sum', { storage: register(3), addend: 127 }, [0x73, 0xff, 0x00, 0x9f]],
  ['memory behind a slot', { storage: { kind: 'frame', offset: -2 }, offsets: [128] }, [0x91, 0x7e, 6, 0x23, 0x80, 1]],
  ['two pointers deep', { storage: register(0), offsets: [8, -4] }, [0x70, 8, 6, 0x11, 0x7c, 0x22]],
  ['a frame object', { storage: { kind: 'frameAddress', offset: -16 }, offsets: [4] }, [0x91, 0x74]],
  ["a frame object's address", { storage: { kind: 'frameAddress', offset: -16 } }, [0x91, 0x70, 0x9f]],
  ['a constant', { storage: { kind: 'constant', value: 12857n } }, [0x10, 0xb9, 100, 0x9f]],
])('%s', (_, place, bytes) => {
  expect(bytesOf(describePlaces([place], 8))).toEqual(bytes);
});

test('a constant wider than an address is given byte by byte', () => {
  const description = describePlaces([{ storage: { kind: 'constant', value: -2n } }], 16);
  expect(bytesOf(description)).toEqual([0x9e, 16, 0xfe, ...Array(15).fill(0xff)]);
});

test('the bits before, between and after the pieces are said to be missing', () => {
  const high = { storage: register(1), piece: { bitOffset: 64, bits: 32 } };
  const low = { storage: register(0), piece: { bitOffset: 8, bits: 3 } };
  const pieces = [
    [0x93, 1],
    [0x50, 0x9d, 3, 0],
    [0x9d, 53, 0],
    [0x51, 0x93, 4],
    [0x93, 4],
  ];
  expect(bytesOf(describePlaces([high, low], 16))).toEqual(pieces.flat());
});

test('ranges are cut where pieces come and go, and joined where nothing changes', () => {
  const [low, high] = [0, 32].map((bitOffset) => ({ bitOffset, bits: 32 }));
  const ranges = [
    { from: 2, to: 5, storage: register(1), piece: high },
    { from: 0, to: 1, storage: register(0), piece: low },
    { from: 1, to: 3, storage: register(0), piece: low },
    { from: 4, to: 4, storage: register(9) },
    { from: 7, to: 8, storage: register(2) },
  ];
  expect(listEntries(ranges, 8).map(({ from, to, description }) => [from, to, ...bytesOf(description)])).toEqual([
    [0, 2, 0x50, 0x93, 4, 0x93, 4],
    [2, 3, 0x50, 0x93, 4, 0x51, 0x93, 4],
    [3, 5, 0x93, 4, 0x51, 0x93, 4],
    [7, 8, 0x52],
  ]);
});
