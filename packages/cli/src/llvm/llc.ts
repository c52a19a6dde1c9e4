/** Finds LLVM's code generator, checks its release, and runs a stage of it. */
import { spawnSync } from 'node:child_process';
import { LLVM_VERSION, llcArguments, type LlcStage, type LlvmTarget } from '@placement/llvm-bridge';
import { Failure } from '../failure.js';
import { printAside } from '../system/print.js';
import { cannotStart, firstOnPath, runTool, type Tool } from '../system/tools.js';
import { Cache } from './cache.js';

/** Text that names another file, which no key of the cache would cover. */
const READS_FILES = /\.inc(?:bin|lude)\b/;

/** The listing of a whole function that comes before the verifier's findings, and the stack that follows a fatal error. */
const FOR_LLVM_DEVELOPERS = /^\s*^# [^]*?^# End machine code .*\s*|^PLEASE submit a bug report [^]*/gm;

/** llc has refused its input. The message is its own. */
export class LlcFailure extends Failure {}

export interface LlcJob {
  /** The user's file, for messages. */
  readonly file: string;
  readonly target: LlvmTarget;
  /** They follow the bridge's own, and so overrule them. */
  readonly llcFlags: readonly string[];
}

export class Llc {
  readonly cache: Cache;
  /** The line that names the release. */
  readonly version: string;
  private readonly tool: Tool;

  constructor(cacheFolder: string | undefined) {
    const chosen = process.env.PLACEMENT_LLC;
    const install = `install it (\`apt install llvm-${LLVM_VERSION}\`), or set PLACEMENT_LLC to its path`;
    const remedy = `the bridge needs llc ${LLVM_VERSION}: ${install}`;
    this.tool = { command: chosen || (firstOnPath([`llc-${LLVM_VERSION}`, 'llc']) ?? `llc-${LLVM_VERSION}`), remedy };
    this.cache = new Cache(cacheFolder);
    const banner = runTool(this.tool, ['--version'], { stdio: ['ignore', 'pipe', 'inherit'] }).toString();
    const [line = '', release] = /^.*LLVM version (\d+).*/m.exec(banner) ?? [];
    this.version = line.trim();
    if (Number(release) !== LLVM_VERSION) {
      const what = release === undefined ? 'is no llc' : `is of LLVM ${release}`;
      throw new Failure(`placement: ${this.tool.command} ${what}, but ${remedy}`);
    }
  }

  /** LLVM's assembler, which comes with llc. GNU as can't read all that llc writes. */
  get assembler(): Tool {
    const command = this.tool.command.replace(/llc(?=[^/]*$)/, 'llvm-mc');
    return { command, remedy: `--execute needs it beside llc: install it (\`apt install llvm-${LLVM_VERSION}\`)` };
  }

  run({ file, target, llcFlags }: LlcJob, stage: LlcStage, input: string, ...moreFlags: string[]): Buffer {
    const words = [...llcArguments(target, stage), ...llcFlags, ...moreFlags, '-o', '-'];
    const produce = () => this.start(file, words, input);
    return READS_FILES.test(input) ? produce() : this.cache.through([this.version, ...words, input], produce);
  }

  private start(file: string, words: readonly string[], input: string): Buffer {
    const { command } = this.tool;
    const { error, status, signal, stdout, stderr } = spawnSync(command, words, { input, maxBuffer: Infinity });
    if (signal === null && error !== undefined && status === null) throw cannotStart(this.tool, error);
    const remarks = stderr
      .toString()
      .replace(FOR_LLVM_DEVELOPERS, '')
      .replace(/^\S*llc\S*: (?:error: (?=\S*llc\S*: ))?(?:\S*llc\S*: )?/gm, '')
      .replaceAll('<stdin>', () => file);
    if (status !== 0) throw new LlcFailure(remarks.trimEnd() || `${command} was ended by ${signal ?? 'an error'}`);
    if (remarks !== '') printAside(remarks);
    return stdout;
  }
}
