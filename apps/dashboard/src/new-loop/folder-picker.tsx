import { CornerLeftUp, Folder, FolderGit2, FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { FormDialog } from '../kit/dialog.tsx';
import { Field, Input } from '../kit/fields.tsx';
import { Tag } from '../kit/panel.tsx';
import { ScrollArea } from '../kit/scroll-area.tsx';
import { Loaded } from '../kit/states.tsx';

const projectsOffered = 6;

export function FolderField({ path, onChange }: { path: string; onChange: (path: string) => void }): ReactNode {
  const [browsing, setBrowsing] = useState(false);
  const projects = useRead('listProjects', {}).data ?? [];
  return (
    <>
      <Field label="Project folder">
        {(control) => (
          <div className="flex gap-2">
            <Input
              {...control}
              required
              spellCheck={false}
              placeholder="/path/to/a/git/repository"
              value={path}
              onChange={(event) => onChange(event.target.value)}
            />
            <Button icon={FolderOpen} onClick={() => setBrowsing(true)}>
              Browse
            </Button>
          </div>
        )}
      </Field>
      {!path && projects.length > 0 && (
        <div className="flex flex-wrap gap-2">
          {projects.slice(0, projectsOffered).map((project) => (
            <Button key={project.id} icon={FolderGit2} title={project.path} onClick={() => onChange(project.path)}>
              {project.name}
            </Button>
          ))}
        </div>
      )}
      {browsing && <FolderPicker start={path} onPick={onChange} onClose={() => setBrowsing(false)} />}
    </>
  );
}

const row = 'flex h-9 w-full items-center gap-2 px-3 text-left -outline-offset-2 hover:bg-subtle';

export function FolderPicker({
  start,
  onPick,
  onClose,
}: {
  start?: string;
  onPick: (path: string) => void;
  onClose: () => void;
}): ReactNode {
  const [path, setPath] = useState(start || undefined);
  const listing = useRead('listFolders', { path }, { keep: true });
  const pick = (picked: string | undefined): void => {
    if (picked) onPick(picked);
    onClose();
  };
  return (
    <FormDialog
      title="Choose a project"
      description={listing.data?.path ?? path}
      submit="Choose this folder"
      onClose={onClose}
      onSubmit={() => pick(listing.data?.path)}
    >
      <ScrollArea label="Folders" className="h-80 rounded-md border">
        <Loaded query={{ ...listing, refetch: () => setPath(undefined) }}>
          {({ parent, folders }) => (
            <>
              {parent !== null && (
                <button type="button" className={`${row} text-muted`} onClick={() => setPath(parent)}>
                  <CornerLeftUp /> Up one folder
                </button>
              )}
              {folders.map((folder) => (
                <button key={folder.path} type="button" className={row} onClick={() => setPath(folder.path)}>
                  {folder.isRepository ? <FolderGit2 className="text-accent" /> : <Folder className="text-muted" />}
                  <span className="flex-1 truncate">{folder.name}</span>
                  {folder.isRepository && <Tag>git</Tag>}
                </button>
              ))}
              {folders.length === 0 && <p className="p-3 text-muted">There are no folders in this one.</p>}
            </>
          )}
        </Loaded>
      </ScrollArea>
    </FormDialog>
  );
}
