import { NONE, type RegisterId } from '@placement/contracts';

/** In the order of their DWARF numbers. */
export const INTEGER_REGISTERS = [
  ...['rax', 'rdx', 'rcx', 'rbx', 'rsi', 'rdi', 'rbp', 'rsp'],
  ...['r8', 'r9', 'r10', 'r11', 'r12', 'r13', 'r14', 'r15'],
];
export const FLOAT_REGISTERS = Array.from({ length: 16 }, (_, index) => `xmm${index}`);
/** By id. */
export const REGISTERS = [...INTEGER_REGISTERS, ...FLOAT_REGISTERS];

export const idsOf = (names: readonly string[]): RegisterId[] => names.map((name) => REGISTERS.indexOf(name));
export const [RAX, RBX, RCX, RDX, RSI, RDI] = idsOf(['rax', 'rbx', 'rcx', 'rdx', 'rsi', 'rdi']);
export const [RBP, RSP, XMM0] = idsOf(['rbp', 'rsp', 'xmm0']);

/** The name of the register's lowest bytes. */
export function nameAt(size: number, id: RegisterId): string {
  const name = REGISTERS[id];
  if (id >= XMM0) return size > 16 ? (size > 32 ? 'z' : 'y') + name.slice(1) : name;
  if (size >= 8) return name;
  if (/\d/.test(name)) return name + (size === 1 ? 'b' : size === 2 ? 'w' : 'd');
  const word = name.slice(1);
  return size === 1 ? `${word.replace('x', '')}l` : size === 2 ? word : `e${word}`;
}

/** The name of its second byte, which only four registers have. */
export function highByteOf(id: RegisterId): string | undefined {
  return id <= RBX ? `${REGISTERS[id][1]}h` : undefined;
}

let idsByName: Map<string | undefined, RegisterId> | undefined;

/** The register that has a part of this name, or `NONE`. */
export function registerNamed(name: string): RegisterId {
  idsByName ??= new Map(
    REGISTERS.flatMap((_, id) =>
      [highByteOf(id), ...[1, 2, 4, 8, 32, 64].map((size) => nameAt(size, id))].map((part) => [part, id] as const),
    ),
  );
  return idsByName.get(name.toLowerCase().replace(/^%/, '')) ?? NONE;
}

/** The register that a constraint such as `{eax}` names, or `NONE`. */
export function registerInBraces(code: string): RegisterId {
  return code.startsWith('{') ? registerNamed(code.slice(1, -1)) : NONE;
}
