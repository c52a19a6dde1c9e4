/** The columns that most Problems lack: their schema, and how a builder gathers them. */
import { boundsFault, type Fault, INT32_END, lengthFault, toIntegers } from './columns.js';
import { type ClassId, type EdgeId, NONE, type OperandId } from './ids.js';
import { optionalColumn, type ShapeOf } from './schema-check.js';

/** The columns that a Problem has only if it uses parts, groups, further subsets or special edges. */
export type RareColumns = {
  /** The class of the part of its value that the operand reads or writes, or `NONE`; and the byte where that starts. */
  operandPartClass?: Int32Array;
  operandPartOffset?: Int32Array;
  /** A subset that the operand's register must be in as well, or `NONE`. */
  operandSubset?: Int32Array;
  /** For a terminator's def: the position among its edges of the only one on which it is defined. Else `NONE`. */
  operandEdge?: Int32Array;
  /** Sorted runs of operands. Each fills one register of the group's class, from its lowest byte. */
  groupFirstOperand?: Int32Array;
  groupEndOperand?: Int32Array;
  groupClass?: Int32Array;
  /** 1 where no block can be put on the edge. */
  edgeUnsplittable?: Int32Array;
};

export const rareColumns = {
  operandPartClass: optionalColumn,
  operandPartOffset: optionalColumn,
  operandSubset: optionalColumn,
  operandEdge: optionalColumn,
  groupFirstOperand: optionalColumn,
  groupEndOperand: optionalColumn,
  groupClass: optionalColumn,
  edgeUnsplittable: optionalColumn,
} satisfies ShapeOf<RareColumns>;

export function rareShapeFault(data: RareColumns, operands: number, edges: number): Fault {
  const { operandPartClass, operandPartOffset, groupFirstOperand, groupEndOperand, groupClass } = data;
  const hasParts = (operandPartClass ?? operandPartOffset) !== undefined;
  const groups = (groupClass ?? groupFirstOperand ?? groupEndOperand)?.length;
  const fault = (name: keyof RareColumns, length: number | undefined, least: number, end = INT32_END): Fault => {
    if (length === undefined) return undefined;
    const column = data[name] ?? new Int32Array(0);
    return lengthFault(name, column, length) ?? boundsFault(name, column, least, end);
  };
  return (
    fault('operandPartClass', hasParts ? operands : undefined, NONE) ??
    fault('operandPartOffset', hasParts ? operands : undefined, 0) ??
    fault('operandSubset', data.operandSubset && operands, NONE) ??
    fault('operandEdge', data.operandEdge && operands, NONE) ??
    fault('groupFirstOperand', groups, 0, operands) ??
    fault('groupEndOperand', groups, 1, operands + 1) ??
    fault('groupClass', groups, 0) ??
    fault('edgeUnsplittable', data.edgeUnsplittable && edges, 0, 2) ??
    (groupFirstOperand && groupEndOperand && groupOrderFault(groupFirstOperand, groupEndOperand))
  );
}

function groupOrderFault(firsts: Int32Array, ends: Int32Array): Fault {
  const group = firsts.findIndex((first, group) => first >= ends[group] || (group > 0 && first < ends[group - 1]));
  return group === NONE ? undefined : `group ${group} must have operands, and they must follow the last group's`;
}

export function hasRareColumns(data: RareColumns): boolean {
  const found =
    data.operandPartClass ??
    data.operandPartOffset ??
    data.operandSubset ??
    data.operandEdge ??
    data.groupFirstOperand ??
    data.groupEndOperand ??
    data.groupClass ??
    data.edgeUnsplittable;
  return found !== undefined;
}

export function rareColumnsOf(data: RareColumns): RareColumns {
  const { operandPartClass, operandPartOffset, operandSubset, operandEdge, edgeUnsplittable } = data;
  const { groupFirstOperand, groupEndOperand, groupClass } = data;
  const groups = { groupFirstOperand, groupEndOperand, groupClass };
  return { operandPartClass, operandPartOffset, operandSubset, operandEdge, ...groups, edgeUnsplittable };
}

export class RareColumnsDraft {
  readonly partClasses = new Map<OperandId, ClassId>();
  readonly partOffsets = new Map<OperandId, number>();
  readonly subsets = new Map<OperandId, number>();
  readonly edges = new Map<OperandId, number>();
  readonly groups: { first: OperandId; end: OperandId; classId: ClassId }[] = [];
  readonly unsplittable = new Map<EdgeId, number>();

  /** Only the columns that say something. */
  build(operands: number, edges: number): RareColumns {
    const columns: RareColumns = {};
    const add = (name: keyof RareColumns, entries: Map<number, number>, length: number, otherwise: number): void => {
      if (entries.size > 0) columns[name] = toIntegers(Array.from({ length }, (_, id) => entries.get(id) ?? otherwise));
    };
    add('operandPartClass', this.partClasses, operands, NONE);
    add('operandPartOffset', this.partOffsets, operands, 0);
    add('operandSubset', this.subsets, operands, NONE);
    add('operandEdge', this.edges, operands, NONE);
    add('edgeUnsplittable', this.unsplittable, edges, 0);
    if (this.groups.length === 0) return columns;
    const groups = [...this.groups].sort((a, b) => a.first - b.first);
    columns.groupFirstOperand = toIntegers(groups.map(({ first }) => first));
    columns.groupEndOperand = toIntegers(groups.map(({ end }) => end));
    columns.groupClass = toIntegers(groups.map(({ classId }) => classId));
    return columns;
  }
}
