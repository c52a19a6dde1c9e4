/** clang tells its own assembler the syntax and the processor of assembly at file level, and leaves both out of its IR. */
import { spawnSync } from 'node:child_process';
import { systemDriver } from '../system/tools.js';

export type Assembler = 'gnu' | 'llvm';

/** clang prints these lines together. */
const FILE_LEVEL = /^(?:module asm ".*"\n)+/m;

/** The IR, with directives around that assembly which say what the flags do. */
export function withAssemblyDirectives(ir: string, clangFlags: readonly string[], assembler: Assembler): string {
  const valueOf = (prefix: string) => clangFlags.findLast((flag) => flag.startsWith(prefix))?.slice(prefix.length);
  const [syntax, architecture, processor] = ['-masm=', '-march=', '-mcpu='].map(valueOf);
  if ((syntax ?? architecture ?? processor) === undefined) return ir;
  const target = valueOf('--target=')?.split('-')[0];
  const line = (directive: string) => `module asm "${directive}"\n`;
  return ir.replace(FILE_LEVEL, (lines) => {
    if (target === 'x86_64')
      return syntax === 'intel' ? line('.intel_syntax noprefix') + lines + line('.att_syntax prefix') : lines;
    const name = architecture ?? processor;
    if (target !== 'aarch64' || name === undefined || name.startsWith('native')) return lines;
    const directive = `${architecture === undefined ? '.cpu' : '.arch'} ${name}`;
    return assembler === 'llvm' || isKnownToGnu(directive, target) ? line(directive) + lines : lines;
  });
}

/** clang knows newer processors than GNU as may, and most text needs nothing of theirs. */
function isKnownToGnu(directive: string, target: string): boolean {
  const words = ['-c', '-x', 'assembler', '-', '-o', '/dev/null'];
  return spawnSync(systemDriver(target).command, words, { input: `${directive}\n` }).status === 0;
}
