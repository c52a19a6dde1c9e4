import { type Label, ObjectError, type ObjectWriter } from '@placement/elf';
import { ALIGN, type FinishedFunction, type InstructionSet, Kind, type Line, Meaning } from '@placement/machine-ir';
import { encodeLine, frameRuleOf, STACK_MAP, UNWINDS } from '@placement/machine-ir/internal';
import { returnLabel } from './exception-table.js';

/** Writes the labels and source lines of debug information that stand before a line, or after the last. */
export type Notes = (line: number) => void;

/** Says whether there is any safepoint. */
export function encodeLines(
  out: ObjectWriter,
  finished: FinishedFunction,
  set: InstructionSet,
  prefix: string,
  notes?: Notes,
): boolean {
  const { code } = out;
  const { lines } = finished;
  const labels = labelsInTables(out, finished, prefix);
  let hasSafepoints = false;
  let jumps = 0;
  let relocations = 0;
  out.startCode();
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    const { opcode, args } = line;
    notes?.(index);
    if (opcode.encoding === undefined) {
      hasSafepoints ||= opcode === STACK_MAP;
      if (opcode.meaning === Meaning.Label) out.place((labels[args[0].id] ??= out.newLabel()));
      else if (opcode === ALIGN) out.align(1 << args[0].offset, args[1].offset);
      else if (opcode === STACK_MAP || opcode === UNWINDS) out.label(returnLabel(prefix, index));
      else writeFrameRule(out, line);
      continue;
    }
    encodeLine(line, set, code);
    // The writer must hear of relocations and jumps in the order of their places.
    while (relocations < code.relocations.length || jumps < code.jumpCount) {
      const gap = jumps < code.jumpCount ? code.jumpPlaces[jumps] : code.length;
      if (relocations < code.relocations.length && code.relocations[relocations].at < gap) {
        const { at, type, symbol, addend } = code.relocations[relocations++];
        out.relocate(at, type, symbol, addend);
      } else {
        const { kind, id, symbol, offset } = code.jumpTargets[jumps];
        const target = kind === Kind.Label ? (labels[id] ??= out.newLabel()) : out.labelNamed(symbol);
        out.jump(gap, code.jumpForms[jumps++], target, offset);
      }
    }
  }
  out.endCode();
  return hasSafepoints;
}

/** By number. The tables that follow the function ask for these by their names. */
function labelsInTables(out: ObjectWriter, finished: FinishedFunction, prefix: string): (Label | undefined)[] {
  const { lines, jumpTables, landings, handlers } = finished;
  const labels: (Label | undefined)[] = [];
  const name = (label: number): Label => (labels[label] ??= out.labelNamed(prefix + label));
  for (const table of jumpTables) table.labels.forEach(name);
  landings.forEach(name);
  if (handlers !== undefined) for (const { opcode, args } of lines) if (opcode === UNWINDS) name(args[0].id);
  return labels;
}

function writeFrameRule(out: ObjectWriter, { opcode, args }: Line): void {
  const rule = frameRuleOf(opcode);
  if (rule === undefined) throw new ObjectError(`\`${opcode.name}\` has no encoding`, true);
  const hasRegister = args.length > 0 && args[0].kind === Kind.Register;
  const register = hasRegister ? out.format.dwarfNumberOf(args[0].id) : 0;
  const last = args.at(-1);
  out.frameRule(rule, register, last?.kind === Kind.Immediate ? Number(last.wide ?? last.offset) : 0);
}
