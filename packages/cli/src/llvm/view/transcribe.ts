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
const CLUTTER =
  /\b(?:renamable|killed|dead|nsw|nuw|nofpexcept) |,? (?:implicit(?:-def)? [a-z -]*\$\w+|debug-location .*)| :: .*/g;

/** `document` is the function's own, of the machine IR. */
export function transcribe(name: string, problem: Problem, document: string): Transcript {
  const blocks = blocksOf(document);
  const ofBlock = new Map<string, number[]>();
  for (let block = 0; block < problem.blockCount; block++) {
    // `asm goto` makes two of our blocks out of one of LLVM's.
    const label = /bb\.\d+/.exec(problem.describeBlock(block))?.[0] ?? '';
    const own = ofBlock.get(label) ?? [];
    for (let at = problem.firstInstruction(block); at <= problem.terminatorOf(block); at++) own.push(at);
    ofBlock.set(label, own);
  }
  const instructions: Transcript['instructions'][number][] = [];
  for (const [label, own] of ofBlock) {
    const lines = blocks.get(label) ?? [];
    const opcodes = own.map((at) => problem.columns.opcodeNames[problem.opcodeOf(at)]);
    const partners = align(
      opcodes.map(keyOf),
      lines.map((line) => (onlyMovesSlot(line) ? '' : keyOf(line.opcode))),
    );
    const inserted = (from: number, to: number) =>
      lines.slice(from, to).map(({ text, purpose }) => `+ ${purpose ? `${purpose} ` : ''}${text}`);
    let next = 0;
    own.forEach((at, index) => {
      const isLast = index === own.length - 1;
      const partner = partners[index];
      const before = inserted(next, partner ?? (isLast ? lines.length : next));
      next = partner === undefined ? next + before.length : partner + 1;
      const after = isLast ? lines.slice(next).map(({ text }) => text) : [];
      // As in our code, a copy's work is a move before it.
      const isMove = partner !== undefined && lines[partner].purpose === 'move';
      if (isMove) before.push(...inserted(partner, partner + 1));
      const kept = partner === undefined || isMove ? undefined : lines[partner];
      instructions[at] = { before, text: kept?.text ?? '', after, touchesSlot: kept?.purpose !== undefined };
    });
  }
  const all = [...blocks.values()].flat();
  const figures = (['spill', 'reload', 'move'] as const).map(
    (kind) => `${kind}s ${all.filter(({ purpose }) => purpose === kind).length}`,
  );
  return { name, summary: `${figures.join(' · ')}, with the folded ones`, instructions };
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

function blocksOf(document: string): Map<string, Line[]> {
  const slots = new Set([...document.matchAll(/\{ id: (\d+), name: '', type: spill-slot/g)].map(([, id]) => id));
  const blocks = new Map<string, Line[]>();
  let lines: Line[] = [];
  for (const line of document.slice(document.indexOf('\nbody:')).split('\n')) {
    const label = /^ {2}(bb\.\d+)/.exec(line)?.[1];
    if (label !== undefined) blocks.set(label, (lines = []));
    const opcode = INSTRUCTION.exec(line)?.[1];
    if (opcode === undefined) continue;
    const [, direction, slot] = / :: .*?(from|into) %stack\.(\d+)/.exec(line) ?? [];
    const access = direction === 'from' ? 'reload' : 'spill';
    const purpose = slots.has(slot) ? access : opcode === 'COPY' ? 'move' : undefined;
    lines.push({ opcode, purpose, text: line.replace(CLUTTER, '').trim() });
  }
  return blocks;
}
