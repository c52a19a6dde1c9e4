import { array, sizeOf, struct } from '@placement/ir';
import { Random } from '@placement/testing';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROFILES } from './choices.js';
import { randomStruct, structPrograms, VECTOR_PALETTES } from './random-structs.test-support.js';
import { outputOf } from './run.test-support.js';

const random = new Random(1);
const types = [
  ...[1, 3, 7, 9, 15, 16, 17, 300].map((count) => struct({ bytes: array('i8', count) })),
  ...[3, 4, 5].flatMap((count) => [struct({ all: array('f32', count) }), struct({ all: array('f64', count) })]),
  ...Array.from({ length: 4 }, () => struct({ wide: 'i128' })),
  ...Array.from({ length: 90 }, () => randomStruct(random)).filter((type) => sizeOf(type) <= 100),
  ...['v4f32', 'v2f32'].flatMap((type) => [1, 2, 4, 5].map((count) => struct({ all: array(type, count) }))),
  ...VECTOR_PALETTES.flatMap((palette) => [0, 1, 2, 3, 4].map(() => randomStruct(random, palette, 1))),
];
const { c, pir } = structPrograms(random, types);

test.each(['x86_64', 'aarch64'])('on %s, structs go by value to gcc and from it, under each profile', (target) => {
  const directory = mkdtempSync(join(tmpdir(), 'structs-'));
  const object = join(directory, 'peer.o');
  try {
    execFileSync(`${target}-linux-gnu-gcc`, ['-w', '-c', '-xc', '-', '-o', object], { input: c });
    for (const profile of Object.keys(PROFILES)) {
      expect([profile, outputOf(pir, { target, profile }, [object])]).toEqual([profile, String(types.length)]);
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
});
