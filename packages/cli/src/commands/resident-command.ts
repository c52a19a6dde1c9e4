import type { Command } from 'commander';

export function addResidentCommand(program: Command): void {
  const resident = program.command('resident').description('control the compilers that placement-cc keeps warm');
  resident
    .command('status')
    .description('list them')
    .action(async () => (await import('../resident/control.js')).showResidents());
  resident
    .command('stop')
    .description('end them')
    .action(async () => (await import('../resident/control.js')).stopResidents());
}
