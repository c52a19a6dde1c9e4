/** The checks of the `checked` profile. A failed one flushes the C streams, says what and where, and aborts. */
import { integer, isLocal, locationAt, symbolAddress } from '@placement/ir';
import type { Binary, Block, BlockId, DataDefinition, FunctionDefinition, Instruction } from '@placement/ir';
import type { Module, Operand, Position, Terminator } from '@placement/ir';
import { Builder } from '../passes/builder.js';
import { Draft } from '../passes/draft.js';
import { leastSigned } from '../passes/legalise/expander.js';
import { branch, renumberBlocks, retarget, withPlainTerminators } from '../passes/terminators.js';

declare const TextEncoder: new () => { encode(text: string): Uint8Array };

const STANDARD_ERROR = 2;

type MessageMaker = (position: Position, fault: string) => Operand;

/** Gives a module that stops on division by zero, on division overflow and on reaching `unreachable`. */
export function addChecks(module: Module): Module {
  const messages: DataDefinition[] = [];
  const symbols = module.symbols.map((symbol) => {
    if (symbol.kind !== 'function') return symbol;
    const addMessage: MessageMaker = (position, fault) => {
      const name = `placement.check.${messages.length}`;
      messages.push(formatNamed(name, `${describePlace(module, symbol, position)}: ${fault}\n`));
      return symbolAddress(name);
    };
    const checked = new Checker(new Draft(module.source, symbol), addMessage).check(symbol);
    return { ...checked, blocks: withPlainTerminators(checked.blocks) };
  });
  return { ...module, symbols: symbols.concat(messages) };
}

function describePlace({ debug }: Module, definition: FunctionDefinition, position: Position): string {
  const location = definition.debug && locationAt(definition.debug, position);
  if (debug === undefined || location === undefined || debug.locations[location].line === 0) {
    return `in function \`${definition.name}\``;
  }
  const { file, line, column } = debug.locations[location];
  return `${debug.files[file]}:${line}${column === 0 ? '' : `:${column}`}`;
}

function formatNamed(name: string, text: string): DataDefinition {
  return {
    kind: 'data',
    name,
    linkage: 'private',
    visibility: 'default',
    preemptible: false,
    position: -1,
    items: [{ kind: 'bytes', bytes: new TextEncoder().encode(`${text.replaceAll('%', '%%')}\0`) }],
    align: 1,
    readOnly: true,
    threadLocal: false,
    section: undefined,
  };
}

/** Each check cuts its block in two, with a block that stops the program between them. */
class Checker {
  private readonly build: Builder;
  private readonly blocks: Block[] = [];
  /** The name and the phis of the block in hand. */
  private head: Pick<Block, 'name' | 'phis'> = { name: '', phis: [] };

  constructor(
    private readonly draft: Draft,
    private readonly addMessage: MessageMaker,
  ) {
    this.build = new Builder(draft);
  }

  check(definition: FunctionDefinition): FunctionDefinition {
    const { draft, blocks } = this;
    const points = draft.blocks.map((block) => this.checkBlock(block));
    const firsts = points.map((own) => own[0].block);
    const lasts = points.map((own) => own[own.length - 1].block);
    for (const { phis, terminator } of draft.blocks) {
      retarget(terminator, firsts);
      for (const phi of phis) renumberBlocks(phi.blocks, lasts);
    }
    const debug = definition.debug && {
      ...definition.debug,
      bindings: definition.debug.bindings.map((binding) => ({ ...binding, ...points[binding.block][binding.index] })),
    };
    return { ...definition, locals: draft.locals, blocks, debug };
  }

  /** Gives where the point before each instruction, and before the terminator, now is. */
  private checkBlock(block: Block): { block: BlockId; index: number }[] {
    const { build } = this;
    const here = () => ({ block: this.blocks.length, index: build.output.length });
    this.head = block;
    const points = [here()];
    for (const instruction of block.instructions) {
      build.position = instruction.position;
      if (isDivision(instruction)) this.checkDivision(instruction);
      build.output.push(instruction);
      points.push(here());
    }
    build.position = block.terminator.position;
    if (block.terminator.kind === 'unreachable') this.stop('reached unreachable code');
    this.endBlock(block.terminator);
    return points;
  }

  private checkDivision({ operator, left, right }: Binary): void {
    const { build } = this;
    this.stopIf(build.compare('eq', right, 0n), 'division by zero');
    if (operator.startsWith('u')) return;
    const isMinusOne = build.compare('eq', right, -1n);
    if (isNever(isMinusOne)) return;
    const isLeast = build.compare('eq', left, leastSigned(build.bitsOf(left)));
    this.stopIf(build.binary('and', isMinusOne, isLeast), 'division overflow');
  }

  private stopIf(condition: Operand, fault: string): void {
    if (isNever(condition)) return;
    const { position } = this.build;
    this.endBlock(branch(condition, this.blocks.length + 1, this.blocks.length + 2, 0, position));
    this.stop(fault);
    this.endBlock({ kind: 'unreachable', position });
  }

  private stop(fault: string): void {
    const { build } = this;
    build.callLibrary('fflush', [integer('ptr', 0)], 'i32');
    build.callLibrary('dprintf', [integer('i32', STANDARD_ERROR), this.addMessage(build.position, fault)], 'i32', true);
    build.callLibrary('abort', [], 'i32');
  }

  private endBlock(terminator: Terminator): void {
    this.blocks.push({ name: this.head.name, phis: this.head.phis, instructions: this.build.output, terminator });
    this.head = { name: '', phis: [] };
    this.build.output = [];
  }
}

function isDivision(instruction: Instruction): instruction is Binary {
  return instruction.kind === 'binary' && /^[su](?:div|rem)$/.test(instruction.operator);
}

function isNever(condition: Operand): boolean {
  return !isLocal(condition) && condition.kind === 'integer' && condition.value === 0n;
}
