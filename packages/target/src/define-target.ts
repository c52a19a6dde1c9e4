import { ModuleAssembly } from '@placement/assembly';
import { checkFields, type Fields, ModuleError, optional, type SsaModule } from '@placement/ir';
import { toSsa, toSsaModule, validateModule } from '@placement/ir';
import { lower } from '@placement/lowering';
import { checkDescription, type TargetDescription } from './description.js';
import { FunctionEmitter } from './emit-function.js';
import type { EmitOptions, ModulePhases, Target } from './target.js';

const EMIT_OPTIONS: Fields<EmitOptions> = {
  optimise: optional('boolean'),
  debugInfo: optional('boolean'),
  variablesInMemory: optional('boolean'),
  checks: optional('boolean'),
};

export function defineTarget(target: TargetDescription): Target {
  checkDescription(target);
  return {
    name: target.name,
    phasesFor: (module, options) => phasesFor(target, module, options),
    prepareModule(module, options) {
      validateModule(module);
      const phases = phasesFor(target, toSsaModule(module), options);
      const own = new Set(module.symbols);
      return {
        preamble: phases.preamble,
        select(definition) {
          if (own.has(definition)) return phases.select(phases.lower(toSsa(definition)));
          throw new RangeError(`@${definition.name} is not one of the functions of the prepared module`);
        },
        finish: () => phases.finish([]),
      };
    },
  };
}

function phasesFor(target: TargetDescription, module: SsaModule, options: EmitOptions = {}): ModulePhases {
  const { name, lowering, fixedDistances, threadOffsetSuffix } = target;
  checkFields('the options of `prepareModule`', options, EMIT_OPTIONS);
  if (module.target !== undefined && module.target !== name) {
    const reason = `this module follows the ABI of ${module.target}; compile it for that, or make it anew for ${name}`;
    throw new ModuleError(module.source, 0, reason);
  }
  const { optimise = lowering.optimise, debugInfo = lowering.debugInfo ?? false, variablesInMemory, checks } = options;
  const assembly = new ModuleAssembly(module, debugInfo, threadOffsetSuffix, { fixedDistances });
  const settings = { ...lowering, optimise, debugInfo, variablesInMemory, checks };
  return {
    preamble: assembly.preamble(),
    lower(ssa) {
      assembly.noteEntry(ssa);
      return lower(module, ssa, settings);
    },
    select: (lowered) => new FunctionEmitter(target, assembly, lowered),
    takeAdditions: () => assembly.takeAdditions(),
    finish: (additions) => assembly.finish(additions, target.propertiesOf?.(module)),
  };
}
