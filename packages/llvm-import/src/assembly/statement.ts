/**
 * Turns one statement of inline assembly into a step whose operands each fit a register or lie in memory.
 *
 *     call void asm "incl $0", "=*rm,0"(ptr elementtype(i32) %p, i32 %x)    →    y = assembly "incl %0" out rm, in 0 x
 *                                                                                store y at p
 */
import { integerType, LIMITS } from '@placement/ir';
import type { AssemblyCode, AssemblyOperand, BlockId, LocalId, SsaOperand } from '@placement/ir';
import { finishOnEachEdge } from '../function/edges.js';
import type { FunctionReader } from '../function/function-reader.js';
import { loadValue, storeValue } from '../function/transfers.js';
import type { Value } from '../function/value.js';
import { assemblerFeaturesAmong } from '../lists/target-features.js';
import { Token, type Scanner } from '../syntax/scanner.js';
import { laneTypeOf, type LlvmType } from '../syntax/types.js';
import { carriersOf, fromCarriers, toCarriers } from './carriers.js';
import { parseConstraints } from './constraints.js';
import { expandEmpty, namesRegister } from './empty.js';
import { type AssemblyArgument, bindOperands, type BoundOperand, isMemoryCode } from './operands.js';
import { parseTemplate } from './template.js';

export interface Statement {
  readonly keywords: readonly string[];
  readonly template: string;
  readonly constraints: string;
}

const KEYWORDS = ['sideeffect', 'alignstack', 'inteldialect', 'unwind'];

/** Reads from `asm` to the arguments. */
export function readStatement(scanner: Scanner): Statement {
  const keywords: string[] = [];
  for (scanner.expectWord('asm'); scanner.at(Token.Word); scanner.advance()) {
    if (!KEYWORDS.includes(scanner.word))
      throw scanner.error(`\`${scanner.word}\` is not supported on inline assembly`);
    keywords.push(scanner.word);
  }
  const template = scanner.readString();
  scanner.expect(Token.Comma);
  return { keywords, template, constraints: scanner.readString() };
}

/** With `targets`, where it goes on and then its labels, it ends the block. */
export function emitStatement(
  reader: FunctionReader,
  { keywords, template, constraints }: Statement,
  given: readonly AssemblyArgument[],
  type: LlvmType,
  targets: readonly BlockId[] = [],
): Value {
  const { emit, module } = reader;
  const { operands: all, clobbers } = parseConstraints(emit, constraints);
  const bound = bindOperands(emit, all, given, type);
  if (all.length - bound.length !== Math.max(targets.length - 1, 0)) {
    throw emit.error('the constraints do not match the labels');
  }
  if (template.trim() === '' && targets.length === 0 && !namesRegister(bound, clobbers)) {
    return { type, parts: expandEmpty(emit, bound, clobbers) };
  }

  if (module.target === 'aarch64') tellAssemblerOfFeatures(reader);
  const step = new AssemblyStep(reader, bound);
  const isIntel = keywords.includes('inteldialect') && module.target !== 'aarch64';
  const syntax = { variant: isIntel ? 1 : 0, comment: module.target === 'aarch64' ? '//' : '#' };
  const pieces = parseTemplate(emit, template, syntax, (number, modifier) => {
    if (number < bound.length) return { kind: 'operand', index: step.firstOperands[number], modifier };
    return number < all.length ? { kind: 'label', index: number - bound.length, modifier } : undefined;
  });
  const code: AssemblyCode = {
    pieces,
    operands: step.operands,
    clobbers,
    volatile: keywords.includes('sideeffect') || targets.length > 0,
    ...(isIntel && { dialect: 'intel' }),
    ...(keywords.includes('alignstack') && { alignStack: true }),
  };
  emit.assembly(step.results, code, step.inputs, targets);
  const takeOutputs = (): SsaOperand[] => step.takeOutputs();
  return { type, parts: targets.length === 0 ? takeOutputs() : finishOnEachEdge(reader, takeOutputs) };
}

