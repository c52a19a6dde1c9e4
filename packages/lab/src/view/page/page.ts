/** What the page's parts share. */
import type { Picture } from '../picture.js';
import type { Elements } from './elements.js';

/** What the reader has chosen. */
export interface Focus {
  readonly row: number;
  readonly value: number | undefined;
  /** The words in the search field. */
  readonly query: string;
  /** The one of their results that the reader went to last. */
  readonly result: number | undefined;
}

export type Move = (focus: Focus) => Partial<Focus>;

/** The rows from `first` up to `end`. */
export interface Window {
  readonly first: number;
  readonly end: number;
}

export interface Page {
  readonly picture: Picture;
  readonly elements: Elements;
  readonly rowHeight: number;
}
