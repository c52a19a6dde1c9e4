import { between } from '../between.js';
import {
  type BlockId,
  type ClassId,
  type EdgeId,
  type InstructionId,
  NONE,
  type OperandId,
  type ValueId,
} from '../ids.js';
import type { Machine } from '../machine.js';
import { BindingKind, Constraint, InstructionTrait, Role, UNLIMITED } from '../problem-columns.js';
import type { Problem } from '../problem.js';
import { defaultConstraint, impliedTrait, INSTRUCTION_TRAITS, PLAIN_CONSTRAINTS, ROLES } from './keywords.js';
import { STATEMENTS, SUFFIXES, TEXT_VERSION, TRAIT_OPCODES, VALUE_TRAITS } from './keywords.js';
import { labelsOf, TableSpelling } from './labels.js';
import { printMachine } from './machine-text.js';
import { spell } from './scanner.js';

const ITEMS_ON_A_LINE = 8;

/** Writes valid Problems as `.problem` text that reads back with the same ids. */
export function printProblem(machine: Machine, problems: Problem | readonly Problem[]): string {
  const functions = [problems].flat().map((problem) => new FunctionPrinter(machine, problem).print());
  return `${[`version ${TEXT_VERSION}`, printMachine(machine), ...functions].join('\n\n')}\n`;
}

function keywordsFor(keywords: ReadonlyMap<string, number>, applies: (meaning: number) => boolean): string[] {
  return [...keywords].filter(([, meaning]) => applies(meaning)).map(([keyword]) => keyword);
}

