/**
 * The options whose whole effect is in what clang prints or in its IR. What the IR asks for is the importer's to
 * judge.
 */
import { settings, switches } from './patterns.js';

const PREPROCESSING = [
  '-[DU] -I- -include -imacros -include-pch -i(system|system-after|quote|dirafter|sysroot|prefix|vfsoverlay)',
  '-iwith(prefix|prefixbefore|sysroot) -ibuiltininc -nostdinc(\\+\\+)?',
  '-nostdlibinc -nobuiltininc -undef -[CHP] -CC -d[DIM]',
  '-traditional(-cpp)? -trigraphs --embed-dir=.* --(no-)?system-header-prefix=.* -resource-dir',
  '-fpch-preprocess -fshow-skipped-includes -fno-working-directory -fdepfile-entry=.*',
  switches('-f', 'directives-only keep-system-includes minimize-whitespace rewrite-includes use-line-directives'),
  switches('-f', 'define-target-os-macros file-reproducible'),
  settings('-f', 'input-charset exec-charset macro-prefix-map gnuc-version'),
];

const DIAGNOSTICS = [
  '-W(?![alp],).* -R.* -pedantic(-errors)? -no-pedantic -serialize-diagnostics --warning-suppression-mappings=.*',
  '-fansi-escape-codes -fno-elide-type -fparse-all-comments -fretain-comments-from-system-headers -ftime-report(=.*)?',
  '-fdiagnostics-(absolute-paths|parseable-fixits|print-source-range-info|show-template-tree)',
  switches(
    '-f',
    'caret-diagnostics color-diagnostics show-column show-source-location spell-checking crash-diagnostics',
  ),
  switches('-f', 'diagnostics-(color|fixit-info|show-(hotness|line-numbers|note-include-stack|option))'),
  settings('-f', 'diagnostics-(color|format|hotness-threshold|misexpect-tolerance|show-category|show-location)'),
  settings(
    '-f',
    'error-limit max-errors message-length tabstop caret-diagnostics-max-lines spell-checking-limit max-tokens',
  ),
  settings('-f', '(macro|constexpr|template)-backtrace-limit crash-diagnostics(-dir)? comment-block-commands'),
];

const DIALECT = [
  '-masm=(att|intel) -std=.* -std-default=.* -ansi -ffreestanding',
  '-fhosted -fno-builtin-.+ -fno-knr-functions -fenable-matrix',
  '-fheinous-gnu-extensions -fwritable-strings -fsigned-bitfields',
  '-fms-define-stdc -fexperimental-new-constant-interpreter',
  switches('-f', 'asm asm-blocks blocks borland-extensions builtin declspec defer-ts digraphs trigraphs named-loops'),
  switches('-f', 'dollars-in-identifiers double-square-bracket-attributes extended-identifiers fixed-point char8_t'),
  switches('-f', 'gnu-inline-asm gnu-keywords gnu89-inline ms-compatibility ms-extensions ms-volatile pascal-strings'),
  switches('-f', 'lax-vector-conversions raw-string-literals experimental-late-parse-attributes force-enable-int128'),
  switches('-f', 'apple-pragma-pack xl-pragma-pack openmp-simd openmp-extensions modules implicit-module(s|-maps)'),
  settings(
    '-f',
    'bracket-depth constexpr-(depth|steps) lax-vector-conversions strict-flex-arrays matrix-memory-layout',
  ),
  settings('-f', 'ms-compatibility-version msc-version openmp-version module-(name|map-file) modules-cache-path'),
];

