/** The settings that may follow a phase's name, as in `greedy+grain=4`. */
import { wrongUsage } from '../failure.js';
import { EXEC_PREFIX } from './exec-allocator.js';

export type Setting = number | boolean;
export type Parameters = Readonly<Record<string, Setting | undefined>>;

export interface Tunable<Phase> {
  /** Each with its default. */
  readonly parameters: Parameters;
  create(parameters: Parameters): Phase;
}

/** A script's name may hold anything. */
const BEFORE_SETTING = /\+(?=\w+=[^+]*(?<!\.[cm]?[jt]s)(?:\+|$))/;

export function readSpecifier(specifier: string): { base: string; parameters: Parameters } {
  if (specifier.startsWith(EXEC_PREFIX)) return { base: specifier, parameters: {} };
  const [base, ...settings] = specifier.split(BEFORE_SETTING);
  const entries = settings.map((setting) => {
    const [name, text] = setting.split(/=(.*)/s);
    return [name, readSetting(name, text)] as const;
  });
  return { base, parameters: Object.fromEntries(entries) };
}

export function readSetting(name: string, text: string): Setting {
  if (text === 'true' || text === 'false') return text === 'true';
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw wrongUsage(`the parameter ${name} takes a number, true or false, but not \`${text}\``);
}

export function tuned<Phase>(base: string, tunable: Tunable<Phase> | undefined, given: Parameters): Phase {
  if (tunable === undefined)
    throw wrongUsage(`${base} has no parameters; a plug-in that has some exports \`parameters\` and \`create\``);
  const { parameters } = tunable;
  for (const [name, setting] of Object.entries(given)) {
    if (!Object.hasOwn(parameters, name))
      throw wrongUsage(`${base} has no parameter \`${name}\`; it has ${Object.keys(parameters).join(', ')}`);
    const kind = typeof (parameters[name] ?? 0);
    if (typeof setting !== kind) throw wrongUsage(`the parameter ${name} of ${base} is a ${kind}, but not ${setting}`);
  }
  try {
    return tunable.create({ ...parameters, ...given });
  } catch (error) {
    throw wrongUsage(`${base} refuses its parameters: ${error instanceof Error ? error.message : String(error)}`);
  }
}