class FunctionPrinter {
  private readonly lines: string[] = [];
  private readonly values: string[];
  private readonly blocks: string[];
  private readonly opcodes: TableSpelling;
  private readonly variables: TableSpelling;
  private readonly inlinesConstants: boolean;
  private nextBinding = 0;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
  ) {
    const { columns } = problem;
    this.values = labelsOf(columns.valueNames, problem.valueCount).map((label) => `%${label}`);
    this.blocks = labelsOf(columns.blockNames, problem.blockCount);
    this.opcodes = new TableSpelling(columns.opcodeNames, columns.instructionOpcode);
    this.variables = new TableSpelling(columns.variableNames, columns.bindingVariable);
    const bound = columns.bindingTarget.filter((_, binding) => columns.bindingKind[binding] === BindingKind.Constant);
    this.inlinesConstants = bound.length === columns.constants.length && bound.every((id, index) => id === index);
  }

  print(): string {
    const { problem, lines } = this;
    const { frameObjectSize, frameObjectAlign, constants } = problem.columns;
    lines.push(`function ${spell(problem.name)} {`);
    frameObjectSize.forEach((size, id) => lines.push(`  frame $${id} size ${size} align ${frameObjectAlign[id]}`));
    this.declare(
      'values',
      between(0, problem.valueCount).map((value) => this.declaration(value)),
    );
    this.declareTable('opcodes', this.opcodes);
    this.declareTable('variables', this.variables);
    if (!this.inlinesConstants) this.declare('constants', constants);
    for (let block = 0; block < problem.blockCount; block++) this.printBlock(block);
    lines.push('}');
    return lines.join('\n');
  }

  private declare(keyword: string, items: readonly string[]): void {
    for (let first = 0; first < items.length; first += ITEMS_ON_A_LINE) {
      this.lines.push(`  ${keyword} ${items.slice(first, first + ITEMS_ON_A_LINE).join(', ')}`);
    }
  }

  private declareTable(keyword: string, table: TableSpelling): void {
    if (table.needsDeclaring)
      this.declare(
        keyword,
        table.names.map((name) => spell(name, ['frequency'])),
      );
  }

  private declaration(value: ValueId): string {
    const { problem, machine } = this;
    const { id, name, size } = machine.classes[problem.classOf(value)];
    const parts = [this.values[value]];
    const isShadowed = machine.registerNamed(name) !== NONE || machine.subsetNamed(name) !== NONE;
    if (id !== 0) parts.push(isShadowed ? `class(${spell(name)})` : spell(name, SUFFIXES));
    if (problem.sizeOf(value) !== size) parts.push(String(problem.sizeOf(value)));
    parts.push(...keywordsFor(VALUE_TRAITS, (trait) => problem.valueIs(value, trait)));
    if (problem.frameObjectOf(value) !== NONE) parts.push(`in($${problem.frameObjectOf(value)})`);
    return parts.join(':');
  }

  private printBlock(block: BlockId): void {
    const { problem, lines } = this;
    const { blockFrequency, bindingInstruction } = problem.columns;
    const parameters = between(0, problem.parameterCount(block)).map((index) => problem.parameterOf(block, index));
    const frequency = blockFrequency.length > 0 ? ` frequency ${blockFrequency[block]}` : '';
    lines.push(`${this.blocks[block]}${this.valueList(parameters)}${frequency}:`);
    for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) {
      while (bindingInstruction[this.nextBinding] === at) lines.push(`  ${this.binding(this.nextBinding++)}`);
      lines.push(`  ${this.instruction(at)}`);
    }
    const edges = between(problem.firstEdge(block), problem.endEdge(block)).map((edge) => this.edge(edge));
    if (edges.length > 0) lines[lines.length - 1] += ` -> ${edges.join(', ')}`;
  }

  private valueList(values: ValueId[]): string {
    return values.length > 0 ? `(${values.map((value) => this.values[value]).join(', ')})` : '';
  }

  private edge(edge: EdgeId): string {
    const { edgeArgumentStart, argumentValue, edgeUnsplittable } = this.problem.columns;
    const values = argumentValue.subarray(edgeArgumentStart[edge], edgeArgumentStart[edge + 1]);
    return (
      this.blocks[this.problem.targetOf(edge)] +
      this.valueList([...values]) +
      (edgeUnsplittable?.[edge] === 1 ? ':unsplittable' : '')
    );
  }

  private binding(binding: number): string {
    const { columns } = this.problem;
    const [offset, size] = [columns.bindingPieceOffset[binding], columns.bindingPieceSize[binding]];
    const piece = offset === 0 && size === 0 ? '' : ` piece(${offset}, ${size})`;
    const variable = this.variables.spell(columns.bindingVariable[binding], ['frequency']);
    const target = this.bindingTarget(columns.bindingKind[binding], columns.bindingTarget[binding]);
    return `bind ${variable}${piece} = ${target}`;
  }

  private bindingTarget(kind: BindingKind, target: number): string {
    switch (kind) {
      case BindingKind.Nothing:
        return 'nothing';
      case BindingKind.Value:
        return this.values[target];
      case BindingKind.FrameObject:
        return `$${target}`;
      case BindingKind.Constant:
        return this.inlinesConstants ? this.problem.columns.constants[target] : `constant(${target})`;
    }
  }

  private instruction(at: InstructionId): string {
    const { problem } = this;
    const traits = problem.columns.instructionTraits[at];
    const operands = between(problem.firstOperand(at), problem.endOperand(at));
    const firstUse = operands.find((operand) => !problem.isDef(operand)) ?? problem.endOperand(at);
    const leads = (operand: OperandId): boolean =>
      traits & InstructionTrait.Copy ? problem.isDef(operand) : operand < firstUse;
    const side = (role: Role): string =>
      operands
        .filter((operand) => leads(operand) === (role === Role.Def))
        .map((operand) => this.operand(operand, role, defaultConstraint(traits)))
        .join(', ');
    const untrue = TRAIT_OPCODES.filter((name) => !problem.instructionIs(at, impliedTrait(name)));
    const opcode = this.opcodes.spell(problem.opcodeOf(at), [...STATEMENTS, ...untrue]);
    const defs = side(Role.Def);
    const attributes = this.attributes(at, traits & ~impliedTrait(opcode)).join(', ');
    return [defs && `${defs} =`, opcode, side(Role.Use), attributes && `[${attributes}]`].filter(Boolean).join(' ');
  }

  private attributes(at: InstructionId, traits: InstructionTrait): string[] {
    const { problem, machine } = this;
    const attributes = keywordsFor(INSTRUCTION_TRAITS, (trait) => (traits & trait) !== 0);
    if (problem.memoryLimitOf(at) !== UNLIMITED) attributes.push(`memory(${problem.memoryLimitOf(at)})`);
    const clobbers = between(0, problem.clobberCount(at)).map(
      (index) => machine.registers[problem.clobberOf(at, index)],
    );
    if (clobbers.length > 0) attributes.push(`clobbers(${clobbers.map(({ name }) => spell(name)).join(', ')})`);
    return attributes;
  }

  private operand(operand: OperandId, usualRole: Role, usualConstraint: Constraint): string {
    const { problem } = this;
    const roles = keywordsFor(ROLES, (role) => role === problem.roleOf(operand) && role !== usualRole);
    const constraints = problem.constraintOf(operand) === usualConstraint ? [] : [this.constraint(operand)];
    const text = [this.values[problem.valueOf(operand)], ...roles, ...constraints, ...this.rarities(operand)].join(':');
    const group = problem.groupOf(operand);
    if (group === NONE) return text;
    const opening = operand === problem.firstMember(group) ? '{' : '';
    const closing = operand + 1 === problem.endMember(group) ? `}:${this.className(problem.classOfGroup(group))}` : '';
    return opening + text + closing;
  }

  private className(classId: ClassId): string {
    return spell(this.machine.classes[classId].name);
  }

  private rarities(operand: OperandId): string[] {
    const { problem, machine } = this;
    const suffixes: string[] = [];
    const subset = problem.extraSubsetOf(operand);
    if (subset !== NONE) suffixes.push(`reg(${spell(machine.subsets[subset].name)})`);
    const part = problem.partOf(machine, operand);
    const rest = problem.isDef(operand) && problem.constraintOf(operand) !== Constraint.Tied ? ', undef' : '';
    if (part !== undefined) suffixes.push(`part(${this.className(part.classId)}, ${part.offset}${rest})`);
    if (problem.edgePositionOf(operand) !== NONE) suffixes.push(`edge(${problem.edgePositionOf(operand)})`);
    return suffixes;
  }

  private constraint(operand: OperandId): string {
    const { problem, machine } = this;
    const detail = problem.detailOf(operand);
    switch (problem.constraintOf(operand)) {
      case Constraint.Fixed:
        return spell(machine.registers[detail].name, SUFFIXES);
      case Constraint.Subset:
        return `reg(${spell(machine.subsets[detail].name)})`;
      case Constraint.Tied:
        return `tied(${detail})`;
      default:
        return keywordsFor(PLAIN_CONSTRAINTS, (constraint) => constraint === problem.constraintOf(operand))[0];
    }
  }
}
