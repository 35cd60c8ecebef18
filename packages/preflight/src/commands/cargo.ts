import type { ReadProjectFile } from '@ralphd/contracts';
import { check, noCommands, type ProjectCommands } from './project-commands.ts';
import { existingFiles } from './project-files.ts';

export async function cargoCommands(read: ReadProjectFile): Promise<ProjectCommands> {
  const manifest = await read('Cargo.toml');
  if (manifest === null) return noCommands;
  const files = await existingFiles(read, [
    'Cargo.lock',
    'rustfmt.toml',
    '.rustfmt.toml',
    'clippy.toml',
    '.clippy.toml',
  ]);
  const all = /^\[workspace[\].]/m.test(manifest) ? ' --workspace' : '';
  // A toolchain may come without rustfmt and clippy, so they count only where the project configures them.
  const configures = (tool: string): boolean =>
    files.some((file) => file.includes(tool)) || manifest.includes(`lints.${tool}`);
  return {
    checks: [
      ...(configures('rustfmt') ? [check('cargo fmt', 'cargo fmt --all', true)] : []),
      ...(configures('clippy') ? [check('cargo clippy', `cargo clippy${all} --all-targets`)] : []),
      check('cargo test', `cargo test${all}`),
    ],
    setup: files.includes('Cargo.lock')
      ? { command: 'cargo fetch --locked', inputs: ['Cargo.toml', 'Cargo.lock'] }
      : null,
    dev: null,
  };
}
