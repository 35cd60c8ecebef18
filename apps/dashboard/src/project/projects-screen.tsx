'use client';
import { FolderGit2, Plus } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useAction, useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { Panel } from '../kit/panel.tsx';
import { Empty, Loaded } from '../kit/states.tsx';
import { FolderPicker } from '../new-loop/folder-picker.tsx';
import { addresses } from '../shell/addresses.ts';
import { Page } from '../shell/page.tsx';
import { plural } from '../text/format.ts';

export function ProjectsScreen(): ReactNode {
  const router = useRouter();
  const query = useRead('listProjects', {});
  const live = useRead('listLoops', { live: true }).data ?? [];
  const [picking, setPicking] = useState(false);
  const open = useAction('openProject', { onDone: (project) => router.push(addresses.project(project.id)) });
  const underWay = (projectId: string): string => {
    const { length } = live.filter((loop) => loop.project.id === projectId);
    return length > 0 ? `${plural(length, 'loop')} under way` : '';
  };

  return (
    <Page
      title="Projects"
      detail="The git repositories that ralphd works on."
      actions={
        <Button icon={Plus} busy={open.isPending} onClick={() => setPicking(true)}>
          Add a project
        </Button>
      }
    >
      <Panel title="All projects" count={query.data?.length}>
        <Loaded query={query}>
          {(projects) =>
            projects.length === 0 ? (
              <Empty icon={FolderGit2} title="No projects yet">
                Add a git repository to see its preflight, proposals and report.
              </Empty>
            ) : (
              <ul className="divide-y">
                {projects.map(({ id, name, path }) => (
                  <li key={id}>
                    <Link
                      href={addresses.project(id)}
                      className="flex items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-subtle/60"
                    >
                      <FolderGit2 className="size-4 text-muted" />
                      <span className="grid flex-1">
                        <span className="truncate font-semibold">{name}</span>
                        <code className="truncate text-xs text-muted">{path}</code>
                      </span>
                      <span className="shrink-0 text-xs text-accent">{underWay(id)}</span>
                    </Link>
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Panel>
      {picking && <FolderPicker onPick={(path) => open.mutate({ path })} onClose={() => setPicking(false)} />}
    </Page>
  );
}
