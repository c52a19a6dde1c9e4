/**
 * The entries of `"target-features"`. Those that spare a library call or reserve a register are honoured. The rest of
 * the code is for the plainest processor of each target, so any other feature that adds instructions or tunes for a
 * processor matters only to inline assembly, and taking one away that the plainest lacks changes nothing.
 */
import { ClosedList } from './closed-list.js';

const X86_64 = `
  +3dnow, +3dnowa, +64bit, +64bit-mode, +adx, +aes, +allow-light-256-bit, +amx-*, +avx*, +bmi, +bmi2, +branch-hint,
  +branchfusion, +ccmp, +cf, +cldemote, +clflushopt, +clwb, +clzero, +cmov, +cmpccxadd, +crc32, +cx8, +egpr,
  +enqcmd, +ermsb, +evex512, +f16c, +false-deps-*, +fast-*, +faster-shift-than-shuffle, +fma4, +fsgsbase, +fsrm,
  +fxsr, +gfni, +hreset, +idivl-to-divb, +idivq-to-divl, +inline-asm-use-gpr32, +invpcid, +kl, +lea-sp, +lea-uses-ag,
  +lwp, +lzcnt, +macrofusion, +mmx, +movbe, +movdir64b, +movdiri, +movrs, +mwaitx, +ndd, +nf, +no-bypass-delay*,
  +nopl, +pad-short-functions, +pclmul, +pconfig, +pku, +popcnt, +ppx, +prefer-*, +prefetchi, +prefetchwt1, +prfchw,
  +ptwrite, +push2pop2, +raoint, +rdpid, +rdpru, +rdrnd, +rdseed, +rtm, +sahf, +sbb-dep-breaking, +serialize, +sgx,
  +sha, +sha512, +shstk, +slow-*, +sm3, +sm4, +sse*, +ssse3, +tbm, +tsxldtrk, +tuning-fast-imm-vector-shift, +uintr,
  +use-glm-div-sqrt-costs, +use-slm-arith-costs, +usermsr, +vaes, +vpclmulqdq, +vzeroupper, +waitpkg, +wbnoinvd,
  +widekl, +x87, +xop, +xsave*, +zu`;

const AARCH64 = `
  +CONTEXTIDREL2, +a320, +a35, +a510, +a520, +a520ae, +a53, +a55, +a57, +a64fx, +a65, +a710, +a715, +a72, +a720,
  +a720ae, +a73, +a75, +a76, +a77, +a78, +a78ae, +a78c, +addr-lsl-slow-14, +aes, +aggressive-fma,
  +aggressive-interleaving, +all, +alternate-sextload-cvt-f32-pattern, +altnzcv, +alu-lsl-fast, +am, +ampere*, +amvs,
  +apple-*, +arith-bcc-fusion, +arith-cbz-fusion, +ascend-store-address, +avoid-ldapur, +b16b16, +balance-fp-ops,
  +bf16, +brbe, +bti, +btie, +c1-*, +carmel, +ccdp, +ccidx, +ccpp, +chk, +clrbhb, +cmh, +cmp-bcc-fusion, +cmpbr,
  +complxnum, +cortex-*, +cpa, +crc, +crypto, +cssc, +custom-cheap-as-move, +d128, +disable-*, +dit, +dotprod, +ecv,
  +el2vmsa, +el3, +enable-select-opt, +ete, +execute-only, +exynos-cheap-as-move, +exynosm3, +exynosm4, +f16f32dot,
  +f16f32mm, +f16mm, +f32mm, +f64mm, +f8f16mm, +f8f32mm, +falkor, +faminmax, +fgt, +flagm, +fmv,
  +force-32bit-jump-tables, +fp-armv8, +fp16fml, +fp8, +fp8dot2, +fp8dot4, +fp8fma, +fpac, +fprcvt, +fptoint,
  +fujitsu-monaka, +fullfp16, +fuse-*, +gcie, +gcs, +hbc, +hcx, +i8mm, +ite, +jsconv, +kryo, +ldp-aligned-only, +lor,
  +ls64, +lscp, +lse, +lse128, +lse2, +lsfe, +lsl-fast, +lsui, +lut, +max-interleave-factor-4, +mec, +mops, +mops-go,
  +mpam, +mpamv2, +mte, +mtetc, +neon, +neoverse*, +nmi, +no-bti-at-return-twice, +no-neg-immediates, +no-sve-fp-ld1r,
  +no-zcz-fp, +no-zcz-fpr64, +nv, +occmo, +olympus, +oryon-1, +outline-atomics, +pan, +pan-rwv, +pauth, +pauth-lr,
  +pcdphint, +perfmon, +poe2, +pops, +predictable-select-expensive, +predres, +prfm-slc-target, +rand, +ras, +rasv2,
  +rcpc, +rcpc-immo, +rcpc3, +rdm, +rme, +saphira, +sb, +sel2, +sha2, +sha3, +slow-misaligned-128store,
  +slow-paired-128, +slow-strqro-store, +sm4, +sme*, +spe, +spe-eef, +specres2, +specrestrict, +ssbs, +ssve-*,
  +store-pair-suppress, +stp-aligned-only, +sve*, +tev, +the, +thunderx*, +tlb-rmi, +tlbid, +tlbiw, +tme, +tracev8.4,
  +trbe, +tsv110, +uaops, +use-*, +v8*, +v9*, +vh, +wfxt, +xs, +zcm*, +zcz*`;

export const TARGET_FEATURES = new ClosedList('target feature', {
  honoured: '+avx, +cx16, +fma, +sse4.1, +reserve-r*, +reserve-x*',
  harmless: `${X86_64},${AARCH64}, -*`,
  refused: {
    'float registers may be used in any function': '-fp-armv8, -neon, -sse, -sse2, +soft-float',
    'the code is for a 64-bit processor': '-64bit, -64bit-mode, -cmov, +16bit-mode, +32bit-mode, +x32',
    'each register has the role that the ABI gives it': '+call-saved-*, +reserve-*, +tpidr*',
    'branches and returns are not protected in that way': '+harden-sls-*, +lvi-*, +retpoline*, +seses',
    'an access may be misaligned': '+strict-align',
    'memory is not tagged': '+tagged-globals',
    "no processor's erratum is worked around": '+fix-cortex-a53-835769',
  },
});

/** Those whose instructions GNU's assembler for AArch64 takes only if it is told to. */
const FOR_ASSEMBLER = `
  aes bf16 complxnum crc crypto cssc dotprod f32mm f64mm flagm fp16fml fullfp16 hbc i8mm lor ls64 lse mops mte pan pauth
  predres rand ras rcpc rdm sb sha2 sha3 sm4 sme spe ssbs sve sve2 sve2-aes sve2-bitperm sve2-sha3 sve2-sm4 tme v8.1a
  v8.2a v8.3a v8.4a v8.5a v8.6a v8.7a v8.8a v9a v9.1a v9.2a v9.3a`;

export function assemblerFeaturesAmong(features: readonly string[]): string[] {
  return FOR_ASSEMBLER.split(/\s+/).filter((name) => features.includes(name));
}

/** The entries that count: where a feature stands twice, the last. */
export function featuresIn(list: string): string[] {
  const entries = list.split(',').filter((entry) => entry !== '');
  return [...new Map(entries.map((entry) => [entry.slice(1), entry])).values()];
}
