/** Sets the machine IR that one of LLVM's allocators has left beside the instructions of the Problem. */
import type { Problem } from '@placement/contracts';
import type { Transcript } from '@placement/lab';
import { align } from './align.js';

interface Line {
  readonly opcode: string;
  readonly text: string;
  /** What an allocator would have inserted it for. */
  readonly purpose?: 'spill' | 'reload' | 'move';
}

const INSTRUCTION = /^ {4}(?!DBG_|successors:|liveins:)(?:[^="]* = )?(?:[a-z][a-z-]* )*([A-Z]\w*)/;
/** It writes a register, and reads none that could hold a value. */
const MAKES_CONSTANT = /^\$\w+ = (?!.*\$(?!(?:noreg|rip|[wx]zr)\b))/;
const CLUTTER =
  /\b(?:renamable|killed|dead|nsw|nuw|nofpexcept) |,? (?:implicit(?:-def)? [a-z -]*\$\w+|debug-location .*)| :: .*/g;

/** `document` is the function's own, of the machine IR. */
export function transcribe(name: string, problem: Problem, document: string): Transcript {
  const ofBlock = new Map<string, number[]>();
  for (let block = 0; block < problem.blockCount; block++) {
    // `asm goto` makes two of our blocks out of one of LLVM's.
    const label = /bb\.\d+/.exec(problem.describeBlock(block))?.[0] ?? '';
    const own = ofBlock.get(label) ?? [];
    for (let at = problem.firstInstruction(block); at <= problem.terminatorOf(block); at++) own.push(at);
    ofBlock.set(label, own);
  }
  const blocks = blocksOf(document, [...ofBlock.keys()]);
  const instructions: Transcript['instructions'][number][] = [];
  for (const [position, own] of [...ofBlock.values()].entries()) {
    const lines = blocks[position] ?? [];
    const opcodes = own.map((at) => problem.columns.opcodeNames[problem.opcodeOf(at)]);
    const partners = align(
      opcodes.map(keyOf),
      lines.map((line) => (onlyMovesSlot(line) ? '' : keyOf(line.opcode))),
    );
    const inserted = (from: number, to: number) =>
      lines.slice(from, to).map(({ text, purpose }) => {
        const kind = purpose ?? (MAKES_CONSTANT.test(text) ? 'remat' : undefined);
        return `+ ${kind ? `${kind} ` : ''}${text}`;
      });
    let next = 0;
    own.forEach((at, index) => {
      const isLast = index === own.length - 1;
      const partner = partners[index];
      const before = inserted(next, partner ?? (isLast ? lines.length : next));
      next = partner === undefined ? next + before.length : partner + 1;
      // As in our code, a copy's work is a move before it.
      const isMove = partner !== undefined && lines[partner].purpose === 'move';
      if (isMove) before.push(...inserted(partner, partner + 1));
      const kept = partner === undefined || isMove ? undefined : lines[partner];
      // A block's branches are one instruction of the Problem.
      const texts = [...(kept ? [kept] : []), ...(isLast ? lines.slice(next) : [])].map(({ text }) => text);
      instructions[at] = { before, text: texts.join('; '), after: [], touchesSlot: kept?.purpose !== undefined };
    });
  }
  return { name, summary: summaryOf(instructions), instructions };
}

function summaryOf(instructions: Transcript['instructions']): string {
  const inserted = instructions.flatMap(({ before }) => before);
  const figures = ['spill', 'reload', 'move', 'remat'].map(
    (kind) => `${kind}s ${inserted.filter((line) => line.startsWith(`+ ${kind} `)).length}`,
  );
  return [...figures, `slot operands ${instructions.filter(({ touchesSlot }) => touchesSlot).length}`].join(' · ');
}

/** Such a line has no partner, though the program's own loads and stores have its opcode. */
function onlyMovesSlot({ opcode, purpose }: Line): boolean {
  return (
    (purpose === 'spill' || purpose === 'reload') && /^(?:V?MOV(?![SZ]X)|(?:LD|ST)[RP1]|F?[LS][DWH]$)/.test(opcode)
  );
}

/** An x86 instruction that takes an operand from a slot has another opcode, which differs only in its small letters. */
function keyOf(opcode: string): string {
  return opcode.replace(/(?<=[\dA-Z])[rm][rmi]*\d*(?=_|$)/, '');
}

/** llc numbers the blocks anew as it reads them. So they go by their order, and branches get the `labels` back. */
function blocksOf(document: string, labels: readonly string[]): Line[][] {
  const slots = new Set([...document.matchAll(/\{ id: (\d+), name: '', type: spill-slot/g)].map(([, id]) => id));
  const blocks: Line[][] = [];
  let lines: Line[] = [];
  for (const line of document.slice(document.indexOf('\nbody:')).split('\n')) {
    if (/^ {2}bb\.\d/.test(line)) blocks.push((lines = []));
    const opcode = INSTRUCTION.exec(line)?.[1];
    // A `KILL` is what is left of a copy that needs no code.
    if (opcode === undefined || opcode === 'KILL') continue;
    const [, direction, slot] = / :: .*?(from|into) %stack\.(\d+)/.exec(line) ?? [];
    const access = direction === 'from' ? 'reload' : 'spill';
    const purpose = slots.has(slot) ? access : opcode === 'COPY' ? 'move' : undefined;
    const text = line
      .replace(CLUTTER, '')
      .replace(/%bb\.(\d+)/g, (_, position: string) => `%${labels[Number(position)]}`);
    lines.push({ opcode, purpose, text: text.trim() });
  }
  return blocks;
}
