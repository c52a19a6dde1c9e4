import { Constraint, doubled, newIntegers, type OperandId, type ProblemColumns, Role } from '@placement/contracts';
import { type RegisterId, ValueTrait } from '@placement/contracts';
import type { MachineNames } from './machine-names.js';
import { meet, type RegisterConstraint } from './meet.js';
import type { Rarities } from './rarities.js';
import { checkConstraint, checkOperand, refuse, requireInteger } from './request-fields.js';
import type { ConstraintFields, Operand } from './request.js';
import type { ValueTable } from './value-table.js';

type OperandColumns = Pick<ProblemColumns, 'operandValue' | 'operandRole' | 'operandConstraint' | 'operandDetail'>;

/** Writes the columns of the client's operands, an instruction at a time. */
export class OperandReader<Value> {
  count = 0;
  private values: Int32Array;
  private roles: Int32Array;
  private constraints: Int32Array;
  private details: Int32Array;
  /** The instruction's first operand. */
  private first: OperandId = 0;
  /** What the instruction's tied defs ask for beside their ties. It falls on their uses, which may be still to come. */
  private readonly inherited: { readonly def: OperandId; readonly wanted: RegisterConstraint }[] = [];

  constructor(
    private readonly names: MachineNames,
    private readonly table: ValueTable<Value>,
    private readonly rarities: Rarities,
    expectedCount: number,
  ) {
    this.values = newIntegers(expectedCount);
    this.roles = newIntegers(expectedCount);
    this.constraints = newIntegers(expectedCount);
    this.details = newIntegers(expectedCount);
  }

  read(operands: readonly Operand<Value>[], usual: Constraint): void {
    const first = (this.first = this.count);
    const length = operands.length;
    this.count += length;
    while (this.count > this.values.length) this.grow();
    for (let position = 0; position < length; position++) {
      const operand = operands[position];
      checkOperand(operand);
      const { constraint, group } = operand;
      this.values[first + position] = this.table.idOf(operand.value);
      this.roles[first + position] = roleNamed(operand.role);
      if (constraint === undefined || constraint === null) this.constraints[first + position] = usual;
      else if (typeof constraint === 'string') this.constraints[first + position] = constraintNamed(constraint);
      else this.readFields(first + position, constraint);
      if (group !== undefined) this.rarities.addMember(first + position, position, group);
    }
    if (this.inherited.length > 0) this.narrowTiedUses();
  }

  toColumns(): OperandColumns {
    return {
      operandValue: this.values.subarray(0, this.count),
      operandRole: this.roles.subarray(0, this.count),
      operandConstraint: this.constraints.subarray(0, this.count),
      operandDetail: this.details.subarray(0, this.count),
    };
  }

  private readFields(operand: OperandId, fields: ConstraintFields): void {
    const isRare = checkConstraint(fields);
    const { fixed, subset } = fields;
    const tied = isRare ? this.readRareFields(operand, fields) : fields.tied;
    if (tied !== undefined) {
      this.set(operand, Constraint.Tied, requireInteger('tied', tied));
      if (fixed !== undefined) this.inherited.push({ def: operand, wanted: this.fixedTo(fixed) });
      if (subset !== undefined) this.inherited.push({ def: operand, wanted: this.heldTo(subset) });
    } else if (fixed !== undefined) {
      this.fix(operand, this.names.register('`fixed`', fixed));
      if (subset !== undefined) this.narrow(operand, this.heldTo(subset), 'an operand');
    } else if (subset !== undefined) {
      this.set(operand, Constraint.Subset, this.names.subset(subset));
    } else if (!isRare) {
      refuse('a constraint that is an object needs a field, such as `fixed`, `subset` or `tied`');
    }
  }

