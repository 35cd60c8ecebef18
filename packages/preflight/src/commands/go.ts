import type { ReadProjectFile } from '@ralphd/contracts';
import { check, noCommands, type ProjectCommands } from './project-commands.ts';

export async function goCommands(read: ReadProjectFile): Promise<ProjectCommands> {
  const module = await read('go.mod');
  if (module === null) return noCommands;
  return {
    checks: [check('go fmt', 'go fmt ./...', true), check('go vet', 'go vet ./...'), check('go test', 'go test ./...')],
    setup: /^require\b/m.test(module) ? { command: 'go mod download', inputs: ['go.mod', 'go.sum'] } : null,
    dev: null,
  };
}