function tellAssemblerOfFeatures({ ssa, body }: FunctionReader): void {
  const features = assemblerFeaturesAmong(body.attributes.flatMap((set) => set.features));
  if (features.length > 0) ssa.header.features = features;
}

/** The operands as the portable IR has them. Making it writes the steps that must come before the text. */
class AssemblyStep {
  readonly operands: AssemblyOperand[] = [];
  readonly inputs: SsaOperand[] = [];
  readonly results: LocalId[] = [];
  /** For each of LLVM's operands, the index of its first among `operands`. */
  readonly firstOperands: number[] = [];
  private readonly outputs: { carried: LocalId[]; type: LlvmType; address: SsaOperand | undefined }[] = [];

  constructor(
    private readonly reader: FunctionReader,
    private readonly bound: readonly BoundOperand[],
  ) {
    const tied = new Set(bound.map(({ tie }) => tie));
    bound.forEach((operand, index) => {
      this.firstOperands.push(this.operands.length);
      if (!tied.has(index) && this.acceptInMemory(operand)) return;
      if (operand.constraint.role === 'output') this.addOutput(operand);
      else if (operand.argument !== undefined) this.addInput(operand, operand.argument);
    });
  }

  /** Stores the indirect outputs that were in registers, and gives the parts of the others. */
  takeOutputs(): SsaOperand[] {
    const { emit } = this.reader;
    return this.outputs.flatMap(({ carried, type, address }) => {
      const value = fromCarriers(emit, carried, type);
      return address === undefined ? value.parts : (storeValue(emit, value, address, 'plain') ?? []);
    });
  }

  private acceptInMemory({ constraint, codes, argument, tie }: BoundOperand): boolean {
    if (!constraint.indirect || argument === undefined || tie !== undefined) return false;
    const inMemory = codes.includes('X')
      ? ['m']
      : codes.filter((code) => isMemoryCode(code, this.reader.module.target));
    if (inMemory.length === 0) return false;
    this.operands.push({ direction: constraint.role === 'output' ? 'out' : 'in', codes: inMemory, indirect: true });
    this.inputs.push(argument.parts[0]);
    return true;
  }

  private addOutput(operand: BoundOperand): void {
    const { emit, ssa } = this.reader;
    const type = this.registerTypeOf(operand);
    const carried = carriersOf(emit, type, operand.codes).map((carrier) => {
      this.operands.push({ direction: 'out', codes: carrier.codes, ...(operand.constraint.early && { early: true }) });
      return ssa.addLocal(carrier.type);
    });
    this.results.push(...carried);
    this.outputs.push({ carried, type, address: operand.argument?.parts[0] });
  }

  private addInput(operand: BoundOperand, argument: Value): void {
    const { emit } = this.reader;
    const { tie } = operand;
    const type = this.registerTypeOf(operand);
    const carriers = carriersOf(emit, type, this.bound[tie ?? this.firstOperands.length - 1].codes);
    const value = operand.constraint.indirect ? loadValue(emit, type, argument.parts[0], 'plain') : argument;
    if (tie !== undefined && this.firstOperands[tie + 1] - this.firstOperands[tie] !== carriers.length) {
      throw emit.error(`tying ${type.name} to ${this.bound[tie].type.name} is not supported`);
    }
    this.inputs.push(...toCarriers(emit, value, carriers));
    carriers.forEach(({ codes }, part) => {
      const place = tie === undefined ? { codes } : { codes: [], tie: this.firstOperands[tie] + part };
      this.operands.push({ direction: 'in', ...place });
    });
  }

  /** A struct in memory goes into a register as its bytes. */
  private registerTypeOf({ constraint, type }: BoundOperand): LlvmType {
    const bits = type.size * 8;
    const isBytes = constraint.indirect && laneTypeOf(type) === undefined && bits > 0 && bits <= LIMITS.integerBits;
    return isBytes ? this.reader.types.of(integerType(bits)) : type;
  }
}
