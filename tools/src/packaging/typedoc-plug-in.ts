/** What `npm run reference` adds to TypeDoc. */
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Application, Comment, CommentTag, Converter, type DeclarationReflection } from 'typedoc';
import { MinimalSourceFile, normalizePath, ReflectionKind } from 'typedoc';
import { folderOf, readManifest } from './workspace.js';

const TITLE = /^# .*\n/;

/** TypeDoc's own way to do this starts a compiler for each package. */
function describePackage(converter: Converter, page: DeclarationReflection): void {
  // So far the page is named for the folder of its entry, as `allocate/src`.
  const folder = folderOf(dirname(page.name));
  const { name, description } = readManifest(folder);
  const file = resolve(folder, 'README.md');
  const readme = new MinimalSourceFile(readFileSync(file, 'utf8').replace(TITLE, ''), normalizePath(file));
  page.name = name;
  page.comment = new Comment([], [new CommentTag('@summary', [{ kind: 'text', text: description }])]);
  page.readme = converter.parseRawComment(readme, page.project.files).content;
}

/** TypeDoc's own check can't ask this of each function without asking it of each method too. */
function lacksSentence(exported: DeclarationReflection): boolean {
  if (exported.isReference()) return false;
  const commented = exported.kindOf(ReflectionKind.Function) ? (exported.signatures ?? []) : [];
  return ![exported, ...commented].some(({ comment }) => comment?.summary.length);
}

export function load(application: Application): void {
  const { converter } = application;
  converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const page of project.getChildrenByKind(ReflectionKind.Module)) describePackage(converter, page);
  });
  application.on(Application.EVENT_VALIDATE_PROJECT, (project) => {
    const exports = project.getChildrenByKind(ReflectionKind.Module).flatMap(({ children = [] }) => children);
    for (const exported of exports.filter(lacksSentence))
      application.logger.error(`${exported.getFullName()} needs a comment that says what it is for`);
  });
}
