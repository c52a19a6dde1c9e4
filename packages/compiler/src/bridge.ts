// BRIDGE: goes once both targets are made by @placement/target.
import { toModule } from '@placement/ir';
import type { Target as OldTarget } from '@placement/lowering';
import type { Target } from '@placement/target';

export function bridged(target: OldTarget | Target): Target {
  if ('phasesFor' in target) return target;
  const made: Pick<Target, 'phasesFor'> = {
    phasesFor(ssaModule, options) {
      const module = toModule(ssaModule);
      const emitter = target.prepareValidModule(module, options);
      const byName = new Map(module.symbols.map((symbol) => [symbol.name, symbol]));
      return {
        preamble: emitter.preamble,
        lower: (ssa) => ({ ssa }) as never,
        select({ ssa }) {
          const selected = emitter.select(byName.get(ssa.header.name) as never);
          return {
            ...selected,
            dump: () => '',
            *printInSteps(allocation, locations) {
              yield 'finalise';
              return [selected.print(allocation, locations)];
            },
          };
        },
        takeAdditions: () => undefined as never,
        finish: () => emitter.finish(),
      };
    },
  };
  return { ...target, ...made } as unknown as Target;
}
