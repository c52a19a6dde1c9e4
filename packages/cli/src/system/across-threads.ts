/** An error loses its class between threads, so a worker sends a `Failure` as an answer. */
import { Failure } from '../failure.js';

export type Answer<Value> = { readonly value: Value } | { readonly failure: string; readonly status: number };

export async function answerWith<Value>(work: () => Promise<Value>): Promise<Answer<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { failure: error.message, status: error.status };
  }
}

export async function valueOf<Value>(pending: Promise<Answer<Value>>): Promise<Value> {
  const answer = await pending;
  if ('value' in answer) return answer.value;
  throw new Failure(`${answer.failure}\nThis was in a worker thread; --jobs 1 uses none.`, answer.status);
}
