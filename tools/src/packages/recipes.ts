/** How each package's authors have it built and tested. No source is changed. */
import type { DebianPackage } from '../system/debian.js';
import { type Target, TARGETS } from '../system/toolchain.js';
import { buildAndTestLibpng } from './libpng.js';
import type { PackageBuild } from './package-build.js';

export interface Recipe {
  /** Debian's name for the source package. */
  readonly name: string;
  readonly targets: readonly Target[];
  /** Whether it goes by `--via llvm --keep-going`, under which we must allocate 99% of its functions. */
  readonly viaLlvm?: boolean;
  /** Beyond those that all need. */
  readonly needs?: readonly DebianPackage[];
  /** Gives what the tests printed. */
  buildAndTest(build: PackageBuild): string;
  /** What they print once all have run and passed. A build that quietly leaves a part out ends with status 0 too. */
  readonly evidence: RegExp;
}

const CTEST_PASSED = /100% tests passed, 0 tests failed out of \d+/;

function byCmake(folder: string, ...choices: string[]): Recipe['buildAndTest'] {
  return (build) => {
    build.step('cmake', '-S', folder, '-B', 'out', ...choices.map((choice) => `-D${choice}`));
    build.make('-C', 'out');
    return build.step('ctest', '--test-dir', 'out', '--output-on-failure');
  };
}

function byConfigure(program: string, ...choices: string[]): Recipe['buildAndTest'] {
  return (build) => {
    build.step('./configure', ...build.crossChoices, ...choices);
    build.make();
    build.makeRunnable(program);
    return build.make('check');
  };
}

export const RECIPES: readonly Recipe[] = [
  {
    name: 'zlib',
    targets: TARGETS,
    buildAndTest(build) {
      build.step('./configure');
      return build.make('test', `QEMU_RUN=${build.emulator.join(' ')}`);
    },
    evidence: /zlib shared test OK/,
  },
  { name: 'gzip', targets: TARGETS, buildAndTest: byConfigure('gzip'), evidence: /# PASS: +[1-9]\d*\n# SKIP: +\d+/ },
  {
    name: 'mawk',
    targets: TARGETS,
    buildAndTest: byConfigure('mawk'),
    evidence: /general stress test OK\ntested .*mawk OK/,
  },
  { name: 'libpng1.6', targets: TARGETS, buildAndTest: buildAndTestLibpng, evidence: /# PASS: +[1-9]\d*\n# SKIP: +0/ },
  {
    name: 'pcre2',
    targets: ['x86_64'],
    buildAndTest: byConfigure('pcre2test', '--enable-jit', '--disable-static'),
    evidence: /PASS: pcre2_jit_test/,
  },
  {
    name: 'expat',
    targets: ['x86_64'],
    buildAndTest: byCmake('expat', 'EXPAT_BUILD_DOCS=OFF'),
    evidence: CTEST_PASSED,
  },
  {
    name: 'jansson',
    targets: ['x86_64'],
    buildAndTest: byCmake('.', 'JANSSON_BUILD_DOCS=OFF'),
    evidence: CTEST_PASSED,
  },
  { name: 'cjson', targets: ['x86_64'], buildAndTest: byCmake('.', 'ENABLE_CJSON_UTILS=ON'), evidence: CTEST_PASSED },
  {
    name: 'libdeflate',
    targets: ['x86_64'],
    viaLlvm: true,
    needs: ['zlib1g-dev'],
    buildAndTest(build) {
      build.make('all', 'check');
      // Its own sources are the text to compress.
      return build.step(
        'sh',
        '-c',
        'cat lib/*.c > text && LD_LIBRARY_PATH=. TESTDATA=text WRAPPER= sh scripts/exec_tests.sh',
      );
    },
    evidence: /exec_tests finished successfully/,
  },
  {
    name: 'libsodium',
    targets: ['x86_64'],
    viaLlvm: true,
    needs: ['autoconf', 'automake', 'libtool'],
    buildAndTest(build) {
      // Its autogen.sh would download files.
      build.step('autoreconf', '--install', '--force');
      build.step('./configure', '--disable-static');
      build.allocations?.clear();
      build.make();
      return build.make('check');
    },
    evidence: /# PASS: +[1-9]\d*\n# SKIP: +0/,
  },
];
