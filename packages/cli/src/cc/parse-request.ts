/** Sorts a cc command line by who must see each word: we, clang, the assembler or the linker. */
import type { ProfileName, SectionChoices } from '@placement/compiler';
import type { TargetName } from '@placement/ir';
import { chooseProfile, chooseTarget, chooseTargetViaLlvm } from '../build/choices.js';
import type { CodeChoices } from '../build/code-choices.js';
import { type Input, inputNamed, isCPlusPlus, type Language, LANGUAGES } from '../build/input.js';
import { type Failure, wrongUsage } from '../failure.js';
import { STANDARD_STREAM } from '../system/files.js';
import type { Driver } from '../system/tools.js';
import { CODE_BY_FLAG, FIXED_REGISTER, SECTIONS_BY_FLAG } from './options/choices.js';
import { routeViaLlvm } from './options/for-llc.js';
import { FOR_INNER_FRONT_END } from './options/front-end.js';
import { anyOf } from './options/patterns.js';
import { type Option, splitOptions } from './options/spellings.js';
import { reasonToRefuse, recipientsOf } from './options/table.js';

/** In the order of the work: of two that are asked for, the earlier wins. */
const STAGES = ['preprocess', 'check', 'assembly', 'object', 'link'] as const;
type Stage = (typeof STAGES)[number];

export interface Request {
  stage: Stage;
  output?: string;
  /** Files and linker flags, in the order given. */
  readonly linkLine: (Input | string)[];
  /** Whether an option picks one of clang's runtime libraries. */
  linksByClang?: boolean;
  /** The one that links. */
  linkDriver: Driver;
  clangLevel?: string;
  readonly clangFlags: string[];
  /** Those of clang's flags that ask of the machine code what we can't give to IR ourselves. */
  machineCodeFlags: string[];
  readonly assemblerFlags: string[];
  readonly assemblySourceFlags: string[];
  /** `-MD` and its relatives. */
  readonly dependencyOptions: Option[];
  readonly ignoreAttributes: string[];
  sections?: SectionChoices;
  code?: CodeChoices;
  reservedRegisters?: readonly string[];
  /** A question about the compiler, such as `--version`. */
  query?: string;
  target?: TargetName;
  profile?: ProfileName;
  allocator?: string;
  weights?: string;
  split?: string;
  stats?: string;
  jobs?: number;
  homes?: boolean;
  debugInfo?: boolean;
  via?: 'llvm';
  keepGoing?: boolean;
  readonly llcFlags: string[];
}

const STAGE_BY_FLAG = new Map<string, Stage>([
  ['-E', 'preprocess'],
  ['-M', 'preprocess'],
  ['-MM', 'preprocess'],
  ['-fsyntax-only', 'check'],
  ['-S', 'assembly'],
  ['-c', 'object'],
]);
const AS_CPLUSPLUS = new Map<Language, Language>([
  ['c', 'c++'],
  ['cpp-output', 'c++-cpp-output'],
  ['c-header', 'c++-header'],
]);
const LEVEL = anyOf('-O(\\d*|[sgz]|fast)');
const DEPENDENCIES = anyOf('-MM?D? -M[FTQPGV]');
const QUERY = anyOf(
  '--help --version -dumpmachine -dump(full)?version -print-(file|prog)-name=.* -print-(libgcc-file-name|search-dirs)',
  '-print-(multi-(directory|lib|os-directory)|multiarch|sysroot|(resource|runtime)-dir|(target|effective)-triple)',
);
const DEBUG_LEVEL = anyOf('-g(gdb)?[0-3]? -gdwarf(-[2-5])? -gline-(tables|directives)-only -g(lldb|sce|dbx|full|used)');
const INNER = anyOf(...FOR_INNER_FRONT_END);

