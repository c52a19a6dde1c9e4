/** `llvm.read_register` and `llvm.write_register`, which serve global register variables and system registers. */
import type { SsaOperand } from '@placement/ir';
import type { FunctionReader } from '../function/function-reader.js';
import { volatile } from './assembled.js';
import { type Expansion, lanewise } from './expander.js';

const GENERAL_REGISTER = /^(?:[xw]\d+|w?sp|fp|lr)$/;
/** The fields of a system register's number, of which the first lacks its upper bit. */
const NUMBERED_REGISTER = /^(\d):(\d):(\d+):(\d+):(\d)$/;

/** AArch64's system registers are read and written by instructions of their own. */
function systemRegisterOf({ module, emit }: FunctionReader, name: string): string | undefined {
  if (!/^[\w:]+$/.test(name)) throw emit.error(`\`${name}\` is not the name of a register`);
  if (module.target !== 'aarch64' || GENERAL_REGISTER.test(name)) return undefined;
  return name.replace(NUMBERED_REGISTER, (_, first: string, ...rest: string[]) =>
    [`s${Number(first) | 2}`, rest[0], `c${rest[1]}`, `c${rest[2]}`, rest[3]].join('_'),
  );
}

export function registerAccess(reader: FunctionReader, name: string, writes: boolean): Expansion {
  const system = systemRegisterOf(reader, name);
  if (system !== undefined) {
    return writes ? volatile('i', `msr ${system}, $0`, 'r,~{memory}') : volatile('', `mrs $0, ${system}`, '=r');
  }
  if (!writes) return lanewise('', ({ emit }, _, type) => emit.readRegister(name, type));
  return lanewise('i', ({ emit }, [value]): SsaOperand[] => {
    emit.writeRegister(name, value);
    return [];
  });
}
