import type { SdkJob } from './job.ts';

interface Thread {
  runStreamed(prompt: string): Promise<{ events: AsyncIterable<unknown> }>;
}

interface CodexSdk {
  Codex: new (
    options: object,
  ) => { startThread(options: object): Thread; resumeThread(id: string, options: object): Thread };
}

export async function* codexEvents(sdk: CodexSdk, job: SdkJob, prompt: string): AsyncIterable<unknown> {
  const codex = new sdk.Codex({ codexPathOverride: job.command, configOverrides: job.args });
  const options = {
    model: job.model ?? undefined,
    sandboxMode: job.readOnly && !job.laneProtected ? 'read-only' : 'danger-full-access',
    approvalPolicy: 'never',
    skipGitRepoCheck: true,
  };
  const thread = job.resume ? codex.resumeThread(job.resume, options) : codex.startThread(options);
  yield* (await thread.runStreamed(prompt)).events;
}
