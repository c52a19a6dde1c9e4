/** A function's lines of assembly. It joins accesses with their neighbours, reaches far offsets and relaxes far branches. */
import { newIntegers } from '@placement/contracts';
import type { Argument } from '../code.js';
import { isAccessOffset, isArithmeticImmediate, moveWide } from '../immediates.js';

/** In instructions, either way. */
const TEST_BRANCH_REACH = 2 ** 13 - 1;
const BRANCH_REACH = 2 ** 18 - 1;

export interface PrintedAccess {
  readonly line: number;
  readonly mnemonic: string;
  readonly data: string;
  readonly base: string;
  readonly offset: number;
  readonly size: number;
  isPaired: boolean;
}

interface PrintedBranch {
  readonly line: number;
  readonly label: string;
  /** The mnemonic of the branch that is taken in the other case. */
  readonly opposite: string;
  readonly tested: string;
}

export class Listing {
  private readonly lines: string[] = [];
  private readonly labels: { readonly label: string; readonly end: number }[] = [];
  private readonly branches: PrintedBranch[] = [];
  private pairable: PrintedAccess | undefined = undefined;
  private straightFrom = 0;

  /** A debug build joins nothing, since a debugger may stop between two statements. */
  constructor(private readonly mayJoin = true) {}

  get lineCount(): number {
    return this.lines.length;
  }

  /** One instruction or directive. */
  add(text: string): void {
    this.lines.push(`\t${text}`);
  }

  label(label: string): void {
    this.labels.push({ label, end: this.lines.push(`${label}:`) });
    this.endStraightRun();
  }

  branch(mnemonic: string, opposite: string, tested: string, label: string): void {
    this.branches.push({ line: this.lines.length, label, opposite, tested });
    this.add(`${mnemonic} ${tested}${label}`);
    this.endStraightRun();
  }

  /** Leaves the flags alone, and may overwrite x16. */
  addOffset(target: string, base: string, offset: number): void {
    const mnemonic = offset < 0 ? 'sub' : 'add';
    const magnitude = Math.abs(offset);
    const low = magnitude % 0x1000;
    if (offset === 0) {
      if (target !== base) this.add(`mov ${target}, ${base}`);
    } else if (isArithmeticImmediate(magnitude)) {
      this.add(`${mnemonic} ${target}, ${base}, #${magnitude}`);
    } else if (isArithmeticImmediate(magnitude - low) && target !== 'sp') {
      this.add(`${mnemonic} ${target}, ${base}, #${magnitude - low}`);
      this.add(`${mnemonic} ${target}, ${target}, #${low}`);
    } else {
      this.loadScratch(magnitude);
      this.add(`${mnemonic} ${target}, ${base}, x16`);
    }
  }

  private loadScratch(value: number): void {
    for (const [move, ...operands] of moveWide('x16', BigInt(value), 64)) {
      this.add(`${move} ${operands.filter(isText).join(', ')}`);
    }
  }

  /** A load or a store at any offset from a register. Gives it back if it is a line of its own. */
  access(
    mnemonic: string,
    data: string,
    base: string,
    offset: number,
    size: number,
    mayPair: boolean,
  ): PrintedAccess | undefined {
    if (!isAccessOffset(offset, size)) {
      const low = offset - Math.floor(offset / 0x1000) * 0x1000;
      const kept = isAccessOffset(low, size) ? low : 0;
      this.addOffset('x16', base, offset - kept);
      this.add(`${mnemonic} ${data}, ${bracket('x16', kept)}`);
      return undefined;
    }
    const access = { line: this.lines.length, mnemonic, data, base, offset, size, isPaired: false };
    if (mayPair && this.pairable !== undefined && canPair(this.pairable, access)) {
      this.pair(this.pairable, access);
      return undefined;
    }
    this.pairable = mayPair && this.mayJoin ? access : undefined;
    this.add(`${mnemonic} ${data}, ${bracket(base, offset)}`);
    return access;
  }

  /** Has an earlier access add to its base, if it can. No line since may have named that register. */
  stepBase(access: PrintedAccess, amount: number): boolean {
    const { line, mnemonic, data, base, offset } = access;
    if (!this.mayJoin || line < this.straightFrom || access.isPaired || carriesBase(access)) return false;
    if (offset !== 0 && offset !== amount) return false;
    this.lines[line] = `\t${mnemonic} ${data}, ${offset === 0 ? `[${base}], #${amount}` : `${bracket(base, amount)}!`}`;
    this.pairable = undefined;
    return true;
  }

  /** Says that control may leave or arrive here, or that registers change unnamed. */
  endStraightRun(): void {
    this.straightFrom = this.lines.length;
  }

  private pair(first: PrintedAccess, second: PrintedAccess): void {
    const [low, high] = first.offset < second.offset ? [first, second] : [second, first];
    this.lines[first.line] =
      `\t${low.mnemonic.replace('r', 'p')} ${low.data}, ${high.data}, ${bracket(low.base, low.offset)}`;
    first.isPaired = true;
    this.pairable = undefined;
  }

  /** Gives the lines, in which a branch that might not reach its label skips over a jump that does. */
  finish(): string[] {
    const { lines, branches } = this;
    if (lines.length + branches.length <= TEST_BRANCH_REACH) return lines;
    const labelLines = new Map(this.labels.map(({ label, end }) => [label, end]));
    // Each line is taken for an instruction, and each branch for two, so one pass is enough.
    const positions = newIntegers(lines.length + 1);
    for (const { line } of branches) positions[line + 1] = 1;
    for (let line = 1; line <= lines.length; line++) positions[line] += positions[line - 1] + 1;
    for (const { line, label, opposite, tested } of branches) {
      const reach = opposite.startsWith('tb') ? TEST_BRANCH_REACH : BRANCH_REACH;
      const distance = Math.abs(positions[labelLines.get(label) ?? 0] - positions[line]);
      if (distance > reach) lines[line] = `\t${opposite} ${tested}.+8\n\tb ${label}`;
    }
    return lines;
  }
}

function isText(argument: Argument): argument is string {
  return typeof argument === 'string';
}

function bracket(base: string, offset: number): string {
  return offset === 0 ? `[${base}]` : `[${base}, #${offset}]`;
}

/** Whether the data is the base register, in either view. */
function carriesBase({ data, base }: PrintedAccess): boolean {
  return (data[0] === 'x' || data[0] === 'w') && data.slice(1) === base.slice(1);
}

function canPair(first: PrintedAccess, second: PrintedAccess): boolean {
  const { mnemonic, data, base, size } = first;
  if (second.line !== first.line + 1 || second.mnemonic !== mnemonic || second.base !== base) return false;
  if (size < 4 || second.size !== size || second.data[0] !== data[0]) return false;
  const low = Math.min(first.offset, second.offset);
  if (Math.abs(first.offset - second.offset) !== size || low % size !== 0 || low < -64 * size || low >= 64 * size)
    return false;
  return mnemonic === 'str' || (data !== second.data && !carriesBase(first));
}
