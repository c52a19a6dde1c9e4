/** Which of several units' definitions a name stands for, by a linker's rules. */
import type { ObjectSymbol } from '@placement/elf';
import { faultAt, type Unit } from '../unit.js';

enum Strength {
  Weak,
  Common,
  Strong,
}

function strengthOf({ binding, section }: ObjectSymbol): Strength {
  if (section === 'common') return Strength.Common;
  return binding === 'weak' || section?.group?.comdat ? Strength.Weak : Strength.Strong;
}

export function findDefinitions(units: readonly Unit[]): Map<string, ObjectSymbol> {
  const definitions = new Map<string, ObjectSymbol>();
  for (const unit of units) {
    for (const symbol of unit.object.symbols) {
      if (symbol.binding === 'local' || symbol.section === undefined) continue;
      const { name, size, value } = symbol;
      const rival = definitions.get(name);
      if (rival === undefined || strengthOf(symbol) > strengthOf(rival)) definitions.set(name, symbol);
      else if (strengthOf(symbol) === Strength.Strong)
        throw faultAt(unit, name, `\`${name}\` is defined in another file too`);
      else if (symbol.section === 'common' && rival.section === 'common')
        definitions.set(name, { ...rival, size: Math.max(size, rival.size), value: Math.max(value, rival.value) });
    }
  }
  return definitions;
}
