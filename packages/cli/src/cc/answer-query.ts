/** What build systems ask a compiler about itself. */
import type { TargetName } from '@placement/ir';
import { Failure } from '../failure.js';
import { print } from '../system/print.js';
import { clang, hostTarget, runTool, systemDriver, tripleOf } from '../system/tools.js';
import { version } from '../version.js';
import { CC_HELP } from './help.js';
import type { Request } from './parse-request.js';

/** The headers and the runtime libraries are clang's. The linker and the other libraries are the system's. */
const FOR_CLANG = /^-print-(?:\w+-(?:dir|triple)$|file-name=(?:include|libclang_rt|libomp))/;

export function answerQuery(query: string, request: Request): void {
  if (query === '--help') return print(CC_HELP);
  const { target = hostTarget(), linkLine } = request;
  const places = linkLine.flatMap((word, index) =>
    word === '--sysroot' || word === '-B' ? [word, String(linkLine[index + 1])] : [],
  );
  if (query === '--version') print(banner(target));
  else if (query.endsWith('version')) runTool(clang(), ['-dumpversion']);
  else if (FOR_CLANG.test(query)) runTool(clang(), [`--target=${tripleOf(target)}`, ...places, query]);
  else runTool(systemDriver(target), [...places, query]);
}

/** Scripts take the first number for the version of the dialect, so clang's comes before ours. */
export function banner(target: TargetName = hostTarget()): string {
  const lines = [
    `placement cc, ${frontEnd()}`,
    `Back end: Placement ${version()}`,
    `Target: ${tripleOf(target)}`,
    'Thread model: posix',
  ];
  return `${lines.join('\n')}\n`;
}

function frontEnd(): string {
  try {
    return `whose front end is ${runTool(clang(), ['--version'], { stdio: 'pipe' }).toString().split('\n')[0]}`;
  } catch (error) {
    if (error instanceof Failure) return 'with no front end for C';
    throw error;
  }
}
