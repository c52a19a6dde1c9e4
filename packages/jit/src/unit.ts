import type { ElfObject } from '@placement/elf';
import { type AnyModule, ModuleError, type TargetName } from '@placement/ir';

/** A module that `forThisProcess` gave, and the object that it was compiled to. */
export interface Unit {
  readonly module: AnyModule;
  readonly object: ElfObject;
}

const HOSTS: Partial<Record<string, TargetName>> = { x64: 'x86_64', arm64: 'aarch64' };

/** The target whose code this process can load. On any other system it throws. */
export function loadableTarget(): TargetName {
  const target = process.platform === 'linux' ? HOSTS[process.arch] : undefined;
  if (target !== undefined) return target;
  throw new RangeError(
    `the JIT runs on Linux, on x86_64 or AArch64, and this is ${process.platform} on ${process.arch}`,
  );
}

/** Refuses what can't be loaded, and has the code reach each outside symbol through a table: it may lie anywhere. */
export function forThisProcess<Given extends AnyModule>(module: Given): Given {
  const { source, target = loadableTarget() } = module;
  if (target !== loadableTarget())
    throw new ModuleError(source, 0, `this module is for ${target}, but this process is ${loadableTarget()}`);
  // Whatever else is wrong with it, the compiler's validation says.
  if (!Array.isArray(module.symbols)) return module;
  const symbols = module.symbols.map((symbol) => {
    if ('threadLocal' in symbol && symbol.threadLocal) {
      const reason = `\`${symbol.name}\` is thread-local, which the JIT does not support; use \`pthread_getspecific\``;
      throw new ModuleError(source, symbol.position, reason);
    }
    const isNear = symbol.kind === 'declaration' && !symbol.preemptible;
    return isNear ? { ...symbol, preemptible: true, visibility: 'default' } : symbol;
  });
  return { ...module, symbols };
}

/** At the place where the unit's module has that symbol, if it does. */
export function faultAt({ module }: Unit, name: string, reason: string): ModuleError {
  return new ModuleError(module.source, module.symbols.find((symbol) => symbol.name === name)?.position ?? 0, reason);
}
