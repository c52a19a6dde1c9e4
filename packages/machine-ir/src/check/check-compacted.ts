/**
 * Holds a function whose tails are merged and whose loops are aligned to the one that has been checked. From each label,
 * both must run the same instructions in the same order, whatever jumps and padding lie between them.
 */
import { newIntegers, NONE } from '@placement/contracts';
import { ALIGN } from '../align.js';
import { areSame, Kind } from '../argument.js';
import type { FinishedFunction } from '../finished-function.js';
import type { Line } from '../line.js';
import { LABEL, Meaning } from '../opcode.js';
import { checkFrameRules } from './frame-rules.js';
import { type CheckSubject, FinishedCodeError, quote } from './subject.js';

/** `stops` is what `checkFinished` gave for the subject. */
export function checkCompacted(subject: CheckSubject, stops: readonly number[], compacted: FinishedFunction): void {
  const { finished } = subject;
  const after = { ...subject, finished: compacted };
  const { frame, jumpTables, landings, handlers } = compacted;
  const hasSameTables = jumpTables === finished.jumpTables && landings === finished.landings;
  if (frame !== finished.frame || handlers !== finished.handlers || !hasSameTables) {
    throw new FinishedCodeError(after, undefined, 'its frame or one of its tables has changed');
  }
  new Comparison(after, finished.lines).run(stops);
  if (finished.latePrologues.length > 0) checkFrameRules(after);
}

/** As a cursor: control does not get here. */
const NOWHERE = -2;

class Comparison {
  private readonly lines: readonly Line[];
  /** By label: one more than the first line after it that is no label. */
  private readonly places: Int32Array;

  constructor(
    private readonly subject: CheckSubject,
    private readonly expected: readonly Line[],
  ) {
    const { problem } = subject.selected;
    const lines = (this.lines = subject.finished.lines);
    const places = (this.places = newIntegers(2 * (problem.blockCount + problem.edgeCount) + expected.length));
    for (let at = lines.length - 1, place = lines.length; at >= 0; at--) {
      if (lines[at].opcode !== LABEL) place = at;
      else if (places[lines[at].args[0].id] === 0) places[lines[at].args[0].id] = place + 1;
      else throw this.fault(at, 'the label stands twice, or has no number that a label may have');
    }
  }

  run(stops: readonly number[]): void {
    const { expected, lines } = this;
    let cursor = 0;
    let stopCount = 0;
    let stop = stops.length > 0 ? stops[0] : expected.length;
    for (let at = 0; at < expected.length; at++) {
      const line = expected[at];
      const isThere = cursor >= 0 && cursor < lines.length && lines[cursor] === line;
      if (isThere && at < stop && line.opcode.meaning !== Meaning.Jump && line.opcode !== LABEL) {
        cursor++;
        continue;
      }
      const isGlued = line.isAttached || (line.origin !== NONE && at > 0 && line.origin === expected[at - 1].origin);
      if (at >= stop && !isGlued) {
        stop = ++stopCount < stops.length ? stops[stopCount] : expected.length;
        cursor = NOWHERE;
      }
      if (line.opcode === LABEL || isJoiningJump(expected, at)) {
        const place = this.placeOf(line.args[line.args.length - 1].id, cursor);
        if (cursor !== NOWHERE) this.requireArrival(cursor, place);
        cursor = line.opcode === LABEL ? place : NOWHERE;
      } else if (cursor !== NOWHERE) {
        // Nothing may stand between a label and its mark either.
        const isFixed = isGlued || (at > 0 && expected[at - 1].opcode === LABEL);
        cursor = this.follow(line, isFixed ? cursor : this.onwards(cursor));
      }
    }
    if (cursor !== NOWHERE && stopCount === stops.length) this.requireArrival(cursor, lines.length);
  }

  /** Gives where control goes on from, once the line at the cursor has done the work of the expected one. */
  private follow(line: Line, cursor: number): number {
    const { opcode, args } = line;
    const actual = this.lines.at(cursor);
    const isBranch = opcode.meaning === Meaning.Branch;
    const isInverted = isBranch && actual?.opcode.formOf === opcode.formOf.opposite?.();
    let isSame = actual?.args.length === args.length && (isInverted || actual.opcode.formOf === opcode.formOf);
    for (let index = args.length - (isBranch ? 2 : 1); isSame && actual !== undefined && index >= 0; index--) {
      isSame = areSame(args[index], actual.args[index]);
    }
    if (!isSame || actual === undefined) throw this.fault(cursor, `it should be ${quote(this.subject, line)}`);
    if (opcode.meaning === Meaning.Assembly && actual !== line) throw this.fault(cursor, 'assembly may not be merged');
    if (!isBranch) return opcode.meaning === Meaning.Jump ? NOWHERE : cursor + 1;
    const wanted = this.placeOf(args[args.length - 1].id, cursor);
    const taken = this.placeOf(actual.args[args.length - 1].id, cursor);
    if (isInverted) this.requireArrival(cursor + 1, wanted);
    else if (taken !== wanted) throw this.fault(cursor, `it should lead where ${quote(this.subject, line)} does`);
    return isInverted ? taken : cursor + 1;
  }

  private requireArrival(cursor: number, place: number): void {
    if (cursor === place || this.onwards(cursor) === place) return;
    throw this.fault(cursor, `control should go on to line ${place}`);
  }

  /** The next line that control runs, but for padding and one jump. */
  private onwards(cursor: number): number {
    const { lines } = this;
    if (cursor < lines.length && isJoiningJump(lines, cursor)) return this.placeOf(lines[cursor].args[0].id, cursor);
    let at = cursor < lines.length && lines[cursor].opcode === ALIGN ? cursor + 1 : cursor;
    while (at < lines.length && lines[at].opcode === LABEL) at++;
    return at;
  }

  private placeOf(label: number, cursor: number): number {
    if (this.places[label] > 0) return this.places[label] - 1;
    throw this.fault(Math.max(cursor, 0), `the label ${label} is missing`);
  }

  private fault(line: number, reason: string): FinishedCodeError {
    return new FinishedCodeError(this.subject, line, reason);
  }
}

/** A jump that starts a block counts as an instruction, or an empty loop would pass for any code. */
function isJoiningJump(lines: readonly Line[], at: number): boolean {
  const { opcode, args } = lines[at];
  if (opcode.meaning !== Meaning.Jump || args[0].kind !== Kind.Label) return false;
  return at > 0 && lines[at - 1].opcode !== LABEL;
}
