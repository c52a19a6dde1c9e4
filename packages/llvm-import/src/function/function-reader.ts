import { NONE } from '@placement/contracts';
import { type FunctionHeader, type Op, SsaFunction, type SsaOperand } from '@placement/ir';
import { FunctionNotes } from '../debug/function-notes.js';
import { valueAmong } from '../module/attribute-set.js';
import type { ModuleReader } from '../module/module-reader.js';
import { NameTable } from '../syntax/name-table.js';
import { Emitter } from './emitter.js';
import type { Body } from './header.js';
import { Labels } from './labels.js';
import { Scope } from './scope.js';
import { protectorOf } from './stack-protector.js';
import type { ScalarOrValue } from './value.js';

/** Generous guesses, from which the tables take their sizes. */
const BYTES_PER_STEP = 48;
const BYTES_PER_NAME = 32;

/** Reads an instruction from its first operand on, and gives its value. */
export type InstructionReader = (reader: FunctionReader) => ScalarOrValue | undefined;

/** All that is known of one function so far. */
export class FunctionReader {
  readonly scanner = this.module.scanner;
  readonly types = this.module.types;
  private readonly size = this.body.end - this.body.start;
  private readonly expectedNames = Math.ceil(this.size / BYTES_PER_NAME) + this.body.parameters.length + 8;
  readonly protector = protectorOf(this.body.attributes);
  /** The header is its own, as the body may add to it: only that can tell whether it needs a canary, say. */
  readonly ssa = new SsaFunction({ ...this.header }, Math.ceil(this.size / BYTES_PER_STEP) + 8);
  readonly emit = new Emitter(this.module, this.ssa);
  readonly scope = new Scope(this.scanner, this.emit, new NameTable(this.expectedNames));
  readonly labels = new Labels(this.scanner, this.ssa, new NameTable(this.expectedNames));
  readonly notes: FunctionNotes | undefined =
    this.body.subprogram === undefined ? undefined : new FunctionNotes(this.module, this, this.body.subprogram);
  readonly allowsTailCalls = valueAmong(this.body.attributes, 'disable-tail-calls') === undefined;
  /** Values that an intrinsic only asks about, and never reads. */
  readonly unevaluated: SsaOperand[] = [];
  /** The operands of `freeze`. */
  readonly frozen: SsaOperand[] = [];
  /** By local: what made each that is the address of an `alloca`. */
  readonly stackObjects: (Op.Reserve | Op.Alloca | undefined)[] = [];
  /** The values of the body's `forwarded` parameters. */
  forwarded: readonly SsaOperand[] = [];
  /** Where the result goes, if the convention returns it in memory. */
  resultAddress: SsaOperand = NONE;

  constructor(
    readonly module: ModuleReader,
    readonly body: Body,
    private readonly header: FunctionHeader,
  ) {}
}
