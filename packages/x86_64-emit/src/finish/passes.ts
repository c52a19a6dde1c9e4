/** What the flags allow once the lines are final. No block reads the flags that another has set. */
import { NONE, type Problem } from '@placement/contracts';
import { DROPPED, Flags, Kind, type Line, Meaning } from '@placement/machine-ir';
import { CONSTANT, CONSTANT_ANYWHERE, MOV, TEST_ZERO, ZERO } from '../opcodes/table.js';
import type { Width } from '../syntax.js';

/** Drops a test whose answer is still in the flags, and has a register test itself rather than compare with zero. */
export function simplifyTests(lines: Line[], problem: Problem): void {
  let setter: Line | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    const { opcode, args } = line;
    if (opcode.meaning === Meaning.Label) setter = undefined;
    if ((opcode.flags & Flags.Written) === 0) continue;
    if (setter !== undefined && repeats(line, setter, problem)) {
      line.opcode = DROPPED;
      continue;
    }
    setter = line;
    if (opcode.meaning !== Meaning.Compare || args[0].kind !== Kind.Register) continue;
    if (args[1].kind !== Kind.Immediate || args[1].offset !== 0) continue;
    lines[index] = line.restated(TEST_ZERO(opcode.parameters[0].view.size as Width), [args[0]]);
  }
}

/**
 * Arithmetic defines what its key names, so only a test can find its own key in the flags. A block that is repeated in
 * place of a jump has no label, and there a key may name the value of a loop's next round.
 */
function repeats(line: Line, setter: Line, { flow }: Problem): boolean {
  if (line.flagsKey === NONE || line.flagsKey !== setter.flagsKey) return false;
  return setter.origin < line.origin && flow.blockOf(setter.origin) === flow.blockOf(line.origin);
}

/** Fills a register by a 32-bit move where that does, and with zero by `xor` where nothing will read the flags. */
export function shortenConstants(lines: Line[]): void {
  let areFlagsLive = false;
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index];
    const { opcode, args } = line;
    if (opcode.flags !== Flags.Kept) areFlagsLive = (opcode.flags & Flags.Read) !== 0;
    if ((opcode !== CONSTANT && opcode !== CONSTANT_ANYWHERE) || args[0].kind !== Kind.Register) continue;
    const { offset, wide } = args[1];
    if (wide === undefined ? offset < 0 : BigInt.asUintN(32, wide) !== wide) continue;
    lines[index] = offset === 0 && !areFlagsLive ? line.restated(ZERO, [args[0]]) : line.restated(MOV(4), args);
  }
}
