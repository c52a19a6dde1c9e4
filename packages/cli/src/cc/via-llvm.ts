/** Refuses what one of the two ways to make code would pass over. */
import type { CodeChoices } from '../build/code-choices.js';
import { type Input, isForClang, isIr } from '../build/input.js';
import { Failure, wrongUsage } from '../failure.js';
import { CODE_BY_FLAG } from './options/choices.js';
import { splitOptions } from './options/spellings.js';
import type { Request } from './parse-request.js';

/** llc does this anyway, or it concerns the driver or the linker. */
const NEEDLESS_FOR_LLC = /^(?:-Wa,--noexecstack|-Xassembler --noexecstack|-v|-B .*|-gz(?:=.*)?)$/;

export function checkWay(request: Request, inputs: readonly Input[]): void {
  if (request.via === undefined) {
    if (request.keepGoing) throw wrongUsage('--keep-going leaves functions to LLVM, so it needs --via llvm');
    return;
  }
  const { profile, homes, jobs, ignoreAttributes, code = {}, stage } = request;
  const options = { profile, homes, jobs, 'ignore-attribute': ignoreAttributes[0] };
  const [unsuited] = Object.entries(options).find(([, value]) => value !== undefined) ?? [];
  if (unsuited !== undefined) throw wrongUsage(`--${unsuited} is for Placement's own back end, and not for --via llvm`);

  const ir = inputs.find(isIr);
  const mark = request.clangFlags.findLast((flag) => marksFunctions(flag, code));
  if (ir !== undefined && mark !== undefined)
    throw new Failure(
      `${ir.file}: ${mark} is not supported for IR with --via llvm, as it is clang that applies it, to C`,
    );
  const assembles = (stage === 'object' || stage === 'link') && (ir ?? inputs.find(isForClang)) !== undefined;
  const forGnu = [...splitOptions(request.assemblerFlags)].map((option) => option.join(' '));
  const lost = assembles ? forGnu.find((option) => !NEEDLESS_FOR_LLC.test(option)) : undefined;
  if (lost !== undefined)
    throw wrongUsage(`the option ${lost} is not supported: with --via llvm, llc assembles C itself`);
}

/** Whether the flag asks for something that no later one has undone. llc's code is position-independent anyway. */
function marksFunctions(flag: string, code: CodeChoices): boolean {
  const asked = Object.entries(CODE_BY_FLAG.get(flag) ?? {}).filter(([choice, isOn]) => isOn && choice !== 'shared');
  return Object.entries(code).some(([choice, isOn]) => isOn && asked.some(([each]) => each === choice));
}
