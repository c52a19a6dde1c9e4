import type { Position } from '../source.js';
import { counted } from '../wording.js';
import type { LocalId } from '../operands.js';
import type { Passing } from '../signature.js';
import type { Type } from '../types.js';
import type { FunctionScope, LocalEntry } from './function-scope.js';
import { parseType } from './parse-constants.js';
import { parsePassing } from './parse-signature.js';

interface Destination {
  readonly local: LocalEntry;
  readonly passing: Passing;
  readonly position: Position;
}

/** One line of a body: its place, and what stands before its `=`. */
export class Statement {
  readonly position: Position;
  readonly destinations: readonly Destination[] = [];

  constructor(readonly scope: FunctionScope) {
    const { scanner } = scope;
    this.position = scanner.position;
    if (!scanner.is('local')) return;
    this.destinations = scanner.list(() => {
      const { position } = scanner;
      const local = scope.local();
      if (scanner.accept(':')) scope.settle(local, parseType(scanner), position);
      return { local, passing: parsePassing(scanner), position };
    });
    scanner.expect('=');
    const passed = this.destinations.find(({ passing }) => passing.kind !== 'direct');
    if (passed && !scanner.at('call') && !scanner.at('invoke'))
      scanner.fail('only the result of a call says how it is passed', passed.position);
  }

  /** A result's type, if it is written here or was declared. */
  statedType(index = 0): Type | undefined {
    return this.destinations.at(index)?.local.type;
  }

  /** The same, where the operands can't tell it. */
  requiredType(index = 0): Type {
    const destination = this.destinations.at(index) ?? this.wrongCount(index + 1);
    const { type, spelling } = destination.local;
    return (
      type ?? this.scope.scanner.fail(`write the type of ${spelling}, as in \`${spelling}: i64\``, destination.position)
    );
  }

  result(type: Type): LocalId {
    return this.results([type])[0];
  }

  /** Defines the destinations. A line that names none discards its results. */
  results(types: readonly Type[]): LocalId[] {
    const { scope, destinations } = this;
    if (destinations.length === 0) return types.map((type) => scope.discard(type));
    if (destinations.length !== types.length) this.wrongCount(types.length);
    return destinations.map(({ local, position }, index) => scope.assign(local, types[index], position));
  }

  fail(reason: string): never {
    return this.scope.scanner.fail(reason, this.position);
  }

  private wrongCount(count: number): never {
    return this.fail(`this gives ${counted(count, 'result')}, but the line names ${this.destinations.length}`);
  }
}
