/** What the page's parts share. */
import type { Picture } from '../picture.js';
import type { Elements } from './elements.js';

/** What the reader has chosen. */
export interface Focus {
  readonly row: number;
  readonly value: number | undefined;
}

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
