import { StepTrait } from '@placement/ir';
import { bindsBodyAlone, FUNCTION_ATTRIBUTES } from '../lists/function-attributes.js';
import { featuresIn, TARGET_FEATURES } from '../lists/target-features.js';
import { readAttribute } from '../syntax/attributes.js';
import type { Scanner } from '../syntax/scanner.js';

/** The back end probes each time that the stack has grown by this much. */
const PROBE_INTERVAL = 4096;
const RESERVE = '+reserve-';

/** A group such as `#3`, or the attributes that stand on one header or call. Each is judged once, as it is read. */
export class AttributeSet {
  readonly honoured = new Map<string, string>();
  /** Why it can't stand anywhere. */
  private objection: string | undefined = undefined;
  /** Why it can't stand on a definition. */
  private objectionToBody: string | undefined = undefined;
  isDefined = false;
  /** The entries of `"target-features"` that are on, without their `+`. */
  readonly features: string[] = [];
  /** Those of them that change the code. */
  readonly honouredFeatures: string[] = [];
  readonly reservedRegisters: string[] = [];
  asksForCanary = false;
  /** What it says of a call that it stands on. */
  callTraits = StepTrait.None;

  /** `label` is such as `#3`. */
  constructor(readonly label = '') {}

  /** The reason to refuse it where it stands, once the whole module is read. */
  objectionAt(hasBody: boolean): string | undefined {
    if (!this.isDefined) return `attribute group ${this.label} is not defined: is the file cut short?`;
    return this.objection ?? (hasBody ? this.objectionToBody : undefined);
  }

  readOne(scanner: Scanner): void {
    const { name, value } = readAttribute(scanner);
    const objection = FUNCTION_ATTRIBUTES.objectionTo(name, value, scanner.ignored);
    if (objection !== undefined && bindsBodyAlone(name, value)) this.objectionToBody ??= objection;
    else this.objection ??= objection;
    if (FUNCTION_ATTRIBUTES.verdictOf(name, value)?.kind !== 'honoured') return;
    this.honoured.set(name, value);
    if (name === 'target-features') for (const feature of featuresIn(value)) this.addFeature(feature, scanner);
    else if (name.startsWith('ssp')) this.asksForCanary = true;
    else if (name === 'returns_twice') this.callTraits |= StepTrait.ReturnsTwice;
    else if (name === 'nocf_check') this.callTraits |= StepTrait.Untracked;
    else if (name === 'stack-probe-size' && !(Number(value) >= PROBE_INTERVAL)) {
      this.objectionToBody ??= `the attribute \`${name}\` is not supported below ${PROBE_INTERVAL}`;
    }
  }

  private addFeature(feature: string, { ignored }: Scanner): void {
    this.objectionToBody ??= TARGET_FEATURES.objectionTo(feature, '', ignored);
    if (feature.startsWith(RESERVE)) this.reservedRegisters.push(feature.slice(RESERVE.length));
    else if (feature.startsWith('+')) {
      this.features.push(feature.slice(1));
      if (TARGET_FEATURES.verdictOf(feature)?.kind === 'honoured') this.honouredFeatures.push(feature.slice(1));
    }
  }
}

/** The value of an honoured attribute, which is empty for a plain word. */
export function valueAmong(sets: readonly AttributeSet[], name: string): string | undefined {
  return sets.findLast(({ honoured }) => honoured.has(name))?.honoured.get(name);
}
