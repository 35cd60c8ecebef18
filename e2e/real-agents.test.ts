import { realAgentEnvironment, startScriptedModel } from '@ralphd/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { ownDaemon } from './harness/for-vitest.ts';
import { landedOn, taskProject } from './harness/index.ts';

test.each(['claude', 'codex', 'gemini'] as const)(
  'the real %s lands three tasks from inside the default sandbox',
  async (agent) => {
    const model = await startScriptedModel(({ prompt, turn }) => {
      const task = /# Task (\w+):/.exec(prompt)?.[1];
      return turn === 0
        ? { shell: `echo done > ${task}.txt && git add -A && git commit -qm "My own commit"` }
        : { text: `Wrote ${task}.txt.\n\n<promise>COMPLETE</promise>` };
    });
    onTestFinished(() => model.stop());
    const ralphd = await ownDaemon(realAgentEnvironment(agent, model.url));
    const project = taskProject([{ id: 'A', dependsOn: ['C'] }, 'B', 'C'], {
      'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
      'sample.test.js': "require('node:test')('holds', () => {});\n",
    });

    const { exitCode, stdout, all } = await ralphd.cli(project.path, ['run', '--agent', agent, '--json', '--no-wait']);

    expect(exitCode, all).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      state: 'complete',
      sandbox: 'native',
      verification: 'verified',
      landings: 3,
    });
    expect(JSON.parse(stdout).costUsd).toBeGreaterThan(0);
    expect(landedOn(project, 'ralph/prd')).toEqual(['B: Do B', 'C: Do C', 'A: Do A']);
    expect(project.git('show', 'ralph/prd:prd.json')).not.toContain('false');
    expect(project.git('show', 'ralph/prd:A.txt')).toBe('done');
  },
);
