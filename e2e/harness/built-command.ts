import { createRequire } from 'node:module';
import { join } from 'node:path';

// By the workspace's name, since the benchmarks bundle this file and run it from elsewhere.
const harness = createRequire(import.meta.url).resolve('@ralphd/e2e');

export const builtCommand: string = process.env.RALPHD_BIN ?? join(harness, '../../../bin/ralphd.js');
