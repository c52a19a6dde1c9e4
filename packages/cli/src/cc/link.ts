import { faultOfUnknown, type Input } from '../build/input.js';
import type { ObjectMaker } from '../build/objects.js';
import type { TargetName } from '@placement/ir';
import { Failure } from '../failure.js';
import type { Scratch } from '../system/scratch.js';
import { writeByTool } from '../system/tool-output.js';
import { asOperand, clang, runTool, systemDriver, tripleOf } from '../system/tools.js';
import type { Request } from './parse-request.js';
import { sideFileFlags } from './side-files.js';

export const USUAL_PROGRAM = 'a.out';
const TAKES_PLACE = /^-Wl,(?:.*,)?--?(?:rpath(?:-link)?|R|L|soname|h|Map|version-script|dynamic-list)$/;

export async function link(request: Request, target: TargetName, maker: ObjectMaker, scratch: Scratch): Promise<void> {
  const { linkLine, linksByClang, linkDriver, output = USUAL_PROGRAM } = request;
  const words = linksByClang ? [`--target=${tripleOf(target)}`, '-Qunused-arguments'] : [];
  if (linksByClang && linkDriver === 'c++') words.unshift('--driver-mode=g++');
  for (const item of linkLine) {
    if (typeof item === 'string') words.push(item);
    else words.push(await maker.objectOf(item, item.language === 'object' ? [] : sideFileFlags(request, item)));
  }
  const driver = linksByClang ? clang() : systemDriver(target, linkDriver);
  try {
    writeByTool(output, scratch, (path) => runTool(driver, [...words, '-o', asOperand(path)]));
  } catch (error) {
    if (!(error instanceof Failure && error.message === '')) throw error;
    // Not sooner: a linker script may have any name.
    const faults = namedInputs(request).map(faultOfUnknown);
    throw new Failure(faults.filter((fault) => fault !== undefined).join('\n'));
  }
}

/** The inputs, but for what may be a linker option's value, as in `-Wl,-rpath /opt/lib`. */
export function namedInputs({ linkLine }: Request): Input[] {
  return linkLine.filter((item, index): item is Input => {
    const before = linkLine[index - 1];
    if (typeof item === 'string') return false;
    return !(item.language === 'object' && typeof before === 'string' && TAKES_PLACE.test(before));
  });
}
