import type { EdgeId, OperandId, ProblemColumns } from '@placement/contracts';
import { RareColumnsDraft } from '@placement/contracts/internal';
import type { MachineNames } from './machine-names.js';
import { checkMembership, checkPart, refuse, requireInteger } from './request-fields.js';
import type { Membership, PartOfValue } from './request.js';

/** Gathers what few requests have: parts, groups, defs for one edge, and edges that can't be split. */
export class Rarities {
  private gathered: RareColumnsDraft | undefined = undefined;
  private hidden: Set<OperandId> | undefined = undefined;

  constructor(private readonly names: MachineNames) {}

  get draft(): RareColumnsDraft {
    return (this.gathered ??= new RareColumnsDraft());
  }

  /** The Problem's operands that the client doesn't know of. They are their instructions' last. */
  get hiddenOperands(): Set<OperandId> {
    return (this.hidden ??= new Set());
  }

  setPart(operand: OperandId, part: PartOfValue): void {
    checkPart(part);
    this.draft.partClasses.set(operand, this.names.registerClass(part.class));
    this.draft.partOffsets.set(operand, requireCount('offset', part.offset));
  }

  addMember(operand: OperandId, position: number, membership: Membership): void {
    checkMembership(membership);
    const { groups } = this.draft;
    const classId = this.names.registerClass(membership.class);
    const index = requireCount('index', membership.index);
    const latest = groups.at(-1);
    if (index === 0) groups.push({ first: operand, end: operand + 1, classId });
    else if (
      index <= position &&
      latest?.first === operand - index &&
      latest.end === operand &&
      latest.classId === classId
    )
      latest.end++;
    else refuse(`member ${index} of a group must stand right after member ${index - 1}`);
  }

  defineOnEdge(def: OperandId, successor: number): void {
    this.draft.edges.set(def, requireCount('successor', successor));
  }

  forbidSplitting(edge: EdgeId): void {
    this.draft.unsplittable.set(edge, 1);
  }

  addTo(columns: ProblemColumns): ProblemColumns {
    const rare = this.gathered?.build(columns.operandValue.length, columns.edgeTarget.length);
    return rare === undefined ? columns : Object.assign(columns, rare);
  }
}

function requireCount(field: string, number: unknown): number {
  const count = requireInteger(field, number);
  return count < 0 ? refuse(`\`${field}\` must not be negative`) : count;
}
