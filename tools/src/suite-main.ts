/** `npm run suite`: saves the functions of the real programs as Problems, for `placement compare`. */
import { copyFileSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Argument, Option } from 'commander';
import { run, runTool } from './system/commands.js';
import { requirePackages } from './system/debian.js';
import { toolCommand } from './system/options.js';
import { REAL_PROGRAM_PACKAGES, REAL_PROGRAMS, realProgramIr } from './system/real-programs.js';
import { PLACEMENT, type Target, TARGETS, TOOLCHAIN_PACKAGES } from './system/toolchain.js';

const command = toolCommand('suite')
  .description('Saves each real program as a .problem file, and as the LLVM IR that `compare --execute` can run.')
  .addArgument(new Argument('[programs...]', 'by default all').choices(REAL_PROGRAMS))
  .addOption(new Option('--target <name>').choices(TARGETS).default('x86_64'))
  .option('--output <folder>', 'by default .cache/suite/TARGET')
  .parse();

await runTool(() => {
  const { target, output } = command.opts<{ target: Target; output?: string }>();
  // npm runs a script in the root, wherever it was asked from.
  const folder = output === undefined ? join('.cache/suite', target) : resolve(process.env.INIT_CWD ?? '', output);
  requirePackages([...TOOLCHAIN_PACKAGES, ...REAL_PROGRAM_PACKAGES]);
  mkdirSync(folder, { recursive: true });
  for (const program of REAL_PROGRAMS.filter((name) => command.args.length === 0 || command.args.includes(name))) {
    const [ir, problems] = ['ll', 'problem'].map((extension) => join(folder, `${program}.${extension}`));
    copyFileSync(realProgramIr(program, target), ir);
    run([...PLACEMENT, 'compile', ir, '--emit', 'problem', '-o', problems]);
    console.log(problems);
  }
  return true;
});
