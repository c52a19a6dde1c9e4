import { type Allocation, NONE } from '@placement/contracts';
import { Access, Exit, type InstructionSet, Kind, Line, type MachineFunction, Meaning } from '@placement/machine-ir';
import type { Finisher, LayoutRules } from '../finisher.js';
import type { Piece, Pieces } from '../pieces.js';
import { findBareRegion, Wrap } from './bare-region.js';
import { FrameNeeds } from './frame-needs.js';

/** Takes the prologue, which is all of the finisher's lines so far, out of them if it is better made later. */
export function shrinkWrap(
  selected: MachineFunction,
  allocation: Allocation,
  pieces: Pieces,
  order: readonly Piece[],
  set: InstructionSet,
  { lines, layoutRules: rules }: Finisher,
): Wrapping | undefined {
  if (rules === undefined || !rules.mayDelayPrologue || !selected.isOptimised || order.length < 3) return undefined;
  // A mark for indirect calls stays where those land.
  const start = lines.length > 0 && lines[0].opcode.meaning === Meaning.Directive ? 1 : 0;
  let size = 0;
  for (let index = start; index < lines.length; index++) {
    if (writesValueRegister(lines[index], rules)) return undefined;
    size += lines[index].opcode.length;
  }
  if (size === 0) return undefined;
  const wraps = findBareRegion(pieces, order, new FrameNeeds(selected, allocation, pieces, rules.machine, set), size);
  return wraps && new Wrapping(pieces, wraps, lines.splice(start), lines, rules);
}

function writesValueRegister({ opcode, args }: Line, { machine: { registers } }: LayoutRules): boolean {
  if (args.length === 0 || args[0].kind !== Kind.Register || opcode.parameters[0].access < Access.Writes) return false;
  return args[0].id < registers.length && registers[args[0].id].allocatable;
}

/**
 * A function whose prologue is late. What runs with no frame, a bare piece or the prologue before an entered one, has a
 * label of its own: the piece's number plus the count of pieces.
 */
export class Wrapping {
  /** The labels that a prologue follows. */
  readonly prologues: number[] = [];
  /** Whether the call-frame rules so far are those within the frame. */
  private hasFrameRules = false;

  constructor(
    private readonly pieces: Pieces,
    private readonly wraps: Uint8Array,
    private readonly prologue: readonly Line[],
    private readonly lines: Line[],
    private readonly rules: LayoutRules,
  ) {}

  isEntered(piece: Piece): boolean {
    return this.wraps[piece] === Wrap.Entered;
  }

  /** The labels in their order. A second copy follows the bare piece that mostly leads to it, or else all the rest. */
  arrange(order: readonly Piece[]): number[] {
    const { pieces, wraps } = this;
    const waiting = order.filter((piece, index) => {
      if (wraps[piece] !== Wrap.Entered) return wraps[piece] === Wrap.Both;
      return wraps[order[index - 1]] !== Wrap.Bare && this.leadsTo(order[index - 1], piece);
    });
    const floating = waiting.slice();
    const labels: number[] = [];
    const addBare = (first: Piece, next: Piece): void => {
      for (let piece = first; piece !== NONE; piece = this.takeFollower(piece, next, waiting)) {
        labels.push(piece + pieces.count);
      }
    };
    order.forEach((piece, index) => {
      if (wraps[piece] === Wrap.Bare) return addBare(piece, order.at(index + 1) ?? NONE);
      if (wraps[piece] === Wrap.Entered && !floating.includes(piece)) labels.push(piece + pieces.count);
      labels.push(piece);
    });
    for (let piece = waiting.shift(); piece !== undefined; piece = waiting.shift()) addBare(piece, NONE);
    return labels;
  }

  private leadsTo(piece: Piece, next: Piece): boolean {
    const { pieces } = this;
    if (pieces.exitOf(piece) === Exit.Away) return false;
    return (
      pieces.successorOf(piece, 0) === next || (pieces.waysOutOf(piece) > 1 && pieces.successorOf(piece, 1) === next)
    );
  }

  private takeFollower(piece: Piece, next: Piece, waiting: Piece[]): Piece {
    const { pieces } = this;
    if (this.isEntered(piece)) return NONE;
    const canFall = next !== NONE && !waiting.includes(next) && this.leadsTo(piece, next);
    for (let way = 0; way < pieces.waysOutOf(piece); way++) {
      const index = waiting.indexOf(pieces.successorOf(piece, way));
      if (index !== NONE && (!canFall || pieces.shareOf(piece, way) > 0.5)) return waiting.splice(index, 1)[0];
    }
    return NONE;
  }

  /** Call-frame rules go by address, so they must change wherever code of the other kind follows. */
  appendRulesFor(isBare: boolean): void {
    if (isBare && this.hasFrameRules) this.lines.push(this.rules.callFrame.recalled());
    else if (!isBare && !this.hasFrameRules) this.appendCopy(true);
    this.hasFrameRules = !isBare;
  }

  appendPrologue(label: number): void {
    this.prologues.push(label);
    this.appendCopy(false);
    this.hasFrameRules = true;
  }

  private appendCopy(isJustRules: boolean): void {
    this.lines.push(this.rules.callFrame.remembered());
    for (const { opcode, args } of this.prologue) {
      if (!isJustRules || opcode.length === 0) this.lines.push(new Line(opcode, args));
    }
  }
}