export function parseRequest(words: readonly string[], driver: Driver = 'cc'): Request {
  const request: Request = {
    stage: 'link',
    linkLine: [],
    linkDriver: driver,
    clangFlags: [],
    machineCodeFlags: [],
    assemblerFlags: [],
    assemblySourceFlags: [],
    dependencyOptions: [],
    ignoreAttributes: [],
    llcFlags: [],
  };
  const options = [...splitOptions(words)];
  // It changes the meaning of the others, wherever it stands.
  for (const [flag, value] of options) if (flag === '--via') request.via = chooseWay(value);
  let language: Language | undefined;
  let level: string | undefined;
  for (const option of options) {
    const [flag, value = ''] = option;
    if (flag === '--via' || (request.via && takeForLlvm(request, option))) continue;
    if (flag === STANDARD_STREAM || !flag.startsWith('-')) {
      const input = { file: flag, language: language ?? languageOf(flag, driver) };
      request.linkLine.push(input);
      if (isCPlusPlus(input)) request.linkDriver = 'c++';
    } else if (flag === '-x') language = chooseLanguage(value);
    else if (LEVEL.test(flag)) level = flag;
    else if (!takeOwnOption(request, flag, value) && !takeStage(request, option)) passOn(request, option);
  }
  if (request.via) takeLevelViaLlvm(request, level);
  else takeLevel(request, level);
  if (request.linkLine.includes('-shared')) request.clangFlags.unshift('-fPIC');
  return request;
}

function languageOf(file: string, driver: Driver): Language {
  const { language } = inputNamed(file);
  return driver === 'c++' ? (AS_CPLUSPLUS.get(language) ?? language) : language;
}

function takeOwnOption(request: Request, flag: string, value: string): boolean {
  if (flag === '-o') request.output = value;
  else if (flag === '--target') request.target = request.via ? chooseTargetViaLlvm(value) : chooseTarget(value);
  else if (flag === '--profile') request.profile = chooseProfile(value);
  else if (flag === '--allocator') request.allocator = value;
  else if (flag === '--weights') request.weights = value;
  else if (flag === '--split') request.split = value;
  else if (flag === '--stats') request.stats = value;
  else if (flag === '--jobs') request.jobs = jobCount(value);
  else if (flag === '--keep-going') request.keepGoing = true;
  else if (flag === '--homes') request.homes = true;
  else if (flag === '--ignore-attribute') request.ignoreAttributes.push(value);
  else if (SECTIONS_BY_FLAG.has(flag)) request.sections = { ...request.sections, ...SECTIONS_BY_FLAG.get(flag) };
  else if (FIXED_REGISTER.test(flag) && !request.via)
    request.reservedRegisters = [...(request.reservedRegisters ?? []), flag.replace(FIXED_REGISTER, '$1')];
  else if (DEBUG_LEVEL.test(flag)) request.debugInfo = !/^-g(?:gdb)?0$/.test(flag);
  else if (QUERY.test(flag)) request.query = flag;
  else return false;
  return true;
}

function chooseWay(name: string | undefined): 'llvm' {
  if (name === 'llvm') return name;
  throw wrongUsage(`--via takes llvm, not \`${name}\``);
}

/** Says whether that is all that the option needs. */
function takeForLlvm(request: Request, option: Option): boolean {
  const [flag, value = ''] = option;
  // The level and the version of debug information are in clang's IR. Inline assembly may include files.
  if (DEBUG_LEVEL.test(flag)) request.clangFlags.push(flag);
  if (flag === '-I') request.llcFlags.push(`-I=${value}`);
  const route = routeViaLlvm(option);
  if (route?.toClang) request.clangFlags.push(...option);
  request.llcFlags.push(...(route?.toLlc ?? []));
  return route !== undefined;
}

function jobCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw wrongUsage(`--jobs takes a whole number from 1, not \`${text}\``);
}

