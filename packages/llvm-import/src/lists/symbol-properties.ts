/** The words that a global or a function's header may have besides its linkage, visibility and attributes. */
import { ClosedList } from './closed-list.js';

export const SYMBOL_PROPERTIES = new ClosedList('property', {
  honoured: `
    align, comdat=any, comdat=nodeduplicate, personality, prefix, prologue, section, thread_local=initialexec,
    thread_local=localdynamic, thread_local=localexec`,
  // DLLs are not ELF's.
  harmless: `
    code_model=small, code_model=tiny, dllexport, dllimport, externally_initialized, local_unnamed_addr,
    no_sanitize_address, no_sanitize_hwaddress, sanitize_address_dyninit, unnamed_addr`,
  refused: {
    'there is one address space': 'addrspace',
    'only the small code model is': 'code_model',
    'ELF has only `any` and `nodeduplicate`': 'comdat',
    "LLVM's collector strategies are not; the portable IR has stack maps of its own": 'gc',
    'a module is one partition': 'partition',
    'memory is not tagged': 'sanitize_memtag',
  },
});
