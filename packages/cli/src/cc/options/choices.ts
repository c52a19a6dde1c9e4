/** The options that we apply to a module ourselves. */
import type { SectionChoices } from '@placement/compiler';
import type { CodeChoices } from '../../build/code-choices.js';

/** x86_64's, as gcc spells them. clang has none of these, and puts AArch64's in its IR. */
export const FIXED_REGISTER = /^-ffixed-%?(rbx|r1[0-5]|xmm(?:[89]|1[0-5]))$/;

export const SECTIONS_BY_FLAG = new Map<string, SectionChoices>([
  ['-ffunction-sections', { forEachFunction: true }],
  ['-fno-function-sections', { forEachFunction: false }],
  ['-fdata-sections', { forEachDatum: true }],
  ['-fno-data-sections', { forEachDatum: false }],
  ['-fzero-initialized-in-bss', { storesZeros: false }],
  ['-fno-zero-initialized-in-bss', { storesZeros: true }],
]);

/** For C they go to clang too, as an attribute may overrule them for one function. */
export const CODE_BY_FLAG = new Map<string, CodeChoices>([
  ['-fno-omit-frame-pointer', { framePointer: true }],
  ['-fomit-frame-pointer', { framePointer: false }],
  // IR doesn't say which of its objects are arrays, so each level guards each function.
  ['-fstack-protector', { stackProtector: true }],
  ['-fstack-protector-strong', { stackProtector: true }],
  ['-fstack-protector-all', { stackProtector: true }],
  ['-fno-stack-protector', { stackProtector: false }],
  ['-fcf-protection', { markBranchTargets: true, shadowStack: true }],
  ['-fcf-protection=full', { markBranchTargets: true, shadowStack: true }],
  ['-fcf-protection=branch', { markBranchTargets: true, shadowStack: false }],
  ['-fcf-protection=return', { markBranchTargets: false, shadowStack: true }],
  ['-fcf-protection=none', { markBranchTargets: false, shadowStack: false }],
  ['-mbranch-protection=standard', { markBranchTargets: true, signedReturns: true }],
  ['-mbranch-protection=bti', { markBranchTargets: true, signedReturns: false }],
  ['-mbranch-protection=pac-ret', { markBranchTargets: false, signedReturns: true }],
  ['-mbranch-protection=none', { markBranchTargets: false, signedReturns: false }],
  ['-mstackrealign', { realignStack: true }],
  ['-mno-stackrealign', { realignStack: false }],
  ['-mno-red-zone', { noRedZone: true }],
  ['-mred-zone', { noRedZone: false }],
  ['-fno-jump-tables', { noJumpTables: true }],
  ['-fjump-tables', { noJumpTables: false }],
  ['-fno-plt', { noPlt: true }],
  ['-fplt', { noPlt: false }],
  ['-fpic', { shared: true }],
  ['-fPIC', { shared: true }],
  ['-shared', { shared: true }],
]);
