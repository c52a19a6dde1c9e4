/**
 * Gives each local that holds a source variable a cell in the frame. Each def stores to the cell and each use loads
 * from it, so the variable has one home however often it is assigned, is there even if nothing reads it, and can be
 * changed by a debugger.
 *
 *     %total = add %total, 1      ==>      %old = load %cell;  %total = add %old, 1;  store %cell, %total
 */
import { bytesOf, forEachResult, isLocal, replaceOperands } from '@placement/ir';
import type { Block, DebugBinding, DebugHome, FunctionDefinition, Instruction, LocalId } from '@placement/ir';
import type { Module, Operand } from '@placement/ir';
import { Builder } from '../passes/builder.js';
import { Draft } from '../passes/draft.js';
import { withPlainTerminators } from '../passes/terminators.js';
import { frameAddressesOf } from './frame-addresses.js';

/** No source line has it, so no breakpoint comes before the code that does. */
const NO_POSITION = -1;

export function keepVariablesInMemory(module: Module): Module {
  const symbols = module.symbols.map((symbol) =>
    symbol.kind === 'function' ? new Cells(new Draft(module.source, symbol), symbol).rewrite() : symbol,
  );
  return { ...module, symbols };
}

class Cells {
  private readonly build: Builder;
  private readonly frameAddresses: ReadonlySet<LocalId>;
  private readonly cells = new Map<LocalId, LocalId>();
  private readonly reserves: Instruction[] = [];

  constructor(
    private readonly draft: Draft,
    private readonly definition: FunctionDefinition,
  ) {
    this.build = new Builder(draft);
    this.frameAddresses = frameAddressesOf(definition);
  }

  rewrite(): FunctionDefinition {
    const { draft, definition } = this;
    if (definition.debug === undefined) return definition;
    const homes = definition.debug.homes.map((home) => ({ ...home, place: this.inCell(home.place) }));
    const bindings = definition.debug.bindings.map((binding) =>
      binding.place.kind === 'nothing' ? binding : { ...binding, place: this.inCell(binding.place) },
    );
    if (this.cells.size === 0) return definition;

    const indices = draft.blocks.map((block, id) => this.rewriteBlock(block, id === 0));
    for (const block of draft.blocks) this.loadPhiInputs(block);
    const moved = bindings.map((binding): DebugBinding => ({
      ...binding,
      index: indices[binding.block][binding.index],
    }));
    const debug = { ...definition.debug, homes, bindings: moved };
    return { ...definition, locals: draft.locals, blocks: withPlainTerminators(draft.blocks), debug };
  }

  private inCell(place: DebugHome['place']): DebugHome['place'] {
    const local = place.kind === 'value' ? place.value : place.address;
    if (!isLocal(local) || (place.kind === 'value' ? place.addend !== 0 : this.frameAddresses.has(local))) return place;
    // A collector finds a reference in a value's slot, but not in a frame object.
    if (this.draft.typeOf(local) === 'ref') return place;
    return {
      kind: 'memory',
      address: this.cellOf(local),
      offsets: place.kind === 'value' ? [0] : [0, ...place.offsets],
    };
  }

  private cellOf(local: LocalId): LocalId {
    const known = this.cells.get(local);
    if (known !== undefined) return known;
    const result = this.draft.addLocal('ptr');
    const size = Math.ceil(bytesOf(this.draft.typeOf(local)) / 8) * 8;
    this.reserves.push({ kind: 'reserve', result, size, align: 8, position: NO_POSITION });
    this.cells.set(local, result);
    return result;
  }

  /** Gives the new index of the point before each instruction, and before the terminator. */
  private rewriteBlock(block: Block, isEntry: boolean): number[] {
    const { build } = this;
    build.output = isEntry ? this.reserves : [];
    build.position = NO_POSITION;
    for (const local of isEntry ? this.draft.parameters : block.phis.map(({ result }) => result)) this.store(local);
    const indices = [build.output.length];
    // Nothing may come between such a call and its return.
    const last = block.instructions.at(-1);
    const leaving = last?.kind === 'call' && last.mustTail ? last : undefined;
    const load = (operand: Operand): Operand => this.load(operand);
    const store = (local: LocalId): void => this.store(local);
    for (const instruction of block.instructions) {
      build.position = instruction.position;
      replaceOperands(instruction, instruction === leaving ? (operand) => this.loadForTailCall(operand) : load);
      build.output.push(instruction);
      if (instruction !== leaving) forEachResult(instruction, store);
      indices.push(build.output.length);
    }
    build.position = block.terminator.position;
    if (leaving === undefined) replaceOperands(block.terminator, load);
    block.instructions = build.output;
    return indices;
  }

  private loadPhiInputs({ phis }: Block): void {
    const { build } = this;
    for (const { blocks, values } of phis) {
      blocks.forEach((source, index) => {
        build.output = this.draft.blocks[source].instructions;
        build.position = this.draft.blocks[source].terminator.position;
        values[index] = this.load(values[index]);
      });
    }
  }

  private load(operand: Operand): Operand {
    const cell = isLocal(operand) ? this.cells.get(operand) : undefined;
    return cell === undefined ? operand : this.build.load(this.draft.typeOf(operand), cell, 'plain');
  }

  /** The selector must see that the function hands on its own result address. */
  private loadForTailCall(operand: Operand): Operand {
    const { parameters, signature, locals } = this.definition;
    const index = signature.parameters.findIndex(({ passing }) => passing.kind === 'resultAddress');
    return index >= 0 && operand === parameters[index] && !locals[operand].mutable ? operand : this.load(operand);
  }

  private store(local: LocalId): void {
    const cell = this.cells.get(local);
    if (cell !== undefined) this.build.store(cell, local, 'plain');
  }
}
