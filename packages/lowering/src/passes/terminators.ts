/**
 * Makes a draft's terminators. Each has the fields of every kind, so the passes meet one shape: with one for each kind,
 * V8 throws away their optimised code when the first rare kind turns up.
 */
import type { Block, BlockId, Branch, IndirectJump, Jump, Operand, Position, Return, Switch } from '@placement/ir';
import type { Terminator, Unreachable } from '@placement/ir';

type Fields<Kind> = Omit<Kind, 'kind'>;
type AllFields = Fields<Jump> & Fields<Branch> & Fields<Switch> & Fields<IndirectJump> & Fields<Return>;

const UNUSED = -1;
const EMPTY: never[] = [];

function blank<Kind extends Terminator['kind']>(kind: Kind, position: Position): AllFields & { kind: Kind } {
  return {
    kind,
    position,
    target: UNUSED,
    condition: UNUSED,
    whenTrue: UNUSED,
    whenFalse: UNUSED,
    probability: undefined,
    value: UNUSED,
    cases: EMPTY,
    otherwise: UNUSED,
    address: UNUSED,
    targets: EMPTY,
    values: EMPTY,
  };
}

export function jump(target: BlockId, position: Position): Jump {
  const terminator = blank('jump', position);
  terminator.target = target;
  return terminator;
}

export function branch(
  condition: Operand,
  whenTrue: BlockId,
  whenFalse: BlockId,
  probability: number | undefined,
  position: Position,
): Branch {
  const terminator = blank('branch', position);
  terminator.condition = condition;
  terminator.whenTrue = whenTrue;
  terminator.whenFalse = whenFalse;
  terminator.probability = probability;
  return terminator;
}

export function switchOn(value: Operand, cases: Switch['cases'], otherwise: BlockId, position: Position): Switch {
  const terminator = blank('switch', position);
  terminator.value = value;
  terminator.cases = cases;
  terminator.otherwise = otherwise;
  return terminator;
}

export function indirectJump(address: Operand, targets: BlockId[], position: Position): IndirectJump {
  const terminator = blank('indirectJump', position);
  terminator.address = address;
  terminator.targets = targets;
  return terminator;
}

export function returning(values: Operand[], position: Position): Return {
  const terminator = blank('return', position);
  terminator.values = values;
  return terminator;
}

export function unreachable(position: Position): Unreachable {
  return blank('unreachable', position);
}

const OWN_KEYS: { readonly [Each in Terminator as Each['kind']]: readonly (keyof Each)[] } = {
  jump: ['target'],
  branch: ['condition', 'whenTrue', 'whenFalse', 'probability'],
  switch: ['value', 'cases', 'otherwise'],
  indirectJump: ['address', 'targets'],
  return: ['values'],
  unreachable: [],
};

/** For blocks that leave this package: a valid module's terminators have none of the other kinds' fields. */
export function withPlainTerminators(blocks: readonly Block[]): Block[] {
  return blocks.map(({ name, phis, instructions, terminator: padded }) => {
    const terminator = { kind: padded.kind, position: padded.position };
    for (const key of OWN_KEYS[padded.kind]) Reflect.set(terminator, key, Reflect.get(padded, key));
    return { name, phis, instructions, terminator: terminator as Terminator };
  });
}

/** Replaces each target in place with its entry in the table. */
export function retarget(terminator: Terminator, table: readonly BlockId[]): void {
  if (terminator.kind === 'branch') {
    terminator.whenTrue = table[terminator.whenTrue];
    terminator.whenFalse = table[terminator.whenFalse];
  } else if (terminator.kind === 'jump') {
    terminator.target = table[terminator.target];
  } else if (terminator.kind === 'switch') {
    const { cases } = terminator;
    terminator.otherwise = table[terminator.otherwise];
    for (let index = 0; index < cases.length; index++) cases[index].target = table[cases[index].target];
  } else if (terminator.kind === 'indirectJump') {
    renumberBlocks(terminator.targets, table);
  }
}

export function renumberBlocks(blocks: BlockId[], table: readonly BlockId[]): void {
  for (let index = 0; index < blocks.length; index++) blocks[index] = table[blocks[index]];
}
