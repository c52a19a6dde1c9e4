import { ANY_LANE, type Shuffle, type TargetIntrinsic } from '../instructions.js';
import { isVector, laneTypeOf, vectorType } from '../types.js';
import type { Statement } from './statement.js';

/** `shuffle LEFT, RIGHT, [LANE, ...]` */
export function parseShuffle(statement: Statement): Shuffle {
  const { scope, position } = statement;
  const { scanner } = scope;
  const written = [0, 1].map(() => {
    const operand = scope.written();
    scanner.expect(',');
    return operand;
  });
  const type = scope.commonType(written);
  if (!isVector(type)) return statement.fail(`\`shuffle\` does not work on ${type}`);
  const [left, right] = written.map((operand) => scope.typed(operand, type));
  const lanes = scanner.bracketed('[]', () => (scanner.accept('undefined') ? ANY_LANE : scanner.count()));
  if (lanes.length === 0) statement.fail('a `shuffle` gives at least one lane');
  const result = statement.result(vectorType(lanes.length, laneTypeOf(type)));
  return { kind: 'shuffle', result, left, right, lanes, position };
}

/** `target_intrinsic "NAME"(OPERAND, ...)` */
export function parseTargetIntrinsic(statement: Statement): TargetIntrinsic {
  const { scope, position } = statement;
  const name = scope.scanner.string();
  const operands = scope.scanner.bracketed('()', () => scope.operand(undefined));
  const results = statement.results(statement.destinations.map((_, index) => statement.requiredType(index)));
  return { kind: 'targetIntrinsic', name, results, arguments: operands, position };
}