const OF_CPLUSPLUS = [
  switches(
    '-f',
    'rtti cxx-exceptions threadsafe-statics use-cxa-atexit permissive visibility-inlines-hidden check-new',
  ),
  switches('-f', 'elide-constructors operator-names sized-deallocation aligned-(new|allocation) access-control'),
  switches('-f', 'coroutines strict-(enums|return) implicit-templates delayed-template-parsing'),
  switches('-f', 'strict-vtable-pointers force-emit-vtables assume-unique-vtables rtti-data experimental-library'),
  switches('-f', 'assume-sane-operator-new new-infallible assume-nothrow-exception-dtor c\\+\\+-static-destructors'),
  switches('-f', 'relaxed-template-template-args coro-aligned-allocation visibility-inlines-hidden-static-local-var'),
  settings('-f', 'new-alignment aligned-new operator-arrow-depth show-overloads visibility-global-new-delete'),
  '-ftemplate-depth[-=].* -fvisibility-(ms-compat|global-new-delete-hidden) -cxx-isystem',
];

const LAYOUT_AND_LINKAGE = [
  '-m64 -malign-double -mlong-double-(64|80|128) -fno-max-type-align -femit-all-decls',
  switches('-f', '(un)?signed-char short-enums short-wchar pack-struct common merge-all-constants keep-static-consts'),
  switches('-f', 'pic PIC pie PIE semantic-interposition direct-access-external-data unique-internal-linkage-names'),
  switches('-f', 'keep-persistent-storage-variables register-global-dtors-with-atexit fine-grained-bitfield-accesses'),
  switches('-m', 'ms-bitfields'),
  settings('-f', 'pack-struct max-type-align visibility tls-model clang-abi-compat randomize-layout-seed(-file)?'),
];

const ARITHMETIC = [
  '-ftrapv -ftrapv-handler -fexperimental-strict-floating-point',
  switches('-f', 'wrapv wrapv-pointer strict-overflow strict-float-cast-overflow math-errno finite-math-only'),
  switches('-f', 'approx-func associative-math reciprocal-math honor-(infinities|infinites|nans) signed-zeros'),
  switches('-f', 'rounding-math trapping-math protect-parens cx-limited-range cx-fortran-rules'),
  settings('-f', 'fp-(contract|eval-method|exception-behavior) excess-precision complex-arithmetic denormal-fp-math'),
  settings('-f', 'trapv-handler extend-arguments'),
];

const OPTIMISATION = [
  '--param -finline-hint-functions -fextend-variable-liveness(=.*)? -fplugin-arg-.+ -fno-profile-sample-use',
  switches('-f', 'inline inline-functions (tree-)?(slp-)?vectorize unroll-loops loop-interchange finite-loops'),
  switches('-f', 'strict-aliasing struct-path-tbaa pointer-tbaa delete-null-pointer-checks optimize-sibling-calls'),
  switches('-f', 'align-functions jump-tables discard-value-names verify-intermediate-code profile-(instr-)?use'),
  switches('-f', 'profile-sample-accurate'),
  settings('-f', 'align-functions inline-max-stacksize plugin pass-plugin profile-(instr-|sample-)?use auto-profile'),
  settings('-f', 'profile-remapping-file'),
  '-mtune=.* -mprefer-vector-width=.*',
];

const INSTRUMENTATION = [
  '-finstrument-functions -ftrivial-auto-var-init(-max-size|-stop-after)?=.* -fprofile-continuous',
  '-fsanitize-(address|memory|undefined|coverage|ignorelist|blacklist|system-ignorelist|skip-hot-cutoff)[-=].*',
  '-fno-sanitize-(address-.+|memory-.+|ignorelist|blacklist) -fsanitize-(ignorelist|blacklist|system-ignorelist)=.*',
  switches('-f', 'sanitize-(merge|debug-trap-reasons|annotate-debug-info)(=.*)? coverage-(mapping|mcdc)'),
  switches('-f', 'sanitize-thread-(atomics|func-entry-exit|memory-access)'),
  settings('-f', 'profile-(update|list|exclude-files|filter-files) coverage-(prefix-map|compilation-dir)'),
];

const DEBUG_INFORMATION = [
  switches('-f', 'standalone-debug limit-debug-info eliminate-unused-debug-(types|symbols)'),
  switches('-g', 'column-info'),
  '-fdebug-compilation-dir(=.*)? -ffile-compilation-dir=.*',
];

