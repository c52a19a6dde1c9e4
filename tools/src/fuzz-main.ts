/** `npm run fuzz`: gives each parser damaged files. Each must compile, or be refused with its place. */
import { Argument } from 'commander';
import { fuzz, INPUTS_FOR_A_FORMAT } from './fuzz/campaign.js';
import { FORMATS } from './fuzz/formats.js';
import { stored } from './system/cache.js';
import { runTool } from './system/commands.js';
import { requirePackages } from './system/debian.js';
import { positiveInteger, toolCommand } from './system/options.js';
import { TOOLCHAIN_PACKAGES } from './system/toolchain.js';

const command = toolCommand('fuzz')
  .addArgument(new Argument('[formats...]', 'by default, all').choices(Object.keys(FORMATS)))
  .option('--count <number>', 'inputs for each format', positiveInteger, INPUTS_FOR_A_FORMAT)
  .option('--seed <number>', 'the first seed', positiveInteger, 1)
  .parse();
const { count, seed } = command.opts<{ count: number; seed: number }>();

await runTool(() => {
  requirePackages(TOOLCHAIN_PACKAGES);
  let faultCount = 0;
  for (const name of command.args.length > 0 ? command.args : Object.keys(FORMATS)) {
    const { accepted, refused, faults } = fuzz(FORMATS[name], seed, count);
    for (const fault of faults) {
      const summary = fault.description.split('\n').slice(0, 3).join('\n');
      console.log(`seed ${fault.seed}, ${stored(`fuzz/mutant.${name}`, fault.text)}: ${summary}`);
    }
    console.log(`${name}: ${accepted} accepted, ${refused} refused, ${faults.length} faults`);
    faultCount += faults.length;
  }
  return faultCount === 0;
});
