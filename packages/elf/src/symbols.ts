import { Reference } from './format.js';
import type { Layout } from './layout.js';
import { ObjectError, type ObjectSection, type ObjectSymbol } from './object.js';
import { nameOfLabel } from './quoting.js';
import { type Label, NOWHERE } from './recording.js';
import { SectionFlag } from './section.js';

type Draft = { -readonly [Key in keyof ObjectSymbol]: ObjectSymbol[Key] };

export function isLocal({ span, attributes }: Label): boolean {
  return span !== NOWHERE && attributes?.binding === undefined;
}

/** An object's symbols. Those that only a relocation could need are made when one does. */
export class Symbols {
  readonly all: ObjectSymbol[] = [];
  private readonly byLabel = new Map<Label, Draft>();
  private readonly bySection: (ObjectSymbol | undefined)[] = [];

  constructor(
    private readonly sections: readonly ObjectSection[],
    private readonly layout: Layout,
    labels: Iterable<Label>,
  ) {
    for (const label of labels) {
      const { span, attributes, name } = label;
      const isWanted =
        span !== NOWHERE ||
        (attributes !== undefined && attributes.binding !== 'weak') ||
        attributes?.commonAlign !== undefined;
      if (isWanted && !name.startsWith('.L')) this.of(label, Reference.Address);
    }
  }

  of(label: Label, reference: Reference): ObjectSymbol {
    let symbol = this.byLabel.get(label);
    if (symbol === undefined) {
      this.byLabel.set(label, (symbol = this.describe(label)));
      this.all.push(symbol);
    }
    if (reference === Reference.ThreadLocal) symbol.type = 'threadLocal';
    return symbol;
  }

  ofSection(index: number): ObjectSymbol {
    return (this.bySection[index] ??= this.addLocal('', 'section', index, 0));
  }

  addLocal(name: string, type: ObjectSymbol['type'], section: number, value: number): ObjectSymbol {
    this.all.push({
      name,
      binding: 'local',
      visibility: 'default',
      type,
      section: this.sections[section],
      value,
      size: 0,
    });
    return this.all[this.all.length - 1];
  }

  private describe(label: Label): Draft {
    const { layout } = this;
    const name = nameOfLabel(label.name);
    const { binding, visibility = 'default', type = 'none', size = 0, end, commonAlign } = label.attributes ?? {};
    if (label.span === NOWHERE) {
      if (label.name.startsWith('.L')) throw new ObjectError(`the label \`${name}\` is not defined`);
      const section = commonAlign === undefined ? undefined : 'common';
      return { name, binding: binding ?? 'global', visibility, type, section, value: commonAlign ?? 0, size };
    }
    const section = this.sections[layout.sectionOf(label)];
    return {
      name,
      binding: binding ?? 'local',
      visibility,
      type: section.flags & SectionFlag.ThreadLocal ? 'threadLocal' : type,
      section,
      value: layout.addressOf(label),
      size: end === undefined ? size : layout.distance(end, label),
    };
  }
}
