/** The first half: from an input to LLVM's selected instructions, as Problems. */
import { BridgeError, type LlvmTarget, type MachineModule, readMachineIr } from '@placement/llvm-bridge';
import { chooseTargetViaLlvm, namesOf } from '../build/choices.js';
import { CSource } from '../build/c-source.js';
import { type Input, isForClang, readSource } from '../build/input.js';
import { printable } from '../build/report.js';
import { Failure } from '../failure.js';
import { hostTarget, tripleOf } from '../system/tools.js';
import { type Llc, LlcFailure, type LlcJob } from './llc.js';
import { TARGETS_VIA_LLVM } from './names.js';

export interface ReadingSettings {
  readonly target?: string;
  readonly clangLevel?: string;
  readonly debugInfo?: boolean;
  /** They follow our own, and so overrule them. */
  readonly clangFlags: readonly string[];
  readonly llcFlags?: readonly string[];
}

/** One input, stopped just before allocation. */
export interface Program extends LlcJob {
  readonly ir: string;
  readonly module: MachineModule;
}

const TRIPLE = /^[ \t]*target\s+triple\s*=\s*"([^"]+)"/m;
const USUAL_TRIPLE = /^(x86_64|aarch64|riscv64)(?:gc)?(?:-\w+)?-linux(?:-gnu|-musl)?$/;
const LARGE_DATA_THRESHOLD = /!"Large Data Threshold", i64 (\d+)/;
const LESS_THAN_RV64GC = /"target-features"="[^"]*,-[mafdc][,"]/;

/** Reads the inputs of one command, all for one target. */
export class ProgramReader {
  readonly target: LlvmTarget;
  /** Standard input can be read only once. */
  private readonly irTexts = new Map<Input, string>();

  constructor(
    inputs: readonly Input[],
    private readonly settings: ReadingSettings,
  ) {
    let target = settings.target;
    for (const input of inputs) {
      if (input.language === 'pir')
        throw new Failure(`${input.file}: LLVM can't read .pir; give C, C++ or LLVM IR, or compile it without LLVM`);
      if (input.language !== 'ir') continue;
      const { file, text } = readSource(input.file);
      this.irTexts.set(input, text);
      target = targetOfIr(file, text, target);
    }
    this.target = chooseTargetViaLlvm(target ?? hostTarget());
  }

  /** The flags for any run of clang. */
  get clangFlags(): string[] {
    const { clangLevel = '-O2', debugInfo, clangFlags } = this.settings;
    const ours = [`--target=${tripleOf(this.target)}`, clangLevel, '-ffp-contract=off', ...(debugInfo ? ['-g'] : [])];
    return ['-Qunused-arguments', ...ours, ...clangFlags];
  }

  /** `sideFileFlags` make clang write files beside the output, such as its dependencies. */
  read(llc: Llc, input: Input, sideFileFlags: readonly string[] = []): Program {
    const ir =
      this.irTexts.get(input) ?? new CSource(input, [...this.clangFlags, ...sideFileFlags], 'llvm').read().text;
    if (this.target === 'riscv64' && LESS_THAN_RV64GC.test(ir))
      throw new Failure(`${input.file}: its -march lacks a part of RV64GC, which the bridge's code always uses`);
    const llcFlags = [...flagsAskedBy(ir, input), ...(this.settings.llcFlags ?? [])];
    const job = { file: input.file, target: this.target, llcFlags };
    try {
      const machineIr = llc.run(job, 'select', ir).toString();
      return { ...job, ir, module: readMachineIr(machineIr, this.target) };
    } catch (error) {
      if (error instanceof BridgeError) throw new Failure(`${input.file}: in llc's machine IR: ${error.message}`);
      throw error instanceof LlcFailure ? withFile(input.file, error) : error;
    }
  }
}

/** What a module says of itself, and llc takes only from its command line. */
function flagsAskedBy(ir: string, input: Input): string[] {
  // clang marks each module that must be position-independent.
  const isFixed = isForClang(input) && !ir.includes('!"PIC Level"');
  const threshold = LARGE_DATA_THRESHOLD.exec(ir)?.[1];
  return [
    ...(isFixed ? ['-relocation-model=static'] : []),
    ...(threshold === undefined ? [] : [`-large-data-threshold=${threshold}`]),
  ];
}

/** Many of llc's messages have no place. */
export function withFile(file: string, { message }: LlcFailure): Failure {
  return new Failure(message.startsWith(`${file}:`) ? message : `${file}: ${message}`);
}

/** IR has taken on one target's ABI, so it compiles for no other. */
function targetOfIr(file: string, text: string, wanted: string | undefined): string | undefined {
  const match = TRIPLE.exec(text);
  if (match === null) return wanted;
  const own = USUAL_TRIPLE.exec(match[1])?.[1];
  if (own !== undefined && own === (wanted ?? own)) return own;
  const line = text.slice(0, match.index).split('\n').length;
  const ours = wanted ?? `Linux on ${namesOf(TARGETS_VIA_LLVM)}`;
  throw new Failure(
    `${file}:${line}:1: this module is for ${printable(match[1])}, but the command compiles for ${ours}`,
  );
}
