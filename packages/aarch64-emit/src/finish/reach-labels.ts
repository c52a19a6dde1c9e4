/** Has each branch that might not reach its label skip over a jump that does. */
import { newReals } from '@placement/contracts';
import { ALIGN, type Line, Meaning } from '@placement/machine-ir';
import { PROBE_DOWN, REACHES, SHORTEST_REACH } from '../opcodes/table.js';

export function reachLabels(lines: readonly Line[], hasAssembly: boolean): void {
  // No row of the table is longer than the probe.
  if (!hasAssembly && lines.length * PROBE_DOWN.length <= SHORTEST_REACH) return;
  // Each branch is taken for a far one, so one round is enough.
  const positions = newReals(lines.length + 1);
  const labels = new Map<number, number>();
  for (let index = 0; index < lines.length; index++) {
    const { opcode, args } = lines[index];
    if (opcode.meaning === Meaning.Label) labels.set(args[0].id, positions[index]);
    const length = opcode === ALIGN ? args[1].offset / 4 : opcode.meaning === Meaning.Branch ? 2 : opcode.length;
    positions[index + 1] = positions[index] + length;
  }
  if (positions[lines.length] <= SHORTEST_REACH) return;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    const forms = REACHES.get(line.opcode);
    if (forms === undefined) continue;
    // The entry has no label, and nothing leads to it.
    const distance = (labels.get(line.args[line.args.length - 1].id) ?? 0) - positions[index];
    if (Math.abs(distance) > forms.reach) line.opcode = forms.far;
  }
}
