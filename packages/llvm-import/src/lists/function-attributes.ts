/** The attributes of functions and of calls, and the few of global variables. */
import { ClosedList } from './closed-list.js';

/** Promises about what code does. Nothing here relies on them, so nothing breaks if they are dropped. */
const PROMISES = `
  allockind, allocsize, argmemonly, inaccessiblememonly, inaccessiblemem_or_argmemonly, memory, mustprogress,
  nocallback, nocreateundeforpoison, nodivergencesource, nofree, norecurse, noreturn, nosync, nounwind, readnone,
  readonly, speculatable, vscale_range, willreturn, writeonly, alloc-family, alloc-variant-zeroed, gc-leaf-function,
  modular-format, no-prototype, uniform-work-group-size, vector-function-abi-variant, _ZGV*`;

/** They allow, forbid or steer optimisations, and change no result. */
const FOR_OPTIMISERS = `
  alwaysinline, builtin, cold, convergent, coro_elide_safe, coro_only_destroy_when_complete, hot, inlinehint, jumptable,
  minsize, nobuiltin, noduplicate, noinline, nomerge, null_pointer_is_valid, optdebug, optforfuzzing, optnone, optsize,
  fmv-features, function-inline-*, min-legal-vector-width, no-builtins, no-builtin-*, no-inline-line-tables, nooutline,
  omp_target_*, prefer-vector-width, profile-sample-accurate, sample-profile-suffix-elision-policy, target-cpu,
  thinlto-internalize, tune-cpu, use-sample-profile`;

/** Each operation stays exact, and one on a denormal number is left to the processor. */
const FOR_FLOATS = `
  approx-func-fp-math, correctly-rounded-divide-sqrt-fp-math, denormal-fp-math, denormal-fp-math-f32,
  less-precise-fpmad, no-infs-fp-math, no-nans-fp-math, no-signed-zeros-fp-math, no-trapping-math, reciprocal-estimates,
  unsafe-fp-math`;

/** The passes that read these have run by the time that clang or rustc writes IR. */
const FOR_INSTRUMENTATION = `
  disable_sanitizer_instrumentation, noprofile, nosanitize_bounds, nosanitize_coverage, sanitize_address,
  sanitize_alloc_token, sanitize_hwaddress, sanitize_memory, sanitize_numerical_stability, sanitize_realtime,
  sanitize_realtime_blocking, sanitize_thread, sanitize_type, skipprofile, cfi-canonical-jump-table, hwasan-abi,
  sanitize_thread_no_checking_at_run_time`;

/** They ask for a warning, for what is done anyway, or for less of a feature that is refused. */
const IDLE = `
  allow_direct_access_in_hot_patch_function, branch-protection-pauth-lr=false, branch-target-enforcement=false,
  disable-tail-calls=false, dontcall-warn, fentry-call=false, frame-pointer=none, function-instrument=xray-never,
  guard_nocf, guarded-control-stack, indirect-tls-seg-refs, inline-max-stacksize, no-jump-tables=false,
  no-realign-stack, no-stack-arg-probe, patchable-function-entry=0, patchable-function-entry-section,
  patchable-function-prefix=0, probe-stack=inline-asm, use-soft-float=false, warn-stack-size, xray-ignore-loops,
  xray-log-args, xray-skip-entry, xray-skip-exit, zero-call-used-regs=skip`;

/** A call is made differently for these, so they are refused on a call or a declaration too. */
const BINDING_CALLERS = {
  'calls are not made in that way': 'preallocated, no_callee_saved_registers, thunk',
  'the Scalable Matrix Extension is not': `
    aarch64_in_*, aarch64_inout_*, aarch64_new_*, aarch64_out_*, aarch64_preserves_*, aarch64_pstate_*,
    aarch64_za_state_agnostic, aarch64_zt0_undef, aarch64_expanded_pstate_za`,
  'a trap is always an instruction': 'trap-func-name',
};

const BINDING_BODY = {
  'a function has one plain stack': 'safestack, shadowcallstack, sanitize_memtag, split-stack',
  'the stack is probed in line': 'probe-stack',
  'branches and returns are not protected in that way': `
    fn_ret_thunk_extern, speculative_load_hardening, aarch64-jump-table-hardening, branch-protection-pauth-lr,
    ptrauth-*`,
  'scratch registers are not cleared': 'zero-call-used-regs',
  'float registers may be used in any function': 'noimplicitfloat, use-soft-float',
  'no calls are added for a profiler or a tracer': `
    fentry-call, function-instrument, instrument-function-*, mnop-mcount, mrecord-mcount, xray-instruction-threshold`,
  'no room is left for patching a function': `
    hybrid_patchable, loader-replaceable, marked_for_windows_hot_patching, patchable-function,
    patchable-function-entry, patchable-function-prefix`,
  "run LLVM's coroutine passes first": 'presplitcoroutine',
};

export const FUNCTION_ATTRIBUTES = new ClosedList('attribute', {
  honoured: `
    align, naked, nonlazybind, noredzone, returns_twice, strictfp, uwtable, disable-tail-calls=true, dontcall-error,
    frame-pointer=all, frame-pointer=non-leaf, frame-pointer=non-leaf-no-reserve, frame-pointer=reserved,
    no-jump-tables=true, stack-probe-size, target-features, alignstack, stackrealign, no_caller_saved_registers, ssp,
    sspreq, sspstrong, stack-protector-buffer-size, nocf_check, branch-target-enforcement, sign-return-address=all,
    sign-return-address=non-leaf, sign-return-address=none, sign-return-address-key=a_key,
    sign-return-address-key=b_key, bss-section, data-section, implicit-section-name, relro-section, rodata-section`,
  harmless: [PROMISES, FOR_OPTIMISERS, FOR_FLOATS, FOR_INSTRUMENTATION, IDLE].join(','),
  refused: { ...BINDING_CALLERS, ...BINDING_BODY },
});

/** Whether it is refused only because of the code that it asks for in the function's own body. */
export function bindsBodyAlone(name: string, value: string): boolean {
  const verdict = FUNCTION_ATTRIBUTES.verdictOf(name, value);
  return verdict?.kind === 'refused' && verdict.why in BINDING_BODY;
}
