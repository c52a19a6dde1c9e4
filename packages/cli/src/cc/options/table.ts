/** What becomes of each option that isn't ours to act on. One that is in no row is refused. */
import { ABOUT_MACHINE_CODE, FOR_FRONT_END, FOR_MACHINE_CODE } from './front-end.js';
import { anyOf, settings, switches } from './patterns.js';

export type Recipient =
  | 'front end'
  /** The front end, which marks the functions that it compiles. No other input can be given what is asked. */
  | 'machine code'
  | 'assembler'
  /** The assembler, for the user's assembly alone. */
  | 'assembly source'
  | 'linker'
  /** The linker, through clang, which alone knows where its runtime libraries are. */
  | 'runtime';

const FOR_LINKER = [
  '-[lLuzesrtT] -T(text|data|bss|(text|rodata|ldata)-segment)=.* -Wl,.* -Xlinker -fuse-ld=[a-z]+ -rdynamic -symbolic',
  '-(no-)?pie -shared -static -static-pie -(shared|static)-libgcc -static-libstdc\\+\\+',
  '-nostdlib -nostartfiles -nodefaultlibs -nolibc',
];

const PICK_RUNTIME = [
  '--coverage -fcreate-profile -fprofile-(instr-)?generate=.* -fcs-profile-generate(=.*)? -fopenmp=.*',
  '-ffp-model=.* -(rtlib|unwindlib|stdlib)=.* --gcc-(toolchain|install-dir|triple)=.*',
  switches('-f', 'openmp profile-arcs test-coverage profile-(instr-)?generate fast-math unsafe-math-optimizations'),
  switches('-f', 'sanitize(-coverage)?=.* sanitize-(trap|recover)(=.*)? sanitize-undefined-trap-on-error'),
  switches('-f', 'sanitize-(minimal-runtime|link-runtime|link-c\\+\\+-runtime|stats)'),
];

const FOR_CLANG_AS_LINKER = [
  '-(shared|static)-liba?san -static-openmp -noprofilelib -nostdlib\\+\\+ --ld-path=.* -fuse-ld=.* --dyld-prefix=.*',
  switches('-f', 'rtlib-add-rpath'),
  switches('-m', 'daz-ftz'),
];

/** A program does the same with them as without. */
const WITHOUT_EFFECT = [
  // How the driver goes about its work.
  '-pipe -(no-)?canonical-prefixes -Q[ny] -Qunused-arguments --(start|end)-no-unused-arguments --no-default-config',
  '-(no-)?integrated-as -no-integrated-cpp -(no-)?cpp-precomp -fno-temp-file -dA',
  switches('-f', 'integrated-(as|cc1) ident verbose-asm preserve-as-comments addrsig autolink dwarf2-cfi-asm'),
  settings('-f', 'random-seed binutils-version'),
  // Link-time optimisation: our objects hold machine code, which links with or without it.
  '-flto(-jobs|-partitions?)?=.*',
  switches('-f', 'lto fat-lto-objects use-linker-plugin split-lto-unit unified-lto'),
  // The form of the debug information.
  '-gdwarf32 -gdwarf-aranges -gno-(split-dwarf|embed-source|modules|codeview-.+) -fdebug-default-version=.*',
  switches('-g', '(gnu-)?pubnames strict-dwarf record-(command-line|gcc-switches) call-site-info key-instructions'),
  switches('-g', 'inline-line-tables simple-template-names template-alias omit-unreferenced-methods'),
  switches('-f', 'debug-(macro|types-section|ranges-base-address|info-for-profiling) dwarf-directory-asm'),
  switches('-f', 'split-dwarf-inlining force-dwarf-frame var-tracking'),
  // Tuning of LLVM's code generator.
  '-mrecip(=.*)? -mtls-dialect=.* -mbranches-within-32B-boundaries -mno-(gather|scatter) -falign-(loops|jumps|labels)=.*',
  switches('-m', 'vzeroupper outline global-merge relax-all skip-rax-setup inline-all-stringops'),
  switches('-f', 'global-isel experimental-isel align-(loops|jumps|labels)'),
  // Tuning of gcc, which clang passes over too.
  '-finline-limit=.* -malign-(functions|jumps|loops)=.* -mieee-fp -mfancy-math-387 -fforce-addr',
  switches(
    '-f',
    'branch-count-reg caller-saves default-inline defer-pop devirtualize expensive-optimizations float-store web tracer',
    'gcse(-after-reload|-las|-sm)? inline-(functions-called-once|limit|small-functions) ipa-cp ivopts merge-constants',
    'modulo-sched(-allow-regmoves)? peel-loops prefetch-loop-arrays profile-(correction|values) rename-registers',
    'reorder-blocks schedule-insns2? strength-reduce tree-(dce|ter|vrp) unit-at-a-time unroll-all-loops unswitch-loops',
    'unsafe-loop-optimizations variable-expansion-in-unroller vect-cost-model whole-program',
  ),
  // What we do anyway.
  '-mcmodel=(small|tiny) -mfpmath=sse -mabi=(sysv|lp64|aapcs) -mlittle-endian -EL -mhard-float -mglibc -freg-struct-return',
  '-fuse-init-array -funique-section-names -mtls-direct-seg-refs -fbasic-block-sections=none -fveclib=none',
  '-fno-(emulated-tls|stack-size-section|split-machine-functions|stack-check|non-call-exceptions|signaling-nans)',
  '-fno-(single-precision-constant|keep-inline-functions|record-(command-line|gcc-switches)|xray-instrument)',
];

