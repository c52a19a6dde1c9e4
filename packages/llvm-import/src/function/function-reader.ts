import { NONE } from '@placement/contracts';
import { type BlockId, type FunctionHeader, type Position, SsaFunction, type SsaOperand } from '@placement/ir';
import { FunctionNotes } from '../debug/function-notes.js';
import { valueAmong } from '../module/attribute-set.js';
import type { ModuleReader } from '../module/module-reader.js';
import type { Scanner } from '../syntax/scanner.js';
import type { TypeReader } from '../syntax/type-reader.js';
import { Emitter } from './emitter.js';
import type { Body } from './header.js';
import { Labels } from './labels.js';
import { Scope } from './scope.js';
import type { ScalarOrValue } from './value.js';

/** Generous guesses, from which the tables take their sizes. */
const BYTES_PER_STEP = 48;
const BYTES_PER_NAME = 32;

/** Reads an instruction from its first operand on, and gives its value. */
export type InstructionReader = (reader: FunctionReader) => ScalarOrValue | undefined;

/** All that is known of one function so far. */
export class FunctionReader {
  readonly scanner: Scanner;
  readonly types: TypeReader;
  readonly ssa: SsaFunction;
  readonly emit: Emitter;
  readonly scope: Scope;
  readonly labels: Labels;
  /** Set if the function has debug information. */
  readonly notes: FunctionNotes | undefined;
  readonly allowsTailCalls: boolean;
  /** Values that an intrinsic only asks about, and never reads. */
  readonly unevaluated: SsaOperand[] = [];
  /** The instructions that handle exceptions. */
  readonly handlers: { opcode: string; block: BlockId; position: Position }[] = [];
  /** Where the result goes, if the convention returns it in memory. */
  resultAddress: SsaOperand = NONE;

  constructor(
    readonly module: ModuleReader,
    readonly body: Body,
    header: FunctionHeader,
  ) {
    const size = body.end - body.start;
    const expectedNames = Math.ceil(size / BYTES_PER_NAME) + body.parameters.length + 8;
    this.scanner = module.scanner;
    this.types = module.types;
    this.ssa = new SsaFunction(header, Math.ceil(size / BYTES_PER_STEP) + 8);
    this.emit = new Emitter(module, this.ssa);
    this.scope = new Scope(module.scanner, this.emit, expectedNames);
    this.labels = new Labels(module.scanner, this.ssa, expectedNames);
    this.notes = body.subprogram === undefined ? undefined : new FunctionNotes(module, this, body.subprogram);
    this.allowsTailCalls = valueAmong(body.attributes, 'disable-tail-calls') === undefined;
  }
}
