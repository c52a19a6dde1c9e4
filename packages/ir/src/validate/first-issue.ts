import type * as z from 'zod';

export interface Issue {
  readonly path: PropertyKey[];
  readonly message: string;
}

/**
 * The first thing wrong with a value that the schema refuses, followed down through each part that says only no.
 * An unknown key comes first, since a key that is missing beside it is most likely the same one, misspelt.
 */
export function firstIssue(schema: z.ZodType, value: unknown): Issue {
  const issues = schema.safeParse(value, { reportInput: true }).error?.issues ?? [];
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues.at(0);
  if (issue === undefined) return { path: [], message: 'invalid input' };
  const { path, input } = issue;
  const isObject = typeof input === 'object' && input !== null;
  if (issue.code === 'unrecognized_keys') return { path, message: `the key \`${issue.keys[0]}\` is unknown` };
  if (issue.code === 'invalid_union' && path.at(-1) === 'kind' && isObject && !('kind' in input)) {
    return {
      path: path.slice(0, -1),
      message: `there is no \`kind\` among its keys (${Object.keys(input).join(', ')})`,
    };
  }
  const explain = issue.code === 'custom' && (issue.params?.inFull ?? (isObject && issue.params?.ifObject));
  if (!explain) return issue;
  const inner = firstIssue(explain(), input);
  return { path: [...path, ...inner.path], message: inner.message };
}
