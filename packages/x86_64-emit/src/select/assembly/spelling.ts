/** How the text names an operand, under each modifier, in AT&T's syntax and in Intel's. */
import { NONE, type RegisterId } from '@placement/contracts';
import { type AssemblyCode, bytesOf, type Type } from '@placement/ir';
import { type Argument, Base, displaced, Kind, withOffset } from '@placement/machine-ir';
import type { ChosenOperand } from '@placement/select';
import { highByteOf, nameAt, REGISTERS, XMM0 } from '../../registers.js';
import { spellMemory, spellSymbol } from '../../syntax.js';

const INTEGER_SIZES = new Map(Object.entries({ b: 1, w: 2, k: 4, q: 8 }));
const VECTOR_SIZES = new Map(Object.entries({ x: 16, t: 32, g: 64 }));
/** They pick a part of a register, and change nothing else. */
const PART = /^[bhwkqxtg]?$/;

export function spell(
  argument: Argument,
  modifier: string,
  operand: ChosenOperand,
  code: AssemblyCode,
): string | undefined {
  const isIntel = code.dialect === 'intel';
  if (modifier === 'A' && (argument.kind === Kind.Register || argument.kind === Kind.Memory)) {
    const target = spell(argument, 'q', operand, code);
    return isIntel || target === undefined ? target : `*${target}`;
  }
  if (argument.kind === Kind.Memory) return spellAddress(argument, modifier, isIntel);
  if (modifier === 'z') return isIntel ? '' : suffixOf(operand.type);
  if (argument.kind !== Kind.Register) return spellConstant(argument, modifier, isIntel);
  const name = nameOf(argument.id, modifier, operand);
  if (name === undefined || modifier === 'V') return name;
  if (modifier === 'a') return isIntel ? `[${name}]` : `(%${name})`;
  return isIntel ? name : `%${name}`;
}

function suffixOf(type: Type): string | undefined {
  return type.startsWith('f') ? undefined : 'bwlq'[Math.log2(bytesOf(type))];
}

/** Whether the code names `ah` or its like. */
export function namesHighByte(code: string): boolean {
  return /^\{[a-d]h\}$/i.test(code);
}

function nameOf(id: RegisterId, modifier: string, { type, code }: ChosenOperand): string | undefined {
  const isPlain = modifier === '' || modifier === 'V' || modifier === 'P';
  if (modifier === 'h' || (isPlain && namesHighByte(code))) return highByteOf(id);
  if (isPlain) return nameAt(bytesOf(type), id);
  const size = id < XMM0 && modifier === 'a' ? 8 : (id < XMM0 ? INTEGER_SIZES : VECTOR_SIZES).get(modifier);
  return size === undefined ? undefined : nameAt(size, id);
}

function spellConstant(constant: Argument, modifier: string, isIntel: boolean): string | undefined {
  const isSymbol = constant.kind === Kind.Symbol;
  const value = constant.wide ?? BigInt(constant.offset);
  const bare = isSymbol ? spellSymbol(constant) : `${value}`;
  if (modifier === 'n') return isSymbol ? `-(${bare})` : `${-value}`;
  if (modifier === 'a' && isSymbol) return isIntel ? `[rip+${bare}]` : `${bare}(%rip)`;
  if (/^(?:[acpPX]|cc)$/.test(modifier)) return bare;
  if (!PART.test(modifier)) return undefined;
  return isIntel ? `${isSymbol ? 'offset ' : ''}${bare}` : `$${bare}`;
}

function spellAddress(given: Argument, modifier: string, isIntel: boolean): string | undefined {
  if (!PART.test(modifier) && !/^[aHpP]$/.test(modifier)) return undefined;
  const address = modifier === 'H' ? displaced(given, 8) : given;
  const { base, id, index, mode, offset } = address;
  if (base === Base.Symbol && /^[pP]$/.test(modifier)) return spellSymbol(address);
  if (!isIntel) return spellMemory(address);
  if (base === Base.Symbol) return `[rip+${spellSymbol(address)}]`;
  const terms = base === Base.Register ? [REGISTERS[id]] : [];
  if (index !== NONE) terms.push(`${REGISTERS[index]}*${mode}`);
  return `[${withOffset(terms.join('+'), offset)}]`;
}