  /** Gives the position that the operand is tied to, if any. */
  private readRareFields(operand: OperandId, fields: ConstraintFields): number | undefined {
    const { tied, where, part, keepsRest, successor, stackArgument } = fields;
    const role: Role = this.roles[operand];
    const places = [where, stackArgument, fields.fixed ?? fields.subset ?? tied].filter((entry) => entry !== undefined);
    if (places.length > 1) refuse('`where` and `stackArgument` go with no other field that says where an operand is');
    if (where !== undefined) this.constraints[operand] = constraintNamed(where);
    if (successor !== undefined) this.rarities.defineOnEdge(operand, successor);
    if (stackArgument !== undefined) {
      if (role !== Role.Def || part !== undefined) refuse('`stackArgument` is for a `def` of a whole value');
      this.constraints[operand] = Constraint.Stack;
      this.table.stackArguments.add(this.values[operand], stackArgument);
    }
    if (keepsRest !== undefined && (part === undefined || role < Role.Def))
      refuse('`keepsRest` is for a def of a part');
    if (part === undefined) return tied;
    this.rarities.setPart(operand, part);
    if (role < Role.Def) return tied;
    if (keepsRest !== false) return tied ?? this.addUseOfRest(operand);
    return tied === undefined ? undefined : refuse('a `tied` def of a part keeps the rest of its use');
  }

  /** A def that keeps the rest of its value is tied to a use of it, which follows the client's own operands. */
  private addUseOfRest(def: OperandId): number {
    if (this.roles[def] !== Role.Def) refuse('an `earlyDef` of a part cannot keep the rest: say `keepsRest: false`');
    const use = this.count++;
    if (use === this.values.length) this.grow();
    this.values[use] = this.values[def];
    this.roles[use] = Role.Use;
    this.constraints[use] = this.constraints[def];
    this.rarities.hiddenOperands.add(use);
    return use - this.first;
  }

  /** A value that is fixed to a reserved register only names it. */
  private fix(operand: OperandId, register: RegisterId): void {
    this.set(operand, Constraint.Fixed, register);
    if (!this.names.machine.registers[register].allocatable)
      this.table.addTrait(this.values[operand], ValueTrait.Pinned);
  }

  /** A tie to anything but a use is left for `validateProblem`, which refuses it. */
  private narrowTiedUses(): void {
    const { first } = this;
    for (const { def, wanted } of this.inherited.splice(0)) {
      const use = first + this.details[def];
      const isUse = use >= first && use < this.count && this.roles[use] === Role.Use;
      if (isUse) this.narrow(use, wanted, 'a `tied` def and its use');
    }
  }

  private narrow(operand: OperandId, wanted: RegisterConstraint, who: string): void {
    const constraint: Constraint = this.constraints[operand];
    if (constraint === Constraint.Register || constraint === Constraint.Any) {
      this.set(operand, wanted.constraint, wanted.detail);
    } else if (constraint === Constraint.Fixed || constraint === Constraint.Subset) {
      const both = meet(this.names.machine, { constraint, detail: this.details[operand] }, wanted, who);
      if (both === undefined) this.rarities.draft.subsets.set(operand, wanted.detail);
      else this.set(operand, both.constraint, both.detail);
    }
  }

  private fixedTo(name: string): RegisterConstraint {
    return { constraint: Constraint.Fixed, detail: this.names.register('`fixed`', name) };
  }

  private heldTo(name: string): RegisterConstraint {
    return { constraint: Constraint.Subset, detail: this.names.subset(name) };
  }

  private set(operand: OperandId, constraint: Constraint, detail: number): void {
    this.constraints[operand] = constraint;
    this.details[operand] = detail;
  }

  private grow(): void {
    this.values = doubled(this.values);
    this.roles = doubled(this.roles);
    this.constraints = doubled(this.constraints);
    this.details = doubled(this.details);
  }
}

function roleNamed(name: Operand<unknown>['role']): Role {
  switch (name) {
    case 'use':
      return Role.Use;
    case 'def':
      return Role.Def;
    case 'lateUse':
      return Role.LateUse;
    case 'earlyDef':
      return Role.EarlyDef;
    default:
      return refuse(`\`${String(name)}\` is no role: an operand's \`role\` is use, lateUse, def or earlyDef`);
  }
}

function constraintNamed(name: string): Constraint {
  switch (name) {
    case 'reg':
      return Constraint.Register;
    case 'any':
      return Constraint.Any;
    case 'stack':
      return Constraint.Stack;
    case 'state':
      return Constraint.State;
    default:
      return refuse(`\`${name}\` is no constraint: those with a name are reg, any, stack and state`);
  }
}
