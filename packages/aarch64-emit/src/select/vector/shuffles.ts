/** A shuffle is the nearest permutation and then a move for each lane that is still wrong, or else a table look-up. */
import { NONE, type ValueId } from '@placement/contracts';
import { ANY_LANE, type SsaOperand, type StepId, VECTOR_REGISTER } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { whole } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';
import { valueFor } from '../values.js';
import { emitNarrowing, narrowingBy } from './narrowing.js';
import { computed, constantBits, constantRegister, diesHere, registerFor } from './operands.js';
import { type Permutation, permutations } from './permutations.js';

/** Outside a loop, it takes two instructions to load a table's indices. */
const INDEX_COST = 2;
const BEYOND_ANY_TABLE = 255;

interface Plan {
  readonly permutation: Permutation;
  /** Bit 0 says which of the shuffle's operands is its first input, and bit 1 which is its second. */
  readonly inputs: number;
  readonly wrongLanes: readonly number[];
}

export function selectShuffle(selection: Selection, result: ValueId, step: StepId, bits: number): void {
  const { ssa, lowered, block } = selection;
  const { lanes } = ssa.formOf(step);
  const operands = ssa.argumentsOf(step);
  if (bits === 64 && narrowsIntoHighHalf(selection, result, lanes, operands)) return;
  const size = bits / 8;
  const sources = [0, 1].filter((input) => lanes.some((lane) => lane !== ANY_LANE && inputOf(lane, lanes) === input));
  const isInLoop = lowered.frequencies[block] > lowered.frequencies[lowered.preheaders[block]];
  const tableCost = Math.max(sources.length, 1) * (isInLoop ? 1 : 1 + INDEX_COST);
  const spare = operands.map((operand) => diesHere(selection, operand));
  // A look-up also holds a register for its indices, so it must do better than equal.
  const plan = cheapestPlan(lanes, size, sources, spare, tableCost + 1);
  if (plan === undefined) lookUp(selection, result, lanes, size, operands, sources);
  else emitPlan(selection, result, plan, lanes, operands);
}

function inputOf(lane: number, lanes: readonly number[]): number {
  return Number(lane >= lanes.length);
}

/** The two halves of the result, where the instruction that makes the second can also put it in place. */
function narrowsIntoHighHalf(
  selection: Selection,
  result: ValueId,
  [low, high]: readonly number[],
  operands: readonly SsaOperand[],
): boolean {
  if (low + high !== 2 || low % 2 !== 0) return false;
  const step = selection.soleDefinitionOf(operands[high >> 1]);
  const narrowing = step === NONE ? undefined : narrowingBy(selection, step);
  if (narrowing !== undefined) emitNarrowing(selection, result, narrowing, registerFor(selection, operands[low >> 1]));
  return narrowing !== undefined;
}

function cheapestPlan(
  lanes: readonly number[],
  size: number,
  sources: readonly number[],
  spare: readonly boolean[],
  limit: number,
): Plan | undefined {
  const choices = sources.length === 2 ? [0, 3, 2, 1] : [3 * (sources[0] ?? 0)];
  let best: Plan | undefined;
  let least = limit;
  for (const permutation of permutations()) {
    for (const inputs of permutation.inputs === 1 ? choices.slice(0, 2) : choices) {
      // To change an operand that lives on takes a copy.
      let cost = permutation.row === undefined && spare[inputs & 1] ? 0 : 1;
      const wrongLanes: number[] = [];
      for (let lane = 0; lane < lanes.length && cost < least; lane++) {
        if (lanes[lane] === ANY_LANE || gives(permutation, inputs, lane * size, lanes[lane] * size, size)) continue;
        wrongLanes.push(lane);
        cost++;
      }
      if (cost < least) [best, least] = [{ permutation, inputs, wrongLanes }, cost];
    }
    if (least <= 1 && permutation.row !== undefined) break;
  }
  return best;
}

function gives({ bytes }: Permutation, inputs: number, at: number, wanted: number, size: number): boolean {
  if (at + size > bytes.length) return false;
  for (let byte = 0; byte < size; byte++) {
    const from = bytes[at + byte];
    if (((inputs >> (from >> 4)) & 1) * 16 + (from & 15) !== wanted + byte) return false;
  }
  return true;
}

function emitPlan(
  selection: Selection,
  result: ValueId,
  { permutation, inputs, wrongLanes }: Plan,
  lanes: readonly number[],
  operands: readonly SsaOperand[],
): void {
  const { code } = selection;
  const input = (index: number): ValueId => registerFor(selection, operands[index]);
  const next = (remaining: number): ValueId => (remaining === 0 ? result : selection.temporary(VECTOR_REGISTER));
  let value: ValueId;
  if (permutation.row !== undefined) {
    const read = [inputs & 1, inputs >> 1].slice(0, permutation.inputs).map(input);
    code.emit(permutation.row(), (value = next(wrongLanes.length)), ...read, ...permutation.last);
  } else if (wrongLanes.length === 0) return code.copy(result, valueFor(selection, operands[inputs & 1]));
  else value = input(inputs & 1);
  wrongLanes.forEach((lane, index) => {
    const [kept, source] = [value, input(inputOf(lanes[lane], lanes))];
    value = next(wrongLanes.length - 1 - index);
    const from = immediate(lanes[lane] % lanes.length);
    code.emit(rows.INS_LANE(128 / lanes.length), value, kept, immediate(lane), source, from);
  });
}

/** Two tables take an instruction each, which spares them from being neighbours. */
function lookUp(
  selection: Selection,
  result: ValueId,
  lanes: readonly number[],
  size: number,
  operands: readonly SsaOperand[],
  sources: readonly number[],
): void {
  const { ssa, code } = selection;
  const indicesInto = (input: number): ValueId => {
    const indices = Array.from({ length: 16 }, (_, byte) => {
      const lane = lanes[Math.floor(byte / size)];
      const isOwn = lane !== ANY_LANE && inputOf(lane, lanes) === input;
      return BigInt(isOwn ? (lane % lanes.length) * size + (byte % size) : BEYOND_ANY_TABLE);
    });
    return valueFor(selection, constantRegister(ssa, indices, 8));
  };
  const tables = sources.filter((input) => sources.length === 1 || constantBits(ssa, operands[input]) !== 0n);
  const [first, second] = (tables.length > 0 ? tables : [0]).map((input) => [
    registerFor(selection, operands[input]),
    indicesInto(input),
  ]);
  if (tables.length < 2) code.emit(rows.TBL(1, whole(8)), result, ...first);
  else code.emit(rows.TBX(1, whole(8)), result, computed(selection, rows.TBL(1, whole(8)), ...first), ...second);
}