/** The first row that matches decides. */
const ROWS: readonly (readonly [patterns: readonly string[], recipients: readonly Recipient[]])[] = [
  [['-I -w -m(arch|cpu)=.* -f(debug|file)-prefix-map=.*'], ['front end', 'assembly source']],
  [FOR_LINKER, ['linker']],
  [['-Wa,.* -Xassembler'], ['assembler']],
  [['-gz(=.*)?'], ['assembler', 'linker']],
  [['-pthread --sysroot'], ['front end', 'linker']],
  [['-v -B'], ['front end', 'assembler', 'linker']],
  [FOR_MACHINE_CODE, ['front end', 'machine code']],
  [[...FOR_FRONT_END, ...ABOUT_MACHINE_CODE], ['front end']],
  [PICK_RUNTIME, ['front end', 'runtime']],
  [FOR_CLANG_AS_LINKER, ['runtime']],
  [WITHOUT_EFFECT, []],
];

/** Why some of the others are refused, where that tells the user what to do. */
const REASONS: readonly (readonly [patterns: string, reason: string])[] = [
  ['-m(16|32|x32) -mbig-endian -EB -arch -mabi=.*', 'the targets are 64-bit, little-endian Linux, with its usual ABI'],
  ['-emit-.+ --analyze --precompile -###', 'run clang itself for that'],
  ['-mcmodel=.* -mlarge-data-threshold=.* -mtls-size=.*', 'all code is for the small code model'],
  ['-mllvm(=.*)? -Xclangas(=.*)?', "it sets up LLVM's code generator, which only --via llvm runs"],
  ['-p -pg -mfentry -m(nop|record)-mcount', 'no calls for gprof are made; use perf, or -finstrument-functions'],
  ['-gsplit-dwarf(=.*)?', 'debug information stays in the object; `objcopy --only-keep-debug` takes it out'],
  ['-g(codeview|stabs|coff|xcoff|vms).* -gdwarf64 -gdwarf-6', 'debug information is 32-bit DWARF 5'],
  ['-ftime-(trace|report).*', '--stats gives the time of each phase'],
  ['-frecord-(command-line|gcc-switches)', 'objects hold no record of the command'],
  ['-save-temps(=.*)?', 'use -E or -S to see a step'],
  ['-fstack-usage -fstack-size-section', "--stats gives each function's slots"],
  ['-femulated-tls', "thread-local data is always ELF's own"],
  ['-fno-use-init-array', 'constructors always go in .init_array'],
  ['-ffixed-%?(r[a-z]+|r\\d+|xmm\\d+)', 'x86_64 can spare rbx, r10 to r15 and xmm8 to xmm15, and none with --via llvm'],
  ['-specs(=.*)?', 'spec files are for gcc; give their options directly'],
];

const MATCHERS = ROWS.map(([patterns, recipients]) => ({ pattern: anyOf(...patterns), recipients }));

/** An empty list for an option without effect, and none for one that is refused. */
export function recipientsOf(flag: string): readonly Recipient[] | undefined {
  return MATCHERS.find(({ pattern }) => pattern.test(flag))?.recipients;
}

export function reasonToRefuse(flag: string): string | undefined {
  return REASONS.find(([patterns]) => anyOf(patterns).test(flag))?.[1];
}
