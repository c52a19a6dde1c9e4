import { appendFileSync, cpSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { attempt, type Command, Failure, run } from '../system/commands.js';
import { upstreamSources } from '../system/third-party.js';
import { EMULATOR, type Target } from '../system/toolchain.js';
import { AllocationLog } from './allocation-log.js';

const EXECUTABLES = 'packages/cli/bin';
const DEBIAN_ARCHITECTURE = { x86_64: 'amd64', aarch64: 'arm64' };
const FLAG_VARIABLES = ['CFLAGS', 'CPPFLAGS', 'CXXFLAGS', 'LDFLAGS'];

/** A fresh copy of a package's sources, with `placement-cc` and Debian's hardening flags in the environment. */
export class PackageBuild {
  readonly directory: string;
  readonly log: string;
  /** What a program of the target is started by. */
  readonly emulator: readonly string[];
  readonly crossChoices: readonly string[];
  /** Of a build through the LLVM bridge. */
  readonly allocations: AllocationLog | undefined;
  private readonly environment: readonly string[];

  constructor(
    { name, viaLlvm }: { name: string; viaLlvm?: boolean },
    readonly target: Target,
    moreFlags: readonly string[],
  ) {
    const triple = `${target}-linux-gnu`;
    const isCross = target !== 'x86_64';
    this.directory = resolve('.cache/packages', `${name}-${target}`);
    this.log = `${this.directory}.log`;
    this.emulator = isCross ? EMULATOR : [];
    this.crossChoices = isCross ? [`--host=${triple}`, '--build=x86_64-linux-gnu'] : [];
    for (const path of [this.directory, this.log]) rmSync(path, { recursive: true, force: true });
    this.copySources(name, '.');
    this.allocations = viaLlvm ? new AllocationLog(join(this.directory, '.placement')) : undefined;
    const targetFlags = isCross ? [`--target=${triple}`] : [];
    this.environment = [
      `PATH=${resolve(EXECUTABLES)}:${process.env.PATH}`,
      `CC=${[this.allocations?.compiler ?? 'placement-cc', ...targetFlags].join(' ')}`,
      `CXX=${['placement-c++', ...targetFlags].join(' ')}`,
      ...(isCross ? [`CHOST=${triple}`] : []),
      ...FLAG_VARIABLES.map((variable) => `${variable}=${this.debianFlags(variable, target, moreFlags)}`),
    ];
  }

  /** Copies a Debian source package to a folder of this build. */
  copySources(name: string, folder: string): void {
    // Where the times are lost, make would have autoconf write `configure` again.
    cpSync(upstreamSources(name), join(this.directory, folder), {
      recursive: true,
      preserveTimestamps: true,
      verbatimSymlinks: true,
    });
  }

  /** Gives the command's output. */
  step(...command: Command): string {
    const { output, errors, problem } = attempt(['env', ...this.environment, ...command], {
      directory: this.directory,
    });
    appendFileSync(this.log, `$ ${command.join(' ')}\n${output}${errors}`);
    if (problem) throw new Failure(`${command.join(' ')} ${problem}\n${output.slice(-1500)}${errors.slice(-1500)}`);
    return output;
  }

  make(...words: string[]): string {
    return this.step('make', `-j${availableParallelism()}`, ...words);
  }

  /** Test scripts start the program by its name, so under an emulator a script takes that name. */
  makeRunnable(program: string): void {
    if (this.emulator.length === 0) return;
    const path = join(this.directory, program);
    renameSync(path, `${path}.emulated`);
    const script = `#!/bin/sh\nexec ${this.emulator.join(' ')} -0 "$0" "$(readlink -f "$0").emulated" "$@"\n`;
    writeFileSync(path, script, { mode: 0o755 });
  }

  private debianFlags(variable: string, target: Target, moreFlags: readonly string[]): string {
    const settings = ['DEB_BUILD_MAINT_OPTIONS=hardening=+all', `DEB_HOST_ARCH=${DEBIAN_ARCHITECTURE[target]}`];
    const flags = run(['env', ...settings, 'dpkg-buildflags', '--get', variable], { directory: this.directory }).trim();
    return [flags, ...(/^C(XX)?FLAGS$/.test(variable) ? moreFlags : [])].join(' ');
  }
}
