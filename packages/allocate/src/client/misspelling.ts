/** Other forms of the fields' words, which are too far from them to count as slips. */
const OTHER_FORMS = new Map(
  Object.entries({
    clobbering: 'clobbers',
    commutable: 'commutes',
    commutative: 'commutes',
    commuting: 'commutes',
    memlimit: 'memoryLimit',
    regclass: 'class',
    registerclass: 'class',
    remat: 'rematerialisable',
    undef: 'undefined',
  }),
);

/**
 * The field that a key of the client's own object seems to be meant for. Such an object may have any keys, so only a
 * near miss counts: `clobber`, `safe_point` and `isCall` do, while `callee`, `cost` and `operator` don't.
 */
export function fieldMeantBy(key: string, fields: readonly string[]): string | undefined {
  const word = plain(key.replace(/^is(?=[A-Z_])/, ''));
  return fields.find((field) => OTHER_FORMS.get(word) === field || resembles(word, plain(field)));
}

function plain(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, '');
}

/** Short words lie close together, so they must start alike, and may differ by less. */
function resembles(word: string, field: string): boolean {
  if (field.length < 8) return word[0] === field[0] && isWithin(1, word, field);
  return isWithin(2, word, field);
}

/** Whether so many insertions, deletions, substitutions or exchanges of neighbours make one word the other. */
function isWithin(edits: number, first: string, second: string): boolean {
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  if (same === first.length && same === second.length) return true;
  if (edits === 0) return false;
  const skipping = (inFirst: number, inSecond: number): boolean =>
    isWithin(edits - 1, first.slice(same + inFirst), second.slice(same + inSecond));
  const isExchange = first[same] === second[same + 1] && first[same + 1] === second[same];
  return skipping(1, 0) || skipping(0, 1) || skipping(1, 1) || (isExchange && skipping(2, 2));
}
