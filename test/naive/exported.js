import * as ranksum from '../../dist/index.js';

/** The package's exports, for tests that look a metric up by its name. */
export const exported = { ...ranksum };
