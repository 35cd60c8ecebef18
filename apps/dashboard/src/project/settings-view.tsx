import type { ProjectSettings } from '@ralphd/contracts';
import { type ReactNode, useState } from 'react';
import { announce, useAction, useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { SearchBox } from '../kit/fields.tsx';
import { Panel, Tag } from '../kit/panel.tsx';
import { Callout, Loaded } from '../kit/states.tsx';
import { Sentence } from '../text/sentence.tsx';
import { SettingsFile } from './settings-file.tsx';

export function SettingsView({ projectId }: { projectId: string }): ReactNode {
  return (
    <Loaded query={useRead('getProjectSettings', { projectId })}>
      {({ problem, file, approved, values }) => (
        <>
          {problem && <Callout tone="bad">{problem}</Callout>}
          <SettingsFile projectId={projectId} file={file} />
          <Approvals projectId={projectId} approved={approved} />
          <Values values={values} />
        </>
      )}
    </Loaded>
  );
}

function Approvals({ projectId, approved }: { projectId: string; approved: ProjectSettings['approved'] }): ReactNode {
  const revoke = useAction('revokeGrant', { onDone: announce });
  return (
    <Panel title="Approvals" count={approved.length || undefined}>
      {approved.length === 0 && (
        <p className="px-4 py-3 text-muted">
          You have approved no wider access. Preflight asks when a loop needs some.
        </p>
      )}
      <ul className="divide-y">
        {approved.map(({ key, title, reach }) => (
          <li key={key} className="flex items-center gap-3 py-2.5 pr-2 pl-4">
            <p className="flex-1 font-medium">
              <Sentence text={title} />
              <span className="block font-normal text-muted">{reach}</span>
            </p>
            <Button
              aria-label={`Revoke ${title}`}
              disabled={revoke.isPending}
              onClick={() => revoke.mutate({ projectId, key })}
            >
              Revoke
            </Button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Values({ values }: { values: ProjectSettings['values'] }): ReactNode {
  const [search, setSearch] = useState('');
  const shown = values
    .filter(({ key, description }) => `${key} ${description}`.toLowerCase().includes(search.toLowerCase()))
    .toSorted((a, b) => Number(a.source === 'default') - Number(b.source === 'default'));
  return (
    <Panel
      title="Settings in effect"
      actions={<SearchBox label="Filter settings" onSearch={setSearch} className="w-44" />}
    >
      {shown.length === 0 && <p className="px-4 py-3 text-muted">No setting matches.</p>}
      <ul className="divide-y">
        {shown.map(({ key, value, source, description }) => (
          <li key={key} className="grid items-baseline gap-x-6 gap-y-1 px-4 py-2 sm:grid-cols-[3fr_2fr]">
            <p>
              <code className="text-xs font-semibold">{key}</code>
              <span className="block text-xs/5 text-muted">
                <Sentence text={description} />
              </span>
            </p>
            <p className="flex items-baseline justify-between gap-3">
              {['null', '[]', '{}'].includes(JSON.stringify(value ?? null)) ? (
                <span className="text-xs text-muted">not set</span>
              ) : (
                <code className="text-xs">{typeof value === 'string' ? value : JSON.stringify(value)}</code>
              )}
              {source === 'default' ? (
                <span className="shrink-0 text-xs text-muted">default</span>
              ) : (
                <Tag>{source}</Tag>
              )}
            </p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
