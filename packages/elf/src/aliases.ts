import { ObjectError } from './object.js';
import { type Alias, type Label, NOWHERE } from './recording.js';

/** An alias has its target's place, and also the type and size of that. */
export function defineAliases(aliases: Alias[]): void {
  const waiting = new Map<Label, Alias>();
  for (const alias of aliases.splice(0)) waiting.set(alias.label, alias);
  for (const first of waiting.values()) {
    const chain: Alias[] = [];
    for (let alias: Alias | undefined = first; alias !== undefined; alias = waiting.get(alias.target)) {
      waiting.delete(alias.label);
      chain.push(alias);
    }
    for (const { label, target, offset } of chain.reverse()) {
      if (target.span === NOWHERE)
        throw new ObjectError(`\`${label.name}\` stands for \`${target.name}\`, which has no place here`);
      label.span = target.span;
      label.offset = target.offset + offset;
      if (target.attributes === undefined) continue;
      const { type, size, end } = target.attributes;
      // The end moves with the start.
      label.attributes = { type, size, end: end && { ...end, offset: end.offset + offset }, ...label.attributes };
    }
  }
}
