import { BindingKind, type ProblemBuilder, type ValueId } from '@placement/contracts';
import { type Instruction, isRegisterOperand } from '../mir/instruction.js';
import type { ModuleText } from '../mir/module-text.js';

/** Where a `DBG_VALUE` or a `DBG_VALUE_LIST` has its variable; the expression follows. */
export function variablePosition({ opcode }: Instruction): number {
  return opcode === 'DBG_VALUE' ? 2 : 0;
}

export function isDebugValue({ opcode }: Instruction): boolean {
  return opcode === 'DBG_VALUE' || opcode === 'DBG_VALUE_LIST';
}

/** Makes a binding of each debug value. One that names no virtual register only ends the variable's earlier binding. */
export class Bindings {
  readonly instructions: Instruction[] = [];
  private readonly variables = new Map<string, number>();

  constructor(
    private readonly builder: ProblemBuilder,
    private readonly module: ModuleText,
    private readonly virtualValues: ReadonlyMap<number, ValueId>,
  ) {}

  add(instruction: Instruction): void {
    if (!isDebugValue(instruction)) return;
    const { operands, notes } = instruction;
    const [name, expression] = operands.slice(variablePosition(instruction)).filter((one) => typeof one === 'string');
    const location = notes.find((note) => note.startsWith('debug-location '))?.slice('debug-location '.length) ?? '';
    const key = `${name} ${this.module.inlinedAt(location)}`;
    const variable = this.variables.get(key) ?? this.variables.size;
    this.variables.set(key, variable);
    this.builder.nameVariable(variable, this.module.variableName(name));
    const [, offset = '0', size = '0'] = /DW_OP_LLVM_fragment, (\d+), (\d+)/.exec(expression) ?? [];
    const registers = operands.filter(isRegisterOperand);
    const value = registers.length === 1 ? this.virtualValues.get(registers[0].virtual) : undefined;
    const kind = value === undefined ? BindingKind.Nothing : BindingKind.Value;
    this.builder.addBinding(variable, kind, value ?? 0, Number(offset), Number(size));
    this.instructions.push(instruction);
  }
}
