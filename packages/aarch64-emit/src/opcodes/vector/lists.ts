/** NEON's rows that name a list of registers in a row: structured loads and stores, and table look-ups. */
import { Constraint } from '@placement/contracts';
import { family, type Opcode, opcode, type Parameter, reads, writes } from '@placement/machine-ir';
import { familyOfTwo } from '../forms.js';
import { type Lanes, whole } from './lanes.js';

const bytes = (size: number) => ({ names: [], size });

function listOf<Item>(count: number, item: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => item(index));
}

const holesFrom = (first: number, count: number) => `{${listOf(count, (index) => `{${first + index}}`).join(', ')}}`;
const fieldsOf = (name: string, count: number) => listOf(count, (index) => (index === 0 ? name : `${name}+${index}`));

/** Those that are made so far. Each may also step its base past the bytes that it moves. */
export const STRUCTURED_ACCESSES = new Set<Opcode>();

/** Its last argument is memory, at a register alone. */
function access(mnemonic: string, list: Parameter[], count: number, lane: string, size: number, bits: string): Opcode {
  const memory = (mnemonic.startsWith('ld') ? reads : writes)(bytes(size));
  const row = opcode(`${mnemonic} ${holesFrom(0, count)}${lane}, {${list.length}}`, [...list, memory], {
    encoding: `${fieldsOf('Vt', count).join()},[Rn]+${size} = ${bits} Rn Rt`,
  });
  STRUCTURED_ACCESSES.add(row);
  return row;
}

/** By the count of registers, from one. */
const WOVEN = ['0111', '1000', '0100', '0000'];
const END_TO_END = ['0111', '1010', '0110', '0010'];

function ofWholeRegisters(isLoad: boolean, isWoven: boolean): (count: number, lanes: Lanes) => Opcode {
  return familyOfTwo((count, { q, size, view }) => {
    const list = listOf(count, () => (isLoad ? writes : reads)(view));
    const bits = `0 ${q} 0011000 ${Number(isLoad)} 000000 ${(isWoven ? WOVEN : END_TO_END)[count - 1]} 2:${size}`;
    return access(`${isLoad ? 'ld' : 'st'}${isWoven ? count : 1}`, list, count, '', count * view.size, bits);
  });
}

/** Memory has the first lane of each register, then the second of each, and so on. */
export const LOAD_WOVEN = ofWholeRegisters(true, true);
export const STORE_WOVEN = ofWholeRegisters(false, true);
export const LOAD_END_TO_END = ofWholeRegisters(true, false);
export const STORE_END_TO_END = ofWholeRegisters(false, false);

function oneStructure(q: number, isLoad: boolean, count: number, scale: number, rest: number): string {
  return `0 ${q} 0011010 ${Number(isLoad)} ${(count - 1) & 1} 00000 2:${scale} ${(count - 1) >> 1} 3:${rest}`;
}

export const LOAD_ALL_LANES = familyOfTwo((count: number, { q, size, view }: Lanes) => {
  const list = listOf(count, () => writes(view));
  return access(`ld${count}r`, list, count, '', count << size, oneStructure(q, true, count, 3, size));
});

function ofOneLane(isLoad: boolean): (bits: number) => (count: number, lane: number) => Opcode {
  return family((laneBits) =>
    familyOfTwo((count, lane) => {
      const { size, element } = whole(laneBits);
      const results = listOf(isLoad ? count : 0, (index) => writes(element, Constraint.Tied, count + index));
      const list = [...results, ...listOf(count, () => reads(element))];
      const index = (lane << size) | Number(size === 3);
      const bits = oneStructure(index >> 3, isLoad, count, Math.min(size, 2), index & 7);
      return access(`${isLoad ? 'ld' : 'st'}${count}`, list, count, `[${lane}]`, count << size, bits);
    }),
  );
}

/** A load has its results, and then the registers whose other lanes they keep. */
export const LOAD_LANE = ofOneLane(true);
export const STORE_LANE = ofOneLane(false);

function lookingUp(keeps: boolean): (count: number, lanes: Lanes) => Opcode {
  return familyOfTwo((count, { q, view }) => {
    const result = keeps ? [writes(view, Constraint.Tied, 1), reads(view)] : [writes(view)];
    const parameters = [...result, ...listOf(count, () => reads(whole(8).view)), reads(view)];
    const spelling = `${keeps ? 'tbx' : 'tbl'} {0}, ${holesFrom(result.length, count)}, {${result.length + count}}`;
    const bits = `0 ${q} 001110 00 0 Rm 0 2:${count - 1} ${Number(keeps)} 00 Rn Rd`;
    return opcode(spelling, parameters, { encoding: `Vd,${fieldsOf('Vn', count).join()},Vm = ${bits}` });
  });
}

/** An index beyond the table gives zero, or keeps the byte that was there. */
export const TBL = lookingUp(false);
export const TBX = lookingUp(true);