const UNWINDING = [
  switches('-f', 'exceptions (asynchronous-)?unwind-tables'),
  '-fdwarf-exceptions -fignore-exceptions',
];

/** They set macros, and say in the IR which instructions the code may use. */
const PROCESSOR_FEATURES = [
  switches(
    '-m',
    'mmx 3dnowa? sse[234]? ssse3 sse4(\\.[12]|a) avx2? avx512[a-z0-9]+',
    'avx10\\.[-.0-9]+ avx(ifma|neconvert|vnni(int8|int16)?)',
    'amx-[a-z0-9]+ apxf adx aes bmi2? cldemote clflushopt clwb',
    'clzero cmpccxadd crc(32)? cx16 enqcmd f16c fma4? fsgsbase',
    'fxsr gfni hreset invpcid kl lwp lzcnt movbe movdir(64b|i) movrs mwaitx pclmul pconfig pku popcnt prefetchi prfchw',
    'ptwrite raoint rdpid rdpru rdrnd rdseed rtm sahf serialize',
    'sgx sha(512)? shstk sm[34] tbm tsxldtrk uintr usermsr vaes',
    'vpclmulqdq waitpkg wbnoinvd widekl xop xsave(c|opt|s)? x87 80387 outline-atomics fmv',
  ),
];

export const FOR_FRONT_END = [
  ...PREPROCESSING,
  ...DIAGNOSTICS,
  ...DIALECT,
  ...OF_CPLUSPLUS,
  ...LAYOUT_AND_LINKAGE,
  ...ARITHMETIC,
  ...OPTIMISATION,
  ...INSTRUMENTATION,
  ...DEBUG_INFORMATION,
  ...UNWINDING,
  ...PROCESSOR_FEATURES,
];

/** They ask something of each function's machine code, by marks that clang puts on the functions that it compiles. */
export const FOR_MACHINE_CODE = [
  '-fstack-protector(-all|-strong)? -fcf-protection(=(?!none$).*)? -fsplit-stack',
  '-fzero-call-used-regs=(?!skip$).* -fpatchable-function-entry=.* -ffixed-x\\d+ -fcall-saved-x\\d+',
  '-m(branch-protection|sign-return-address|harden-sls)=(?!none$).* -mfunction-return=(?!keep$).*',
  '-mgeneral-regs-only -mno-sse2? -mno-implicit-float -msoft-float -mstrict-align -mno-unaligned-access -mstackrealign',
  '-mstack-alignment=.* -mretpoline(-external-thunk)? -mspeculative-load-hardening -mlvi-(cfi|hardening) -mseses',
  '-mfix-cortex-a53-835769',
];

/** They undo or adjust one of those, or ask what we can give to IR ourselves. */
export const ABOUT_MACHINE_CODE = [
  '-fno-(stack-protector|split-stack) -fcf-protection=none -fzero-call-used-regs=skip',
  '-m(branch-protection|sign-return-address|harden-sls)=none -mfunction-return=keep -mimplicit-float',
  '-mno-(soft-float|strict-align|stackrealign|retpoline(-external-thunk)?|speculative-load-hardening|seses)',
  '-mno-(lvi-cfi|lvi-hardening|fix-cortex-a53-835769)',
  '-munaligned-access -mstack-protector-guard(-offset|-reg|-symbol)?=.*',
  switches('-f', 'omit-frame-pointer stack-clash-protection plt'),
  switches('-m', 'omit-leaf-frame-pointer red-zone'),
];

/** What `-Xclang` and `-Wp,` may hand to clang's inner command, beside the options that the driver shares with it. */
export const FOR_INNER_FRONT_END = [
  '-disable-(O0-optnone|llvm-passes|llvm-optzns|lifetime-markers) -no-enable-noundef-analysis -load -add-plugin',
  '-plugin-arg-.+ -fno-pch-timestamp -fno-validate-pch -fopenmp',
  '-opaque-pointers -[DUI].* -v -w -M[TP] -dependency-file',
  '-sys-header-deps -ast-(dump.*|print) -fdump-record-layouts.* -dump-tokens',
];
