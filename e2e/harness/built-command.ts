import { fileURLToPath } from 'node:url';

export const builtCommand = process.env.RALPHD_BIN ?? fileURLToPath(new URL('../../bin/ralphd.js', import.meta.url));
