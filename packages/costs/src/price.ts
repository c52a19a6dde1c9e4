const INSTRUCTION = 1;
const STACK_ACCESS = 1;
const TRANSFER = INSTRUCTION + STACK_ACCESS;

/** The one cost model: an instruction costs 1, and an access of the stack 1 more, each time that it runs. */
export const Price = Object.freeze({
  /** From one register to another. */
  move: INSTRUCTION,
  /** Repeating a value's def. */
  remat: INSTRUCTION,
  /** An operand that its instruction reads or writes in a slot. */
  stackAccess: STACK_ACCESS,
  /** A spill or a reload. */
  transfer: TRANSFER,
  /** Clearing a register for a while. */
  storeAndReload: 2 * TRANSFER,
  /** Using a callee-saved register, at the entry's frequency: the prologue's store and the epilogue's load. */
  save: 2 * TRANSFER,
});
