import { ModuleAssembly } from '@placement/assembly';
import { checkFields, type Fields, type FunctionDefinition, ModuleError, optional } from '@placement/ir';
import { toSsa, validateModule } from '@placement/ir';
import { checkLoweringOptions, lower } from '@placement/lowering';
import type { TargetDescription } from './description.js';
import { selectLowered } from './emit-function.js';
import type { EmitOptions, Target } from './target.js';

const EMIT_OPTIONS: Fields<EmitOptions> = {
  optimise: optional('boolean'),
  debugInfo: optional('boolean'),
  variablesInMemory: optional('boolean'),
  checks: optional('boolean'),
};

export function defineTarget(target: TargetDescription): Target {
  const { name, lowering: options, fixedDistances, threadOffsetSuffix } = target;
  checkLoweringOptions(options);
  const prepareValidModule: Target['prepareValidModule'] = (module, asked = {}) => {
    checkFields('the options of `prepareModule`', asked, EMIT_OPTIONS);
    if (module.target !== undefined && module.target !== name) {
      const reason = `this module follows the ABI of ${module.target}; compile it for that, or make it anew for ${name}`;
      throw new ModuleError(module.source, 0, reason);
    }
    const { optimise = options.optimise, debugInfo = options.debugInfo ?? false } = asked;
    const assembly = new ModuleAssembly({ ...module, symbols: [...module.symbols] }, debugInfo, threadOffsetSuffix, {
      fixedDistances,
    });
    const settings = {
      ...options,
      optimise,
      debugInfo,
      variablesInMemory: asked.variablesInMemory,
      checks: asked.checks,
    };
    const lowerOwn = (definition: FunctionDefinition) => {
      if (assembly.symbolNamed(definition.name) === definition) return lower(module, toSsa(definition), settings);
      throw new RangeError(`@${definition.name} is not one of the functions of the prepared module`);
    };
    return {
      preamble: assembly.dwarf?.fileDirectives() ?? '',
      select: (definition) => selectLowered(target, assembly, lowerOwn(definition)),
      selectAll: (definitions) => definitions.map(lowerOwn).map((lowered) => selectLowered(target, assembly, lowered)),
      finish: () => assembly.finish(),
    };
  };
  return {
    name,
    prepareValidModule,
    prepareModule(module, asked) {
      validateModule(module);
      return prepareValidModule(module, asked);
    },
  };
}
