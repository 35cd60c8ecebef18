'use client';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages, useRead } from '../daemon/queries.ts';
import { SearchBox, Select } from '../kit/fields.tsx';
import { More } from '../kit/more.tsx';
import { Panel } from '../kit/panel.tsx';
import { Empty, Loaded } from '../kit/states.tsx';
import { Tabs } from '../kit/tabs.tsx';
import { IterationList } from '../progress/iteration-list.tsx';
import { LoopList } from '../progress/loop-list.tsx';
import { useParameter } from '../shell/addresses.ts';
import { Page } from '../shell/page.tsx';

interface Filter {
  search?: string;
  projectId?: string;
}

export function HistoryScreen(): ReactNode {
  const [search, setSearch] = useParameter('search');
  const [projectId, setProjectId] = useParameter('project');
  const projects = useRead('listProjects', {}).data ?? [];
  const filter = { search: search || undefined, projectId: projectId || undefined };
  return (
    <Page
      title="History"
      detail="Every loop and iteration, newest first."
      actions={
        <>
          <SearchBox label="Search history" initial={search} onSearch={setSearch} className="w-48 sm:w-60" />
          <Select
            aria-label="Project"
            className="w-36"
            options={[['', 'All projects'], ...projects.map(({ id, name }) => [id, name] as const)]}
            value={projectId}
            onChange={(event) => setProjectId(event.target.value)}
          />
        </>
      }
    >
      <Tabs
        label="History"
        tabs={[
          { id: 'loops', label: 'Loops', content: <PastLoops {...filter} /> },
          { id: 'iterations', label: 'Iterations', content: <PastIterations {...filter} /> },
        ]}
      />
    </Page>
  );
}

function Nothing({ noun, search }: Filter & { noun: string }): ReactNode {
  return <Empty icon={History} title={search ? `No ${noun} matches “${search}”` : `No ${noun} has run yet`} />;
}

export function PastLoops(filter: Filter): ReactNode {
  const pages = usePages('listLoops', filter, (loop) => loop.createdAt);
  return (
    <Panel title="Loops">
      <Loaded query={pages}>
        {(loops) => (loops.length > 0 ? <LoopList loops={loops} /> : <Nothing noun="loop" {...filter} />)}
      </Loaded>
      <More pages={pages} />
    </Panel>
  );
}

function PastIterations(filter: Filter): ReactNode {
  const pages = usePages('listIterations', filter, (iteration) => iteration.id);
  return (
    <Panel title="Iterations">
      <Loaded query={pages}>
        {(iterations) =>
          iterations.length > 0 ? (
            <IterationList iterations={iterations} namesLoops />
          ) : (
            <Nothing noun="iteration" {...filter} />
          )
        }
      </Loaded>
      <More pages={pages} />
    </Panel>
  );
}
