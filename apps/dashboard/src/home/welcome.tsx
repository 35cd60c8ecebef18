import { FolderGit2, type LucideIcon, Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useAction } from '../daemon/queries.ts';
import { Button, ButtonLink } from '../kit/button.tsx';
import { addresses } from '../shell/addresses.ts';
import { Page } from '../shell/page.tsx';

export function Welcome(): ReactNode {
  const router = useRouter();
  const demo = useAction('startDemo', { onDone: (loop) => router.push(addresses.loop(loop.id)) });
  return (
    <Page
      title="Welcome to ralphd"
      detail="It runs a coding agent again and again, in a sandbox, and lands only the work that passes your checks."
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Way
          icon={Play}
          title="See it work"
          text="A scripted agent on a sample project fails a check, repairs it and asks you a question. It needs no account and costs nothing."
        >
          <Button look="primary" busy={demo.isPending} onClick={() => demo.mutate({})}>
            Run the demo
          </Button>
        </Way>
        <Way
          icon={FolderGit2}
          title="Use your own project"
          text="Pick a git repository and say what you want, or bring a task list. The agent works on a branch of its own, never in your checkout."
        >
          <ButtonLink href="/new">Add a project</ButtonLink>
        </Way>
      </div>
    </Page>
  );
}

function Way({
  icon: Icon,
  title,
  text,
  children,
}: {
  icon: LucideIcon;
  title: string;
  text: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="flex flex-col items-start gap-2 rounded-lg border bg-surface p-6">
      <span className="mb-2 grid size-9 place-items-center rounded-lg bg-accent/10 text-accent">
        <Icon className="size-4.5" />
      </span>
      <h2 className="text-base font-semibold">{title}</h2>
      <p className="mb-3 flex-1 leading-relaxed text-muted">{text}</p>
      {children}
    </section>
  );
}