/** `-M` and `-MM` both choose a stage and ask for dependencies. */
function takeStage(request: Request, option: Option): boolean {
  const stage = STAGE_BY_FLAG.get(option[0]);
  if (stage !== undefined && STAGES.indexOf(stage) < STAGES.indexOf(request.stage)) request.stage = stage;
  const asksDependencies = DEPENDENCIES.test(option[0]);
  if (asksDependencies) request.dependencyOptions.push(option);
  return asksDependencies || stage !== undefined;
}

function passOn(request: Request, option: Option): void {
  const [flag, value = ''] = option;
  if (flag === '-rpath') return void request.linkLine.push('-Xlinker', flag, '-Xlinker', value);
  if (flag === '-Xclang' || flag === '-Xpreprocessor') return passInside(request, flag, value);
  const recipients = recipientsOf(flag);
  if (recipients === undefined) throw refusal(flag);
  request.machineCodeFlags = request.machineCodeFlags.filter((earlier) => subjectOf(earlier) !== subjectOf(flag));
  for (const recipient of recipients) {
    if (recipient === 'front end') request.clangFlags.push(...option);
    else if (recipient === 'machine code') request.machineCodeFlags.push(flag);
    else if (recipient === 'assembler') request.assemblerFlags.push(...option);
    else if (recipient === 'assembly source') request.assemblySourceFlags.push(...option);
    else request.linkLine.push(...option);
    if (recipient === 'runtime') request.linksByClang = true;
  }
  if (!CODE_BY_FLAG.has(flag)) return;
  request.code = { ...request.code, ...CODE_BY_FLAG.get(flag) };
  request.machineCodeFlags = request.machineCodeFlags.filter((each) => each !== flag);
}

/** Of two flags with one subject, such as `-fstack-protector-all` and `-fno-stack-protector`, the later counts. */
function subjectOf(flag: string): string {
  return flag.replace(/(?<=^-[fm])no-|=.*|-(?:all|strong)$/g, '');
}

/** clang's inner command takes the code generator's options too, and would drop them. */
function passInside(request: Request, flag: string, word: string): void {
  const isForFrontEnd = !word.startsWith('-') || INNER.test(word) || recipientsOf(word)?.includes('front end');
  if (!isForFrontEnd) throw refusal(word, `${flag} `);
  request.clangFlags.push(flag, word);
}

function refusal(flag: string, prefix = ''): Failure {
  const reason =
    reasonToRefuse(flag) ?? 'it is none of the options that `placement cc` knows; give one for the linker by -Wl,';
  return wrongUsage(`the option ${prefix}${flag} is not supported: ${reason}`);
}

function chooseLanguage(name: string): Language | undefined {
  const language = LANGUAGES.find((candidate) => candidate === name);
  if (language !== undefined || name === 'none') return language;
  throw wrongUsage(`the language \`${name}\` is not supported; -x takes ${LANGUAGES.join(', ')} or none`);
}

function takeLevel(request: Request, level: string | undefined): void {
  const choosesAllocation = (request.allocator ?? request.weights ?? request.split) !== undefined;
  request.profile ??= level === '-O0' && !choosesAllocation ? 'debug' : profileFor(level);
  if (level === '-O0' || level === '-Os' || level === '-Oz') request.clangLevel = level;
  if (level === '-Ofast') takeFastMath(request);
}

/** The level is clang's alone: llc always runs the passes of its -O2, and no level chooses the allocator. */
function takeLevelViaLlvm(request: Request, level: string | undefined): void {
  request.clangLevel = level === '-Ofast' ? '-O3' : level;
  if (level === '-Ofast') takeFastMath(request);
}

function takeFastMath(request: Request): void {
  request.clangFlags.unshift('-ffast-math');
  request.linkLine.unshift('-ffast-math');
  request.linksByClang = true;
}

/** A level whose own profile doesn't exist takes the nearest that does. */
function profileFor(level: string | undefined): ProfileName {
  if (level === '-Ofast' || Number(level?.slice(2)) >= 3) return 'O3';
  return level === '-O2' ? 'O2' : 'release';
}
