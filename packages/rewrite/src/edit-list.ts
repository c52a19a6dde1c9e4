import { type AllocationColumns, doubled, type Location, newIntegers, type ValueId } from '@placement/contracts';

/** Edits in order. */
export class EditList {
  count = 0;
  /** For each edit: its value, its source and its destination. */
  private cells = newIntegers(3 * 16);

  add(value: ValueId, from: Location, to: Location): void {
    const cell = this.count++ * 3;
    if (cell === this.cells.length) this.cells = doubled(this.cells);
    const { cells } = this;
    cells[cell] = value;
    cells[cell + 1] = from;
    cells[cell + 2] = to;
  }

  append({ cells, count }: EditList): void {
    for (let cell = 0; cell < count * 3; cell += 3) this.add(cells[cell], cells[cell + 1], cells[cell + 2]);
  }

  writeTo({ editValue, editFrom, editTo }: AllocationColumns): void {
    const { cells, count } = this;
    for (let edit = 0; edit < count; edit++) {
      editValue[edit] = cells[edit * 3];
      editFrom[edit] = cells[edit * 3 + 1];
      editTo[edit] = cells[edit * 3 + 2];
    }
  }
}
