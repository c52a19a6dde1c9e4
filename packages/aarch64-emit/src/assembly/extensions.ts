/** The assembler takes only ARMv8.0-A until it is told what else a function's `features` allow its text. */
import { directive, family, Line } from '@placement/machine-ir';

/** The versions that binutils 2.40 knows, the latest first. A function that has one has all that it includes. */
const VERSIONS = 'v9.3a v9.2a v9.1a v9a v8.8a v8.7a v8.6a v8.5a v8.4a v8.3a v8.2a v8.1a'.split(' ');
/** Its extensions, by LLVM's names. */
const EXTENSIONS = `aes bf16 complxnum crc crypto cssc dotprod f32mm f64mm flagm fp16fml fullfp16 hbc i8mm lor ls64 lse
  mops mte pan pauth predres rand ras rcpc rdm sb sha2 sha3 sm4 sme spe ssbs sve sve2 sve2-aes sve2-bitperm sve2-sha3
  sve2-sm4 tme`.split(/\s+/);
const GNU_NAMES: Partial<Record<string, string>> = {
  ...{ complxnum: 'compnum', fullfp16: 'fp16', mte: 'memtag' },
  ...{ rand: 'rng', rdm: 'rdma', spe: 'profile' },
};

export const FEATURES = [...VERSIONS, ...EXTENSIONS];

const directiveOf = family((text: string) => directive(text));

export function extensionLines(features: readonly string[]): Line[] {
  const extensions = EXTENSIONS.filter((name) => features.includes(name));
  const texts = extensions.map((name) => `.arch_extension ${GNU_NAMES[name] ?? name}`);
  const version = VERSIONS.find((name) => features.includes(name));
  if (version !== undefined) texts.unshift(`.arch arm${version.slice(0, -1)}-a`);
  return texts.map((text) => new Line(directiveOf(text), []));
}
