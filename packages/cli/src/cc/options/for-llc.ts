/** What becomes of an option under `--via llvm`, where LLVM's code generator does run. The others are as without it. */
import { wrongUsage } from '../../failure.js';
import type { Option } from './spellings.js';
import { anyOf, settings, switches } from './patterns.js';

export interface Route {
  readonly toClang?: boolean;
  readonly toLlc?: readonly string[];
}

/** clang writes these into its IR, where llc finds them. */
const IN_THE_IR = anyOf(
  '-mrecip(=.*)? -mno-(gather|scatter) -mcmodel=.* -mlarge-data-threshold=.* -ftrap-function=.* -mabi=lp64d?',
  '-mtls-direct-seg-refs -mno-tls-direct-seg-refs -msmall-data-limit=.*',
  switches('-m', 'vzeroupper skip-rax-setup relax save-restore'),
  switches('-f', 'ident'),
  switches('-g', '(gnu-)?pubnames key-instructions inline-line-tables'),
  switches('-f', 'debug-(macro|info-for-profiling|ranges-base-address)'),
  settings('-f', 'debug-default-version'),
);

/** clang hands these to its code generator directly. `$1` is the option's value. */
const AS_FLAGS: readonly (readonly [pattern: string, llcFlag: string])[] = [
  ...switchOfLlc('-f', 'function-sections', '-function-sections'),
  ...switchOfLlc('-f', 'data-sections', '-data-sections'),
  ...switchOfLlc('-f', 'unique-section-names', '-unique-section-names'),
  ...switchOfLlc('-f', 'addrsig', '-addrsig'),
  ...switchOfLlc('-f', 'emulated-tls', '-emulated-tls'),
  ...switchOfLlc('-f', 'stack-size-section', '-stack-size-section'),
  ...switchOfLlc('-f', 'force-dwarf-frame', '-force-dwarf-frame-section'),
  ...switchOfLlc('-f', 'debug-types-section', '-generate-type-units'),
  ...switchOfLlc('-f', 'verbose-asm', '-asm-verbose'),
  ...switchOfLlc('-g', 'strict-dwarf', '-strict-dwarf'),
  ...switchOfLlc('-m', 'global-merge', '-aarch64-enable-global-merge'),
  ['-fzero-initialized-in-bss', '-nozero-initialized-in-bss=false'],
  ['-fno-zero-initialized-in-bss', '-nozero-initialized-in-bss'],
  ['-fuse-init-array', '-use-ctors=false'],
  ['-fno-use-init-array', '-use-ctors'],
  ['-falign-loops=(\\d+)', '-align-loops=$1'],
  ['-fbinutils-version=(.+)', '-binutils-version=$1'],
  ['-mtls-dialect=(?:gnu2|desc)', '-enable-tlsdesc'],
  ['-mtls-dialect=(?:gnu|trad)', '-enable-tlsdesc=false'],
  ['-mtls-size=(\\d+)', '-tls-size=$1'],
  ['-mbranches-within-32B-boundaries', '-x86-branches-within-32B-boundaries'],
  ['-moutline', '-enable-machine-outliner'],
  ['-mno-outline', '-enable-machine-outliner=never'],
  ['-gdwarf-aranges', '-generate-arange-section'],
];

/** The bridge reads the instructions of LLVM's usual selector, and llc takes the last only for objects. */
const REFUSED = anyOf('-f(global|experimental)-isel -mrelax-all');

function switchOfLlc(prefix: string, name: string, llcFlag: string): [string, string][] {
  return [
    [`${prefix}${name}`, llcFlag],
    [`${prefix}no-${name}`, `${llcFlag}=false`],
  ];
}

/** Nothing for an option that is as without `--via llvm`. */
export function routeViaLlvm([flag, value = '']: Option): Route | undefined {
  if (REFUSED.test(flag)) throw wrongUsage(`the option ${flag} is not supported with --via llvm`);
  // LLVM's options are one list, of which the optimiser and the code generator each read their own.
  if (flag === '-mllvm') return { toClang: true, toLlc: [value] };
  if (flag === '-masm=intel') return { toClang: true, toLlc: ['-x86-asm-syntax=intel'] };
  if (IN_THE_IR.test(flag)) return { toClang: true };
  const row = AS_FLAGS.find(([pattern]) => anyOf(pattern).test(flag));
  return row && { toLlc: [flag.replace(anyOf(row[0]), row[1])] };
}
