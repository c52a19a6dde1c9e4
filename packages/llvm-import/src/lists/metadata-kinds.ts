/** Metadata on instructions, functions and globals; the module's named lists; and its flags. */
import { ClosedList } from './closed-list.js';

export const ATTACHMENTS = new ClosedList('metadata kind', {
  honoured: 'DIAssignID, associated, dbg, func_sanitize, prof',
  // Promises and hints for an optimiser, and notes for passes that have run or that LLVM runs only when linking.
  harmless: `
    alias.scope, align, alloc_token, annotation, callback, callee_type, callees, callsite, captures,
    clang.imprecise_release, coro.outside.frame, dereferenceable, dereferenceable_or_null, fpmath, heapallocsite,
    inline_history, invariant.group, invariant.load, irr_loop, llvm.access.group, llvm.loop,
    llvm.mem.parallel_loop_access, make.implicit, memprof, mmra, noalias, noalias.addrspace, nofree, nonnull,
    nontemporal, nosanitize, noundef, range, section_prefix, srcloc, tbaa, tbaa.struct, type, unpredictable,
    vcall_visibility, PGOFuncName, PGOName, guid`,
  refused: {
    'each symbol is taken for an address in the program': 'absolute_symbol',
    'each section is linked, and refers only to what its data names': 'exclude, implicit.ref',
    'branches and returns are not protected in that way': 'kcfi_type',
    'no table of instructions is made': 'pcsections',
    'its relocations are for BPF': 'llvm.preserve.access.index',
  },
});

/** The value is `empty` for a list with nothing in it. */
export const NAMED_METADATA = new ClosedList('named metadata', {
  honoured: 'llvm.dbg.cu, llvm.module.flags',
  harmless: `
    llvm.asan.globals, llvm.commandline, llvm.dependent-libraries=empty, llvm.errno.tbaa, llvm.gcov, llvm.ident,
    llvm.linker.options=empty, llvm.named.register.*, llvm.pseudo_probe_desc, llvm.stats, llvm.tysan.globals,
    omp_offload.info, opencl.*`,
  refused: {
    'name libraries and options on the line that links': 'llvm.dependent-libraries, llvm.linker.options',
    'code for other devices is not carried along': 'llvm.embedded.objects',
  },
});

const PROTECTIONS = `
  Cross-DSO CFI, aarch64-elf-pauthabi-platform, aarch64-elf-pauthabi-version, branch-protection-pauth-lr, cfguard,
  ehcontguard, function_return_thunk_extern, indirect_branch_cs_prefix, kcfi, ptrauth-elf-got,
  ptrauth-sign-personality`;

export const MODULE_FLAGS = new ClosedList('module flag', {
  honoured: `
    PIE Level, RtLibUseGOT, branch-target-enforcement, cf-protection-branch, cf-protection-return,
    guarded-control-stack, override-stack-alignment, sign-return-address, sign-return-address-all,
    sign-return-address-with-bkey, stack-protector-guard=global, stack-protector-guard=sysreg,
    stack-protector-guard=tls, stack-protector-guard-offset, stack-protector-guard-reg, stack-protector-guard-symbol`,
  // `frame-pointer`, `probe-stack` and the like are for functions that LLVM adds itself: the others have attributes.
  harmless: `
    CFI Canonical Jump Tables, CG Profile, Code Model=0, Code Model=1, DWARF64, Debug Info Version, Dwarf Version,
    EnableSplitLTOUnit, EnableValueProfiling, LTOPostLink, Large Data Threshold, MemProfProfileFilename, PIC Level,
    ProfileSummary, CSProfileSummary, SemanticInterposition, SkipRaxSetup, ThinLTO, UnifiedLTO, Virtual Function Elim,
    alloc-token-*, cfi-normalize-integers, debug-info-assignment-tracking, direct-access-external-data, frame-pointer,
    kcfi-*, min_enum_size, nosanitize_*, openmp, probe-stack, stack-probe-size, uwtable, wchar_size,
    ${PROTECTIONS.replaceAll(',', '=0,')}=0`,
  refused: {
    'only the small code model is': 'Code Model',
    'branches and returns are not protected in that way': PROTECTIONS,
    'debug information is DWARF': 'CodeView',
    'code is made for the host alone': 'openmp-device',
  },
});
