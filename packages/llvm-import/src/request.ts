import type { Source } from '@placement/ir';
import { checkFields, type Fields, optional } from '@placement/ir/internal';

/** The text of a `.ll` file, and the name that messages give it. */
export interface ImportRequest extends Source {
  /** Attributes, and other names that are in none of the importer's lists, to take as changing no behaviour. */
  readonly ignoreAttributes?: readonly string[];
}

const REQUEST: Fields<ImportRequest> = { file: ['string'], text: ['string'], ignoreAttributes: optional('array') };

/** Callers in JavaScript have no type checker to do this. */
export function checkRequest(request: ImportRequest): void {
  checkFields('the request to importLlvm', request, REQUEST);
  if (request.ignoreAttributes?.some((name) => typeof name !== 'string')) {
    throw new RangeError('the request to importLlvm: `ignoreAttributes` must be an array of strings');
  }
}
