/** The text that positions point into. */
export interface Source {
  readonly file: string;
  readonly text: string;
}

/**
 * Where something came from: its offset in the module's source text, or -1. Each pass hands it on to what it makes in
 * that thing's place, so that errors and line tables can point back.
 */
export type Position = number;
