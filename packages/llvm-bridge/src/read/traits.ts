import { Refusal } from '../errors.js';
import type { Block, FunctionText } from '../mir/function-text.js';
import { isDebugInstruction, isRegisterOperand } from '../mir/instruction.js';
import type { Definition } from '../mir/module-text.js';
import type { FunctionTraits, TargetFacts } from '../targets/facts.js';

export const STACK_ALIGNMENT = 16;

const CONVENTION = /(?<=^| )(?:\w+cc|\w+_pcs|cc ?\d+)\b/;
const KNOWN_CONVENTION = /^(?:c|fast|cold|preserve_(?:most|all|none)|x86_64_sysv)cc$|^aarch64_vector_pcs$/;
const LOST_OPCODE = /^(?:EH_|STACKMAP|PATCHPOINT|STATEPOINT|LOCAL_ESCAPE|PREALLOCATED|FAULTING_OP|PATCHABLE_\w*EVENT)/;

export function traitsOf(text: FunctionText, { attributes }: Definition, blocks: readonly Block[]): FunctionTraits {
  const virtualClasses = text.virtualClasses();
  const [opcodes, classes] = [new Set<string>(), new Set<string>()];
  let instructionCount = 0;
  for (const instruction of blocks.flatMap((block) => block.instructions)) {
    if (isDebugInstruction(instruction)) continue;
    instructionCount++;
    opcodes.add(instruction.opcode);
    for (const operand of instruction.operands) {
      if (isRegisterOperand(operand) && operand.physical === '') classes.add(virtualClasses[operand.virtual] ?? '_');
    }
  }
  const features = /"target-features"="([^"]*)"/.exec(attributes)?.[1].split(',') ?? [];
  return {
    attributes,
    features: new Set(features.map((feature) => feature.replace(/^\+/, ''))),
    opcodes,
    classes,
    instructionCount,
    hasJumpTables: text.field('jumpTable').includes('%bb.'),
    hasDynamicStack:
      /type:\s+variable-sized/.test(text.field('stack')) || text.frameField('hasOpaqueSPAdjustment') === 'true',
    realignsStack:
      Number(text.frameField('maxAlignment')) > STACK_ALIGNMENT || /stackrealign|alignstack/.test(attributes),
    largestCallFrame: Number(text.frameField('maxCallFrameSize')),
  };
}

/** Refuses a function that needs something which llc knew when it stopped, and did not write down. */
export function refuseLostState(
  facts: TargetFacts,
  text: FunctionText,
  definition: Definition,
  traits: FunctionTraits,
): void {
  const convention = CONVENTION.exec(definition.prefix)?.[0] ?? 'ccc';
  const opcode = [...traits.opcodes].find((name) => LOST_OPCODE.test(name));
  const extension = Object.entries(facts.extensions).find(([, pattern]) =>
    [...traits.classes].some((name) => pattern.test(name)),
  );
  const causes = [
    /^ {2}bb\..*[( ]landing-pad[,)]/m.test(text.field('body')) && 'it has landing pads',
    opcode !== undefined && `it has the instruction \`${opcode}\``,
    !KNOWN_CONVENTION.test(convention) &&
      !(convention === 'win64cc' && facts.name === 'x86_64') &&
      `it has the calling convention \`${convention}\``,
    /"split-stack"|"interrupt"/.test(traits.attributes) && 'it splits its stack or handles interrupts',
    extension !== undefined && `it uses ${extension[0]}`,
    facts.lostState(traits),
  ];
  const cause = causes.find((entry) => typeof entry === 'string');
  if (cause !== undefined) throw new Refusal(`${cause}, and llc cannot read such a function back`, true);
}

/** Why the function may not use some registers: by a short name, those registers. */
export function reservationsOf(
  facts: TargetFacts,
  text: FunctionText,
  traits: FunctionTraits,
): Record<string, readonly string[]> {
  const policy = /"frame-pointer"="([^"]*)"/.exec(traits.attributes)?.[1] ?? 'none';
  const keepsFramePointer =
    (policy === 'non-leaf-no-reserve' ? text.frameField('hasCalls') === 'true' : policy !== 'none') ||
    traits.hasDynamicStack ||
    traits.realignsStack ||
    text.frameField('isFrameAddressTaken') === 'true' ||
    text.field('callsUnwindInit') === 'true' ||
    facts.needsFramePointer(traits);
  const names = [...traits.features].flatMap((feature) => /^reserve-(\w+)$/.exec(feature)?.[1] ?? []);
  if (keepsFramePointer) names.push(facts.framePointer);
  if (facts.needsBasePointer(traits)) names.push(facts.basePointer);
  return { ...facts.reserved(traits), ...Object.fromEntries(names.map((name) => [name, [name]])) };
}
