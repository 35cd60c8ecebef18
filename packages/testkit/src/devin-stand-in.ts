import { scratchFolder } from './scratch.ts';

export interface DevinScript {
  /** Runs in the working folder with the prompt on stdin, if the permission mode allows commands. */
  shell?: string;
  text?: string;
  /** Printed on stderr, with exit code 1. */
  error?: string;
  loggedOut?: boolean;
}

/** Returns a folder for PATH with a `devin` that accepts only the flags of the vendor's command reference. */
export function createDevinStandIn(script: DevinScript): string {
  return scratchFolder({
    devin: `#!/usr/bin/env node
const { execSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { parseArgs } = require('node:util');
const script = ${JSON.stringify(script)};
const text = { type: 'string' };
const stop = (code, message) => { (code ? console.error : console.log)(message); process.exit(code); };

let values, positionals;
try {
  ({ values, positionals } = parseArgs({ allowPositionals: true, options: {
    model: text, config: text, export: text, 'prompt-file': text, 'permission-mode': text, 'respect-workspace-trust': text,
    resume: { type: 'string', short: 'r' }, continue: { type: 'boolean', short: 'c' },
    print: { type: 'boolean', short: 'p' }, sandbox: { type: 'boolean' }, version: { type: 'boolean' },
  } }));
} catch (error) {
  stop(2, 'error: unexpected argument: ' + error.message);
}
const mode = values['permission-mode'] ?? 'normal';
if (!['normal', 'dangerous', 'bypass'].includes(mode)) stop(2, 'error: unexpected argument ' + mode);
if (values.version) stop(0, 'devin 1.0.0');
if (script.loggedOut) stop(1, 'Not logged in');
if (positionals.join(' ') === 'auth status') stop(0, 'Logged in');
if (!values.print || !values['prompt-file']) stop(2, 'Only print mode with a prompt file works with no terminal.');
if (script.error) stop(1, script.error);
const input = readFileSync(values['prompt-file']);
if (script.shell && mode !== 'normal') execSync(script.shell, { input });
console.log(script.text ?? '');
`,
  });
}
