/** Brings the many ways to write an option to one: its usual name, and its value as a word apart. */
import { wrongUsage } from '../../failure.js';
import { anyOf } from './patterns.js';

export type Option = readonly [flag: string] | readonly [flag: string, value: string];

/** Their value is the next word, or is joined on. Of two that start alike, the longer comes first. */
const JOINED_OR_SEPARATE = [
  '-o -x -l -L -I -D -U -B -u -z -T -MF -MT -MQ -include -imacros -isystem-after -isystem -iquote -idirafter -isysroot',
  '-iprefix -iwithprefixbefore -iwithprefix -iwithsysroot -ivfsoverlay -cxx-isystem',
].flatMap((line) => line.split(' '));
/** Their value is the next word, or follows `=`. */
const EQUALS_OR_SEPARATE = anyOf(
  '--(target|profile|allocator|weights|split|stats|jobs|via|ignore-attribute|sysroot|param) -Xclang -resource-dir',
);
const SEPARATE = anyOf(
  '-e -mllvm -rpath -X(linker|assembler|preprocessor) -include-pch -serialize-diagnostics -ftrapv-handler',
  '-fdebug-compilation-dir',
);
/** Options of their own, though they start as one does that takes a joined value. */
const WHOLE = anyOf(
  '-I- -undef -undefined -unwindlib=.* -umbrella -unexported_symbols_list -use-spirv-backend -lazy_(framework|library)',
  '-object(-file-name(=.*)?)? -T(text|data|bss|(text|rodata|ldata)-segment)=.*',
);

/** Each pair is another name, and the usual one. A name that ends in `=` takes a value, after that or as the next word. */
const SYNONYMS = new Map(
  [
    '--all-warnings -Wall, --extra-warnings -Wextra, --no-warnings -w, --assemble -S, --compile -c, --preprocess -E',
    '--comments -C, --comments-in-macros -CC, --no-line-commands -P, --trace-includes -H, --verbose -v, -help --help',
    '--dependencies -M, --user-dependencies -MM, --write-dependencies -MD, --write-user-dependencies -MMD',
    '--print-missing-file-dependencies -MG, --include-barrier -I-, --no-standard-includes -nostdinc, --debug -g',
    '--no-standard-libraries -nostdlib, --signed-char -fsigned-char, --unsigned-char -funsigned-char, --optimize -O',
    '-coverage --coverage, -nopie -no-pie, -pthreads -pthread, -export-dynamic -rdynamic, -gmlt -gline-tables-only',
    '--no-undefined -Wl,--no-undefined, -mfix-cortex-a53-843419 -Wl,--fix-cortex-a53-843419',
    '--output= -o, --language= -x, --define-macro= -D, --undefine-macro= -U, --include= -include, --imacros= -imacros',
    '--include-directory= -I, --include-directory-after= -idirafter, --include-prefix= -iprefix, --prefix= -B',
    '--include-with-prefix= -iwithprefix, --include-with-prefix-after= -iwithprefix, --library-directory= -L',
    '--include-with-prefix-before= -iwithprefixbefore, --for-linker= -Xlinker, --force-link= -u, --entry= -e',
    '--serialize-diagnostics= -serialize-diagnostics, -target= --target, --std= -std=, --stdlib= -stdlib=',
    '--rtlib= -rtlib=, --unwindlib= -unwindlib=, --print-file-name= -print-file-name=, --print-prog-name= -print-prog-name=',
    '--system-header-prefix= --system-header-prefix=, --no-system-header-prefix= --no-system-header-prefix=',
    '--dyld-prefix= --dyld-prefix=, -Ttext= -Ttext=, -Tdata= -Tdata=, -Tbss= -Tbss=',
  ].flatMap((line) => line.split(', ').map((pair): [string, string] => [pair.split(' ')[0], pair.split(' ')[1]])),
);
/** They may be written with one dash or two. */
const SECOND_DASH = anyOf(
  '--(shared|static|static-pie|pie|no-pie|pipe|ansi|(no-)?pedantic|pedantic-errors|traditional(-cpp)?|trigraphs)',
  '--(no-integrated-cpp|print-.+|dumpmachine|dumpversion|save-temps(=.*)?|specs(=.*)?)',
);
const LONG_PREFIXES = [
  [/^--warn-=?/, '-W'],
  [/^--optimize=/, '-O'],
  [/^--debug=.*/, '-g'],
] as const;

/** Files come out as options of one word. */
export function* splitOptions(words: readonly string[]): Generator<Option> {
  const rest = words.values();
  for (const word of rest) {
    const nextWord = () => {
      const { done, value } = rest.next();
      if (done) throw wrongUsage(`${word} needs a value after it`);
      return value;
    };
    if (!word.startsWith('-')) yield [word];
    else if (word.startsWith('-Wp,')) yield* preprocessorOptions(word.split(',').slice(1));
    else yield optionOf(word, nextWord);
  }
}

function optionOf(word: string, nextWord: () => string): Option {
  const [name] = word.split('=', 1);
  const value = () => (name === word ? nextWord() : word.slice(name.length + 1));
  const usual = SYNONYMS.get(`${name}=`);
  if (usual !== undefined) return usual.endsWith('=') ? [usual + value()] : [usual, value()];
  if (EQUALS_OR_SEPARATE.test(name)) return [name, value()];
  if (SEPARATE.test(word) || JOINED_OR_SEPARATE.includes(word)) return [word, nextWord()];
  const joined = WHOLE.test(word) ? undefined : JOINED_OR_SEPARATE.find((flag) => word.startsWith(flag));
  return joined === undefined ? [usualName(word)] : [joined, word.slice(joined.length)];
}

function usualName(word: string): string {
  const long = LONG_PREFIXES.find(([prefix]) => prefix.test(word));
  if (long !== undefined) return word.replace(long[0], long[1]);
  return SYNONYMS.get(word) ?? (SECOND_DASH.test(word) ? word.slice(1) : word);
}

/** To the preprocessor itself, `-MD` takes the name of its file. */
function* preprocessorOptions(words: readonly string[]): Generator<Option> {
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    const hasValue = index + 1 < words.length;
    if (/^-MM?D$/.test(word) && hasValue) yield* [[word], ['-MF', words[++index]]] as const;
    else if (/^-M[FTQ]$/.test(word) && hasValue) yield [word, words[++index]];
    else yield word === '-MP' ? [word] : ['-Xpreprocessor', word];
  }
}
