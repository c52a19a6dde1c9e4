import { type BlockId, NONE, type RegisterId } from '../ids.js';
import type { Machine } from '../machine.js';
import { ProblemBuilder } from '../problem-builder.js';
import { BindingKind, InstructionTrait, Role, UNLIMITED } from '../problem-columns.js';
import { Problem } from '../problem.js';
import { defaultConstraint, impliedTrait, INSTRUCTION_TRAITS } from './keywords.js';
import { type Label, nameOf, NameTable, readLabel } from './labels.js';
import type { Scanner, Token } from './scanner.js';
import { type Mention, ValueReader } from './value-reader.js';
import { writeOperands } from './write-operands.js';

const MOST_INSTRUCTIONS = 1_000_000;

interface Attributes {
  traits: InstructionTrait;
  memoryLimit: number;
  readonly clobbers: RegisterId[];
}

/** Reads the statements of one function. */
export class FunctionReader {
  /** The first token of each instruction. */
  readonly instructionTokens: Token[] = [];
  private readonly opcodes = new NameTable();
  private readonly variables = new NameTable();
  private readonly builder: ProblemBuilder;
  private readonly values: ValueReader;
  private readonly blocks = new Map<string, BlockId>();
  private readonly edgeTargets: Label[] = [];
  private constantCount = 0;
  private hasFrequencies = false;
  /** A block is `unfinished` while it is empty, or a binding waits for its instruction. */
  private blockState: 'absent' | 'unfinished' | 'open' | 'ended' = 'absent';

  constructor(
    private readonly scanner: Scanner,
    machine: Machine,
    name: string,
  ) {
    this.builder = new ProblemBuilder(name, this.opcodes.names);
    this.values = new ValueReader(scanner, machine, this.builder);
  }

  /** Reads up to a closing brace or the end of the file. */
  read(): Problem {
    const { scanner } = this;
    scanner.skipSeparators();
    while (!scanner.isDone && !scanner.sees('}')) {
      if ([':', '(', '~', 'frequency'].some((text) => this.followsName(text))) this.readBlockHeader();
      else if (!this.readDeclaration()) this.readInstruction();
      scanner.skipSeparators();
    }
    if (this.blockState === 'absent' || this.blockState === 'unfinished') scanner.expected('an instruction');
    this.values.finish();
    const { columns } = this.builder.build();
    return new Problem({
      ...columns,
      edgeTarget: Int32Array.from(this.edgeTargets, (label) => this.blockAt(label)),
      blockFrequency: this.hasFrequencies ? columns.blockFrequency : new Float64Array(0),
      variableNames: this.variables.names,
    });
  }

  private followsName(text: string): boolean {
    return this.scanner.current.kind !== 'symbol' && this.scanner.sees(text, this.scanner.following);
  }

  private blockAt({ key, token }: Label): BlockId {
    return this.blocks.get(key) ?? this.scanner.fail(`there is no block \`${token.text}\``, token);
  }

  private readBlockHeader(): void {
    const { scanner } = this;
    if (this.blockState === 'unfinished') scanner.fail('the block above must end in an instruction');
    const label = readLabel(scanner, "a block's name");
    if (this.blocks.has(label.key)) scanner.fail(`block \`${label.token.text}\` stands twice`, label.token);
    const parameters = this.readValueList();
    const hasFrequency = scanner.accept('frequency');
    this.hasFrequencies ||= hasFrequency;
    this.startBlock(label.key, nameOf(label, this.blocks.size), hasFrequency ? scanner.magnitude('a frequency') : 1);
    for (const value of parameters) this.builder.addParameter(value);
    scanner.expect(':');
  }

  private startBlock(key: string, name: string, frequency: number): void {
    this.blocks.set(key, this.builder.startBlock(frequency, name));
    this.blockState = 'unfinished';
  }

  private continueBlock(): void {
    if (this.blockState === 'ended') this.scanner.fail('an instruction with edges ends its block: start another');
    if (this.blockState === 'absent') this.startBlock('', '', 1);
  }

  private readValueList(): number[] {
    return this.scanner.sees('(') ? this.scanner.parenthesisedList(() => this.values.readValue()) : [];
  }

  private readDeclaration(): boolean {
    const { scanner } = this;
    if (scanner.sees('function') || scanner.sees('machine')) scanner.fail('the function above is not closed by `}`');
    if (scanner.accept('values')) scanner.list(() => this.values.readValue());
    else if (scanner.accept('frame')) this.values.declareFrameObject();
    else if (scanner.accept('opcodes')) scanner.list(() => this.opcodes.declare(scanner.name('an opcode').text));
    else if (scanner.accept('variables')) scanner.list(() => this.variables.declare(scanner.name('a variable').text));
    else if (scanner.accept('constants')) scanner.list(() => this.readConstant());
    else if (scanner.sees('bind')) this.readBinding();
    else return false;
    scanner.endStatement();
    return true;
  }

