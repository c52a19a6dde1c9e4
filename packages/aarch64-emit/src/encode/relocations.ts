/** Which of the psABI's relocations a symbol gets, by the operand that it stands in and by its `mode`. */
import { Relocation } from '../opcodes/operands.js';

/** The psABI's `R_AARCH64_*`. */
export enum Elf {
  Abs64 = 257,
  Abs32 = 258,
  Prel64 = 260,
  Prel32 = 261,
  AdrPrelPgHi21 = 275,
  AddAbsLo12Nc = 277,
  Ldst8AbsLo12Nc = 278,
  Jump26 = 282,
  Call26 = 283,
  Ldst16AbsLo12Nc = 284,
  Ldst32AbsLo12Nc = 285,
  Ldst64AbsLo12Nc = 286,
  Ldst128AbsLo12Nc = 299,
  AdrGotPage = 311,
  Ld64GotLo12Nc = 312,
  TlsieAdrGottprelPage21 = 541,
  TlsieLd64GottprelLo12Nc = 542,
  TlsleMovwTprelG1 = 545,
  TlsleMovwTprelG0Nc = 548,
  TlsdescAdrPage21 = 562,
  TlsdescLd64Lo12 = 563,
  TlsdescAddLo12 = 564,
  TlsdescCall = 569,
}

export type Types = Partial<Record<Relocation, Elf>>;

/** It gives nothing for the name of an operand that is no symbol. */
export function typesOfSymbol(operand: string): Types | undefined {
  switch (operand) {
    case 'page':
      return {
        [Relocation.None]: Elf.AdrPrelPgHi21,
        [Relocation.Got]: Elf.AdrGotPage,
        [Relocation.ThreadOffset]: Elf.TlsieAdrGottprelPage21,
        [Relocation.Descriptor]: Elf.TlsdescAdrPage21,
      };
    case 'lo12':
      return { [Relocation.Low]: Elf.AddAbsLo12Nc, [Relocation.DescriptorLow]: Elf.TlsdescAddLo12 };
    case 'tprel_g1':
      return { [Relocation.LocalHigh]: Elf.TlsleMovwTprelG1 };
    case 'tprel_g0':
      return { [Relocation.LocalLow]: Elf.TlsleMovwTprelG0Nc };
    case 'callee':
      return { [Relocation.None]: Elf.Call26 };
    case 'tailCallee':
      return { [Relocation.None]: Elf.Jump26 };
    case 'descriptor':
      return { [Relocation.None]: Elf.TlsdescCall };
    default:
      return undefined;
  }
}

/** For a load or a store of two to the power `scale` bytes. */
export function typesOfAccess(scale: number): Types {
  const plain = [
    Elf.Ldst8AbsLo12Nc,
    Elf.Ldst16AbsLo12Nc,
    Elf.Ldst32AbsLo12Nc,
    Elf.Ldst64AbsLo12Nc,
    Elf.Ldst128AbsLo12Nc,
  ];
  if (scale !== 3) return { [Relocation.Low]: plain[scale] };
  return {
    [Relocation.Low]: plain[scale],
    [Relocation.GotLow]: Elf.Ld64GotLo12Nc,
    [Relocation.ThreadOffsetLow]: Elf.TlsieLd64GottprelLo12Nc,
    [Relocation.DescriptorLow]: Elf.TlsdescLd64Lo12,
  };
}
