/** The words around a parameter, an argument or a result. A convention stands among those of the result. */
import { ClosedList } from './closed-list.js';

const CONVENTIONS = `
  aarch64_*, amdgpu_*, anyregcc, arm_*, avr_*, cc*, cfguard_checkcc, cheriot_*, cxx_fast_tlscc, ghccc, graalcc, hhvm*,
  intel_ocl_bicc, m68k_*, msp430_intrcc, ptx_*, riscv_*, spir_*,
  swiftcc, swifttailcc, tailcc, webkit_jscc, x86_fastcallcc, x86_intrcc, x86_regcallcc, x86_stdcallcc,
  x86_thiscallcc, x86_vectorcallcc`;

export const VALUE_ATTRIBUTES = new ClosedList('attribute or convention', {
  honoured: `
    align, alignstack, byval, elementtype, signext, sret, zeroext, coldcc, preserve_allcc, preserve_mostcc,
    preserve_nonecc, win64cc`,
  // Promises about the value, and names for C's convention.
  harmless: `
    allocalign, allocptr, captures, dead_on_return, dead_on_unwind, dereferenceable, dereferenceable_or_null,
    immarg, initializes, noalias, nocapture, noext, nofpclass, nofree, nonnull, noundef, range, readnone,
    readonly, returned, writable, writeonly, ccc, fastcc, x86_64_sysvcc`,
  refused: {
    'calls are not made in that way': `
      byref, inalloca, inreg, nest, preallocated, swiftasync, swifterror, swiftself, ${CONVENTIONS}`,
  },
});
