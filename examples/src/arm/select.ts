/** Each operation's instructions, and all that the allocator must know about them. */
import { def, earlyDef, group, type InstructionDescription, type Operand, use } from '@placement/allocate';
import type { Operation, Value } from './program.js';

export interface Instruction {
  /** `$1` is operand 1, and `$1.0` the first of the registers that it is made of. */
  readonly text: string;
  readonly description?: InstructionDescription<Value>;
  readonly targets?: readonly number[];
}

/** The standard's places for the first parameters. The others are words on the stack. */
const PARAMETER_REGISTERS = ['r0', 'r1', 'p1', 's0', 'd1', 'q1'];
const RESULT_REGISTERS = ['r0', 'q0'];

export function select(operation: Operation, nameOf: (callee: number) => string): Instruction[] {
  const { opcode, outputs, inputs, constant, targets } = operation;
  const [defs, uses] = [outputs.map((value) => def(value)), inputs.map((value) => use(value))];
  const one = (text: string, operands: Operand<Value>[] = [...defs, ...uses], traits = {}): Instruction[] => [
    { text, description: { name: opcode, operands, ...traits }, targets },
  ];
  const single = (lane: number) => ({ part: { class: 's', offset: lane * 4 } });
  const double = (half: number) => ({ part: { class: 'd', offset: half * 8 } });

  switch (opcode) {
    case 'constant':
      return one(`movw $0, #${constant & 0xffff}; movt $0, #${constant >>> 16}`);
    case 'memory':
      return one('movw $0, #:lower16:memory; movt $0, #:upper16:memory');
    case 'copy':
      return one('', undefined, { copy: true });
    case 'add':
      return one('add $0, $1, $2');
    case 'mix':
      return one('eor $0, $1, $2, ror #7');
    case 'toSingle':
    case 'fromSingle':
      return one('vmov $0, $1');
    case 'toFloat':
      return one('vcvt.f32.s32 $0, $1');
    case 'toDouble':
      return one('vcvt.f64.s32 $0, $1');
    case 'join':
    case 'separate':
      return one('vmov $0, $1, $2');
    case 'addDoubles':
    case 'addQuads':
      return one('vadd.i32 $0, $1, $2');
    case 'splat':
      return one('vdup.32 $0, $1');

    // One value in an even register and the next.
    case 'multiplyLong':
      return one('umull $0.0, $0.1, $1, $2');
    case 'addLong':
      return one('adds $0.0, $1.0, $2.0; adc $0.1, $1.1, $2.1', undefined, { clobbers: ['nzcv'] });

    // Parts. A quad that has a single as an operand gets one of q0 to q7, since the others have none.
    case 'half':
      return one('mov $0, $1', [...defs, use(inputs[0], { part: { class: 'r', offset: constant * 4 } })]);
    case 'lane':
      return one('vmov.f32 $0, $1', [...defs, use(inputs[0], single(constant))]);
    case 'addPairwise':
      return one('vpadd.i32 $0, $1, $2', [...defs, use(inputs[0], double(0)), use(inputs[0], double(1))]);
    case 'setLane':
      return one('vmov.f32 $0, $2', [def(outputs[0], { ...single(constant), tied: 1 }), ...uses]);
    case 'setHalf':
      return one('vmov $0, $2', [def(outputs[0], { ...double(constant), tied: 1 }), ...uses]);

    // Groups: separate values that must lie side by side.
    case 'loadTwo':
      return one(`ldrd $0, $1, [$2, #${constant * 8}]`, [...group('pair', defs), ...uses]);
    case 'storeTwo':
      return one(`strd $1, $2, [$0, #${constant * 8}]`, [uses[0], ...group('pair', uses.slice(1))]);
    case 'loadAlternate':
      return one('vld2.32 {$0, $1}, [$2]', [...group('twoDoubles', defs), ...uses]);
    case 'lookUp': {
      const indices = earlyDef<Value>({ name: 'indices', class: 'd' });
      const operands = [...defs, ...group('threeDoubles', uses.slice(0, 3)), uses[3], indices];
      return one('vshr.u8 $5, $4, #3; vtbl.8 $0, {$1, $2, $3}, $5', operands);
    }

    // The flags are a value like any other, but that they can't be spilled.
    case 'compare':
      return one('cmp $1, $2');
    case 'select': {
      const move = outputs[0].class === 'r' ? 'movlt' : 'vmovlt.f64';
      return one(`${move} $0, $2`, [def(outputs[0], { tied: 3 }), ...uses]);
    }
    case 'branch':
      return one('blt');
    case 'jump':
      return one('b');

    case 'parameters':
      return one('', outputs.map(parameter));
    case 'return':
      return one('leave', fixed(use, inputs, RESULT_REGISTERS));
    case 'print':
      return one('bl print', fixed(use, inputs, PARAMETER_REGISTERS), { call: true });
    case 'call': {
      const stores = uses
        .slice(PARAMETER_REGISTERS.length)
        .flatMap((argument, index) => one(`str $0, [sp, #${index * 4}]`, [argument]));
      const operands = [...fixed(def, outputs, RESULT_REGISTERS), ...fixed(use, inputs, PARAMETER_REGISTERS)];
      return [...stores, ...one(`bl ${nameOf(constant)}`, operands, { call: true })];
    }
  }
}

function fixed(role: typeof use, values: readonly Value[], registers: readonly string[]): Operand<Value>[] {
  return values.slice(0, registers.length).map((value, index) => role(value, { fixed: registers[index] }));
}

function parameter(value: Value, index: number): Operand<Value> {
  const word = index - PARAMETER_REGISTERS.length;
  return def(value, word < 0 ? { fixed: PARAMETER_REGISTERS[index] } : { stackArgument: word * 4 });
}
