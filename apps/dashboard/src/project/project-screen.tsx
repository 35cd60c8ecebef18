'use client';
import type { Project } from '@ralphd/contracts';
import { Download, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { client } from '../daemon/client.ts';
import { download } from '../daemon/downloads.ts';
import { useRead } from '../daemon/queries.ts';
import { PastLoops } from '../history/history-screen.tsx';
import { Button, ButtonLink } from '../kit/button.tsx';
import { Callout } from '../kit/states.tsx';
import { Tabs } from '../kit/tabs.tsx';
import { PreflightPanel } from '../preflight/preflight-panel.tsx';
import { ReportView } from '../report/report-view.tsx';
import { addresses, useParameter } from '../shell/addresses.ts';
import { NotFound, Page, PageOf } from '../shell/page.tsx';
import { ProposalsPanel } from './proposals-panel.tsx';
import { SettingsView } from './settings-view.tsx';
import { TopicsPanel } from './topics-panel.tsx';

export function ProjectScreen(): ReactNode {
  const [id] = useParameter('id');
  const query = useRead('listProjects', {});
  return (
    <PageOf noun="Project" query={query}>
      {(projects) => {
        const project = projects.find((known) => known.id === id);
        if (project) return <ProjectPage key={id} project={project} />;
        return !query.isFetching && <NotFound />;
      }}
    </PageOf>
  );
}

function ProjectPage({ project }: { project: Project }): ReactNode {
  const { id: projectId, path } = project;
  const plans = useRead('listJudgments', { projectId }).data?.filter((judgment) => judgment.kind === 'plan');
  const pending = useRead('listProposals', { projectId, status: 'pending' }).data;
  const pendingOn = (target: string): number | undefined =>
    pending?.filter((proposal) => proposal.target === target).length;
  return (
    <Page
      title={project.name}
      parents={[{ href: '/projects', label: 'Projects' }]}
      detail={<code className="text-xs">{path}</code>}
      actions={
        <>
          <Button
            icon={Download}
            title="Loops, iterations, judgments and proposals as JSON Lines"
            onClick={() => download(client.exportHistory({ projectId }), `${project.name}-history.jsonl`)}
          >
            Export
          </Button>
          <ButtonLink look="primary" icon={Play} href={addresses.newLoop(path)}>
            Start a loop
          </ButtonLink>
        </>
      }
    >
      {plans?.map(({ id, loopId, loopName }) => (
        <Callout key={id} tone="warn" action={<ButtonLink href={addresses.plan(loopId)}>Review the plan</ButtonLink>}>
          The plan of {loopName} waits for your review.
        </Callout>
      ))}
      <Tabs
        label="Project"
        tabs={[
          { id: 'loops', label: 'Loops', content: <PastLoops projectId={projectId} /> },
          { id: 'preflight', label: 'Preflight', content: <PreflightPanel request={{ path }} projectId={projectId} /> },
          {
            id: 'proposals',
            label: 'Proposals',
            count: pendingOn('code'),
            content: <ProposalsPanel projectId={projectId} target="code" />,
          },
          { id: 'topics', label: 'Topics', content: <TopicsPanel projectId={projectId} /> },
          {
            id: 'self-improvement',
            label: 'Self-improvement',
            count: pendingOn('guidance'),
            content: <ProposalsPanel projectId={projectId} target="guidance" />,
          },
          { id: 'report', label: 'Report', content: <ReportView projectId={projectId} /> },
          { id: 'settings', label: 'Settings', content: <SettingsView projectId={projectId} /> },
        ]}
      />
    </Page>
  );
}