  private readConstant(): number {
    if (!this.scanner.seesInteger) this.scanner.expected('an integer');
    this.constantCount++;
    return this.builder.addConstant(BigInt(this.scanner.take().text));
  }

  private readBinding(): void {
    const { scanner } = this;
    this.continueBlock();
    this.blockState = 'unfinished';
    scanner.take();
    const variable = this.variables.read(scanner, 'a variable', 0);
    const [offset, size] = scanner.accept('piece') ? scanner.parenthesised(() => this.readPiece()) : [0, 0];
    scanner.expect('=');
    const [kind, target] = this.readBindingTarget();
    this.builder.addBinding(variable, kind, target, offset, size);
  }

  private readPiece(): [offset: number, size: number] {
    const offset = this.scanner.integer('an offset in bits');
    this.scanner.expect(',');
    return [offset, this.scanner.integer('a size in bits')];
  }

  private readBindingTarget(): [BindingKind, number] {
    const { scanner } = this;
    if (scanner.sees('%')) return [BindingKind.Value, this.values.readValue()];
    if (scanner.sees('$')) return [BindingKind.FrameObject, this.values.readFrameObject()];
    if (scanner.seesInteger) return [BindingKind.Constant, this.readConstant()];
    if (scanner.accept('nothing')) return [BindingKind.Nothing, 0];
    if (!scanner.accept('constant')) scanner.expected('a value, a frame object, an integer or `nothing`');
    const index = scanner.parenthesised(() => scanner.integer('an index into `constants`', 0, this.constantCount - 1));
    return [BindingKind.Constant, index];
  }

  private readInstruction(): void {
    const { scanner, builder } = this;
    this.continueBlock();
    if (this.instructionTokens.push(scanner.current) > MOST_INSTRUCTIONS) {
      scanner.fail(`a function has at most ${MOST_INSTRUCTIONS} instructions; split it`);
    }
    const defs = this.readOperands(Role.Def);
    if (defs.length > 0) scanner.expect('=');
    const misplaced = defs.find((def) => def.role === Role.LateUse);
    if (misplaced !== undefined) scanner.fail('a `late` use stands after the opcode', misplaced.token);
    const implied = scanner.current.kind === 'word' ? impliedTrait(scanner.current.text) : InstructionTrait.None;
    const opcode = this.opcodes.read(scanner, 'an opcode');
    const others = this.readOperands(Role.Use);
    const { traits, memoryLimit, clobbers } = this.readAttributes(implied);
    builder.addInstruction(opcode, traits, memoryLimit);
    const operands = traits & InstructionTrait.Copy && defs.length > 0 ? this.pair(defs, others) : defs.concat(others);
    writeOperands(scanner, builder, operands, defaultConstraint(traits));
    for (const register of clobbers) builder.addClobber(register);
    this.blockState = scanner.accept('->') ? 'ended' : 'open';
    if (this.blockState === 'ended') scanner.list(() => this.readEdge());
    scanner.endStatement();
  }

  private readOperands(role: Role): Mention[] {
    const { scanner, values } = this;
    if (!scanner.sees('%') && !scanner.sees('{')) return [];
    const operands = scanner.list(() => (scanner.sees('{') ? values.readGroup() : values.readOperand())).flat();
    for (const operand of operands) operand.role ??= role;
    return operands;
  }

  private pair(defs: Mention[], sources: Mention[]): Mention[] {
    if (defs.length !== sources.length) this.scanner.fail('a copy needs one source for each def', defs[0].token);
    return defs.flatMap((def, index) => [def, sources[index]]);
  }

  private readAttributes(traits: InstructionTrait): Attributes {
    const attributes: Attributes = { traits, memoryLimit: UNLIMITED, clobbers: [] };
    if (this.scanner.accept('[')) {
      this.scanner.list(() => this.readAttribute(attributes));
      this.scanner.expect(']');
    }
    return attributes;
  }

  private readAttribute(attributes: Attributes): void {
    const { scanner } = this;
    if (scanner.accept('clobbers')) {
      scanner.parenthesisedList(() => attributes.clobbers.push(this.values.readRegister()));
    } else if (scanner.accept('memory')) {
      attributes.memoryLimit = scanner.parenthesised(() => scanner.integer('a number of operands'));
    } else {
      const choices = `one of ${[...INSTRUCTION_TRAITS.keys()].join(', ')}, memory(…) and clobbers(…)`;
      attributes.traits |= INSTRUCTION_TRAITS.get(scanner.current.text) ?? scanner.expected(choices);
      scanner.take();
    }
  }

  private readEdge(): void {
    this.edgeTargets.push(readLabel(this.scanner, 'a block'));
    const edge = this.builder.addEdge(NONE, this.readValueList());
    if (!this.scanner.accept(':')) return;
    this.scanner.expect('unsplittable');
    this.builder.forbidSplitting(edge);
  }
}
