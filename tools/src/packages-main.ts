/** `npm run test:packages`. */
import { Argument, Option } from 'commander';
import { PackageBuild } from './packages/package-build.js';
import { type Recipe, RECIPES } from './packages/recipes.js';
import { Failure, runTool } from './system/commands.js';
import { requirePackages } from './system/debian.js';
import { toolCommand } from './system/options.js';
import { type Target, TARGETS, TOOLCHAIN_PACKAGES } from './system/toolchain.js';

const command = toolCommand('test:packages')
  .description("Builds real packages by placement-cc, with Debian's hardening flags, and runs their own tests.")
  .addArgument(new Argument('[packages...]').choices(RECIPES.map(({ name }) => name)))
  .addOption(new Option('--target <name>').choices(TARGETS))
  .option('--flags <words>', "for the compiler, after Debian's, as in --flags='-O3 -fcf-protection'")
  .parse();

function passes(recipe: Recipe, target: Target, moreFlags: readonly string[]): boolean {
  const title = `${recipe.name} on ${target}`;
  const build = new PackageBuild(recipe, target, moreFlags);
  try {
    const [evidence] = recipe.evidence.exec(recipe.buildAndTest(build)) ?? [];
    if (evidence === undefined) throw new Failure(`its tests printed nothing that matches ${recipe.evidence}`);
    const share = build.allocations === undefined ? '' : `; ${build.allocations.verdict()}`;
    console.log(`${title}: ${evidence.replace(/\s+/g, ' ')}${share}`);
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.log(`${title} FAILED: ${error.message}\nlog: ${build.log}`);
    return false;
  }
}

await runTool(() => {
  const { target: chosen, flags } = command.opts<{ target?: Target; flags?: string }>();
  const builds = RECIPES.filter(({ name }) => command.args.length === 0 || command.args.includes(name)).flatMap(
    (recipe) => recipe.targets.filter((target) => target === (chosen ?? target)).map((target) => ({ recipe, target })),
  );
  if (builds.length === 0) throw new Failure('no package fits the filters');
  requirePackages([...TOOLCHAIN_PACKAGES, 'bzip2', 'cmake', 'dpkg-dev', 'g++', 'make', 'xz-utils']);
  if (builds.some(({ recipe }) => recipe.viaLlvm)) requirePackages(['clang-22', 'llvm-22']);
  requirePackages(builds.flatMap(({ recipe }) => recipe.needs ?? []));
  const failed = builds.filter(({ recipe, target }) => !passes(recipe, target, flags === undefined ? [] : [flags]));
  console.log(`${builds.length - failed.length} passed, ${failed.length} failed`);
  return failed.length === 0;
});
