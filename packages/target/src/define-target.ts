import { type Additions, ModuleAssembly } from '@placement/assembly';
import { type ElfObject, type ObjectPart, ObjectWriter, TextWriter } from '@placement/elf';
import { ModuleError, type SsaFunction, type SsaModule, toSsa, toSsaModule, validateModule } from '@placement/ir';
import { checkFields, type Fields, optional } from '@placement/ir/internal';
import { lower, type LoweredFunction } from '@placement/lowering';
import { checkDescription, type TargetDescription } from './description.js';
import { FunctionEmitter } from './emit-function.js';
import { NeedsAssemblerError, placed } from './needs-assembler.js';
import type { EmitOptions, ModulePhases, Target } from './target.js';

const EMIT_OPTIONS: Fields<EmitOptions> = {
  optimise: optional('boolean'),
  compacts: optional('boolean'),
  debugInfo: optional('boolean'),
  variablesInMemory: optional('boolean'),
  checks: optional('boolean'),
  marksCounts: optional('boolean'),
};

/**
 * Makes a `Target` for `compile` of what one instruction set brings. The phases that all targets share come with it.
 */
export function defineTarget(target: TargetDescription): Target {
  checkDescription(target);
  return {
    name: target.name,
    objectFormat: target.objectFormat,
    phasesFor: (module, options) => textPhases(target, module, options),
    objectPhasesFor: (module, options) => objectPhases(target, module, options),
    prepareModule(module, options) {
      validateModule(module);
      const phases = textPhases(target, toSsaModule(module), options);
      const own = new Set(module.symbols);
      return {
        preamble: phases.preamble,
        select(definition) {
          if (own.has(definition)) return phases.select(phases.lower(toSsa(definition)));
          throw new RangeError(`@${definition.name} is not one of the functions of the prepared module`);
        },
        finish: () => phases.finish([]).slice(1).join(''),
      };
    },
  };
}

function textPhases(target: TargetDescription, module: SsaModule, options?: EmitOptions) {
  const out = new TextWriter();
  const { assembly, lower, select, finish } = sharedPhases(target, module, out, options);
  // The module's own assembly comes first, since it may define macros for that of its functions.
  for (const text of module.assembly ?? []) out.line(`\t.text\n${text}`);
  assembly.dwarf?.writeFiles(out);
  const preamble = out.take().join('');
  const phases: ModulePhases<readonly string[], string[]> = {
    lower,
    select,
    take: () => ({ code: out.take(), additions: assembly.takeAdditions() }),
    finish(parts) {
      finish(parts.map(({ additions }) => additions));
      return [preamble, ...parts.flatMap(({ code }) => code), ...out.take()];
    },
  };
  return { ...phases, preamble };
}

function objectPhases(
  target: TargetDescription,
  module: SsaModule,
  options?: EmitOptions,
): ModulePhases<ObjectPart, ElfObject> {
  const { name, objectFormat } = target;
  if (objectFormat === undefined)
    throw new NeedsAssemblerError(module.source, 0, `this module is for ${name}, which has no encoder`);
  if (module.assembly?.length)
    throw new NeedsAssemblerError(module.source, 0, 'this module has assembly of its own, or an `ifunc`');
  if (options?.marksCounts) throw new RangeError('`marksCounts` writes comments, so it is for assembly alone');
  const out = new ObjectWriter(objectFormat);
  const { assembly, lower, select, finish } = sharedPhases(target, module, out, options);
  assembly.dwarf?.writeFiles(out);
  return {
    lower,
    select,
    take: () => ({ code: out.take(), additions: assembly.takeAdditions() }),
    finish(parts) {
      try {
        for (const { code } of parts) out.append(code);
        finish(parts.map(({ additions }) => additions));
        return out.finish();
      } catch (error) {
        throw placed(error, module.source, 0);
      }
    },
  };
}

function sharedPhases(
  target: TargetDescription,
  module: SsaModule,
  out: ModuleAssembly['out'],
  options: EmitOptions = {},
) {
  const { name, lowering, fixedDistances, threadOffsetSuffix } = target;
  checkFields('the options of `prepareModule`', options, EMIT_OPTIONS);
  if (module.target !== undefined && module.target !== name) {
    const reason = `this module follows the ABI of ${module.target}; compile it for that, or make it anew for ${name}`;
    throw new ModuleError(module.source, 0, reason);
  }
  const { optimise = lowering.optimise, debugInfo = lowering.debugInfo ?? false, variablesInMemory, checks } = options;
  const assembly = new ModuleAssembly(module, out, { debugInfo, threadOffsetSuffix, fixedDistances });
  const settings = { ...lowering, optimise, debugInfo, variablesInMemory, checks };
  return {
    assembly,
    lower(ssa: SsaFunction) {
      assembly.noteEntry(ssa);
      return lower(module, ssa, settings);
    },
    select: (lowered: LoweredFunction) => new FunctionEmitter(target, assembly, lowered, options),
    finish: (additions: readonly Additions[]) => assembly.finish(additions, target.propertiesOf?.(module)),
  };
}
