/** Turns the module's flags into properties of the portable IR. */
import type { SsaModule, SsaSymbol, StackGuard } from '@placement/ir';

/** The value of each that is on. */
export type ModuleFlags = ReadonlyMap<string, string>;

export function honourModuleFlags(module: SsaModule, flags: ModuleFlags): void {
  if (!flags.has('PIE Level') && module.symbols.some(isExportedYetLocal)) module.shared = true;
  if (flags.has('RtLibUseGOT')) module.noPlt = true;
  if (flags.has('cf-protection-branch') || flags.has('branch-target-enforcement')) module.markBranchTargets = true;
  if (flags.has('cf-protection-return') || flags.has('guarded-control-stack')) module.shadowStack = true;
  if (flags.has('sign-return-address')) module.signedReturns = true;
  const guard = stackGuardOf(flags);
  if (Object.keys(guard).length > 0) module.stackGuard = guard;
}

/** Only such a symbol is reached differently in a shared object. */
function isExportedYetLocal({ linkage, visibility, preemptible }: SsaSymbol): boolean {
  return !preemptible && visibility === 'default' && linkage !== 'internal' && linkage !== 'private';
}

function stackGuardOf(flags: ModuleFlags): StackGuard {
  const [kind, register, offset, symbol] = ['', '-reg', '-offset', '-symbol'].map((part) =>
    flags.get(`stack-protector-guard${part}`),
  );
  return {
    ...((kind === 'global' || kind === 'tls' || kind === 'sysreg') && { kind }),
    ...(register !== undefined && { register }),
    ...(offset !== undefined && { offset: Number(offset) }),
    ...(symbol !== undefined && { symbol }),
  };
}
