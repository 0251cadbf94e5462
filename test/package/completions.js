import { readFileSync } from 'node:fs';
import { API } from 'typescript/sync';

/** What an editor offers at each empty object or empty string of a TypeScript file, in their order. */
export function completionsIn(file) {
  const api = new API();
  try {
    const { languageService } = api.createSnapshot({ openFiles: [file] }).getProjects()[0];
    return Array.from(readFileSync(file, 'utf8').matchAll(/\{\}|''/g), ({ index }) =>
      (languageService.getCompletionsAtPosition(file, index + 1)?.entries ?? []).map(({ name }) => name),
    );
  } finally {
    api.close();
  }
}
