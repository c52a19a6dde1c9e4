import { ContractError } from '../errors.js';
import { type ClassData, MOST_UNSPILLABLE_REGISTERS, SIZES } from '../machine-description.js';
import { Machine } from '../machine.js';
import { type Scanner, spell } from './scanner.js';

type Size = ClassData['size'];

const RANGE = /^(.*?)(\d{1,9})\.\.\1(\d{1,9})$/;

/** Reads from the keyword `machine` to its closing brace. */
export function readMachine(scanner: Scanner): Machine {
  const start = scanner.take();
  const name = scanner.name("the machine's name").text;
  const classes: ClassData[] = [];
  scanner.expect('{');
  scanner.skipSeparators();
  while (!scanner.accept('}')) classes.push(readClass(scanner));
  try {
    return new Machine({ name, classes });
  } catch (error) {
    if (error instanceof ContractError) scanner.fail(error.message, start);
    throw error;
  }
}

function readClass(scanner: Scanner): ClassData {
  if (!scanner.accept('class'))
    scanner.expected(
      '`class`, `order`, `saved`, `pushed`, `paired`, `staging`, `scratch`, `subset`, `unspillable` or `}`',
    );
  const name = scanner.name("the class's name").text;
  const size = readSize(scanner, 8);
  const registers = scanner.parenthesisedList(() => readDeclaredRegisters(scanner)).flat();
  const order = registers.map((register) => register.name);
  const data: ClassData = {
    name,
    size,
    registers,
    order,
    calleeSaved: [],
    argumentStaging: [],
    scratchShared: [],
    subsets: [],
  };
  const known = new Set(order);
  const readKnown = (): string[] => {
    const token = scanner.current;
    const names = readRange(scanner);
    const unknown = names.find((entry) => !known.has(entry));
    return unknown === undefined ? names : scanner.fail(`class \`${name}\` has no register \`${unknown}\``, token);
  };
  const readSaved = (): ClassData['calleeSaved'] => {
    const names = readKnown();
    const savedSize = readSize(scanner, size);
    return names.map((register) => ({ register, size: savedSize }));
  };
  const readSet = (): string[] => scanner.parenthesisedList(readKnown).flat();
  for (;;) {
    scanner.skipSeparators();
    if (scanner.accept('order')) data.order = readSet();
    else if (scanner.accept('saved'))
      data.calleeSaved = data.calleeSaved.concat(scanner.parenthesisedList(readSaved).flat());
    else if (scanner.accept('pushed')) data.saves = 'pushed';
    else if (scanner.accept('paired')) data.saves = 'paired';
    else if (scanner.accept('staging')) data.argumentStaging = data.argumentStaging.concat(readSet());
    else if (scanner.accept('scratch')) data.scratchShared = data.scratchShared.concat(readSet());
    else if (scanner.accept('subset')) data.subsets.push({ name: scanner.name('a name').text, registers: readSet() });
    else if (scanner.accept('unspillable')) data.spillable = false;
    else return data;
  }
}

/** The Machine's schema checks that it is one of the sizes. */
function readSize(scanner: Scanner, otherwise: Size): Size {
  return scanner.accept(':') ? (scanner.integer('a size in bytes', 1, 64) as Size) : otherwise;
}

function readDeclaredRegisters(scanner: Scanner): ClassData['registers'] {
  const names = readRange(scanner);
  const registers: ClassData['registers'] = names.map((name) => ({ name }));
  if (scanner.accept('=')) {
    const first = scanner.integer('a DWARF number', 0, Number.MAX_SAFE_INTEGER);
    registers.forEach((register, index) => (register.dwarf = first + index));
  }
  if (scanner.sees('(')) scanner.parenthesised(() => dealOutPieces(scanner, registers));
  return registers;
}

/** Each register gets a run of the pieces, all of one length. `by N` says how far apart the runs start. */
function dealOutPieces(scanner: Scanner, registers: ClassData['registers']): void {
  const token = scanner.current;
  const pieces = scanner.list(() => readRange(scanner)).flat();
  const step = scanner.accept('by') ? scanner.integer('a step', 1) : pieces.length / registers.length;
  const length = pieces.length - (registers.length - 1) * step;
  if (!Number.isInteger(step) || length < 1) {
    scanner.fail(`${pieces.length} registers cannot be dealt out evenly to ${registers.length}`, token);
  }
  if (length > Math.max(...SIZES)) scanner.fail(`no register can be made of ${length} others`, token);
  registers.forEach((register, index) => (register.madeOf = pieces.slice(index * step, index * step + length)));
}

function readRange(scanner: Scanner): string[] {
  const token = scanner.name('a register');
  if (token.kind === 'string' || !token.text.includes('..')) return [token.text];
  const [, prefix, first, last] = RANGE.exec(token.text) ?? [];
  const length = Number(last) - Number(first) + 1;
  if (!(length > 0)) scanner.expected('a rising range such as `r0..r7`', token);
  if (length > MOST_UNSPILLABLE_REGISTERS) scanner.fail(`no class can have ${length} registers`, token);
  return Array.from({ length }, (_, index) => `${prefix}${Number(first) + index}`);
}

export function printMachine({ data }: Machine): string {
  return [`machine ${spell(data.name)} {`, ...data.classes.flatMap(printClass), '}'].join('\n');
}

function printClass(data: ClassData): string[] {
  const register = (name: string): string => (name.includes('..') ? JSON.stringify(name) : spell(name));
  const clause = (head: string, items: string[]): string[] =>
    items.length > 0 ? [`    ${head}(${items.join(', ')})`] : [];
  const declared = data.registers.map(
    ({ name, dwarf, madeOf }) =>
      register(name) +
      (dwarf === undefined ? '' : `=${dwarf}`) +
      (madeOf ? `(${madeOf.map(register).join(', ')})` : ''),
  );
  const isInOrder = data.registers.every(({ name }, index) => name === data.order[index]);
  const saved = data.calleeSaved.map(
    (entry) => register(entry.register) + (entry.size === data.size ? '' : `:${entry.size}`),
  );
  return [
    `  class ${spell(data.name)}:${data.size}(${declared.join(', ')})`,
    ...clause('order', isInOrder ? [] : data.order.map(register)),
    ...clause('saved', saved),
    ...(data.saves === undefined ? [] : [`    ${data.saves}`]),
    ...clause('staging', data.argumentStaging.map(register)),
    ...clause('scratch', data.scratchShared.map(register)),
    ...data.subsets.flatMap((subset) => clause(`subset ${spell(subset.name)}`, subset.registers.map(register))),
    ...(data.spillable === false ? ['    unspillable'] : []),
  ];
}
