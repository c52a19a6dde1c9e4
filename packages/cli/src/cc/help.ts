export const CC_HELP = `Usage: placement cc [options] <files...>

Stands in for cc: clang makes the IR, Placement makes the code, and the system's
compiler driver links. \`placement c++\` stands in for c++.
placement-cc and placement-c++ are the same, in one word, and keep the compiler warm between commands.

Files: C, C++, .ll, .pir, .s, .S, objects, archives and shared libraries.

Options:
  -c, -S, -E          stop at an object, at assembly, or after preprocessing
  -o <file>           name the output
  -O0 ... -O3         choose the profile: debug for -O0, O2, O3, else release
  -g                  write DWARF debug information
  --target <name>     a target, or its Linux triple
  --profile <name>    overrule the profile that -O chose
  --allocator <name>  overrule the profile's allocator, perhaps with a plug-in
  --weights <file>    replace the spill weights with a plug-in's
  --split <method>    split live ranges before allocating
  --stats <file>      write time by phase, and spills and moves by function
  --jobs <number>     spread a large module over this many threads
  --homes             show where each named value lives
  --ignore-attribute <name>
                      take an unknown LLVM attribute as changing no behaviour
  --via llvm          let llc do all but allocation; riscv64 is then a target
  --keep-going        with it, leave to LLVM what the bridge can't carry

Other options are clang's. Each goes to clang, the assembler or the linker, is
known to change nothing, or is refused by name.
Set PLACEMENT_CLANG to choose a clang, and PLACEMENT_LLC an llc.
`;
